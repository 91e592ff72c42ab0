//! Variables in another host's spelling, which the router would pass on as they are.

mod scripts;
mod spellings;

use serde_json::Value;

use self::scripts::expanded_by_another;
use self::spellings::{Spelling, converted};
use crate::EntryError;

/// The keys whose text is expanded, and those whose members are.
const TEXTS: [&str; 5] = ["envFile", "cwd", "url", "serverUrl", "httpUrl"];
const OBJECTS: [&str; 3] = ["env", "headers", "auth"];

/// A string of an entry that holds such a variable.
pub(crate) struct Foreign {
    /// The keys that lead to it from the entry.
    pub at: Vec<String>,
    /// The string in the router's spelling.
    converted: String,
    spelling: Spelling,
}

impl Foreign {
    /// It gives the form alone: what looks like a variable may be a password.
    pub fn warning(self) -> EntryError {
        let (place, form) = (self.at.join("."), self.spelling.form());
        let message = format!(
            "{place:?} has a variable spelt {form}, which is passed on as it is; the router's spelling is ${{env:NAME}}"
        );
        let at = self.at;
        EntryError { at, message }
    }
}

/// Looks through an entry as it is written. It need not be valid.
pub(crate) fn foreign_variables(entry: &Value) -> Vec<Foreign> {
    let mut found = Vec::new();
    let mut look = |at: &[&str], value: &Value, spared: &[Spelling]| {
        // A name that the entry's own `env` sets is there for the program to expand.
        let is_for_the_program =
            |name: &str| matches!(at[0], "command" | "args") && entry["env"].get(name).is_some();
        let keep = |spelling, name: &str| {
            spared.contains(&spelling) || (spelling.is_a_shells() && is_for_the_program(name))
        };
        if let Some((spelling, converted)) = value.as_str().and_then(|it| converted(it, keep)) {
            let at = at.iter().map(|&step| step.to_owned()).collect();
            found.push(Foreign {
                at,
                converted,
                spelling,
            });
        }
    };

    let command = entry["command"].as_str().unwrap_or_default();
    let mut words: Vec<_> = command.split_whitespace().collect();
    let in_command = words.len();
    let args = entry["args"].as_array().map_or(&[][..], Vec::as_slice);
    words.extend((args.iter()).map(|arg| arg.as_str().unwrap_or_default()));
    let spared = expanded_by_another(&words);
    look(
        &["command"],
        &entry["command"],
        &spared[..in_command].concat(),
    );
    for (index, (arg, spared)) in args.iter().zip(&spared[in_command..]).enumerate() {
        look(&["args", &index.to_string()], arg, spared);
    }
    for key in TEXTS {
        look(&[key], &entry[key], &[]);
    }
    for key in OBJECTS {
        for (name, value) in entry[key].as_object().into_iter().flatten() {
            look(&[key, name], value, &[]);
        }
    }
    found
}

/// The entry with every such variable in the router's spelling.
pub(crate) fn respelt(entry: &Value) -> Value {
    let mut respelt = entry.clone();
    for Foreign { at, converted, .. } in foreign_variables(entry) {
        let slot = at
            .iter()
            .fold(&mut respelt, |value, step| match step.parse::<usize>() {
                Ok(index) if value.is_array() => &mut value[index],
                _ => &mut value[step],
            });
        *slot = converted.into();
    }
    respelt
}
