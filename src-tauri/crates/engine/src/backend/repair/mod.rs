//! Makes a server's lists acceptable to strict hosts, which refuse a whole list for one odd item.
//!
//! What can be repaired without a change of meaning is. Else the member is dropped, else the item.
//! Everything else keeps its bytes.

mod edits;
mod schema;
mod shape;

use std::borrow::Cow;
use std::collections::HashSet;

use indexmap::IndexMap;
use serde_json::Value;

use super::Kind;
use crate::wire::{Json, lenient};
use edits::Edits;

const MAX_WARNINGS: usize = 20;
/// Items that one warning names; the rest are counted.
const MAX_NAMED: usize = 8;

/// An item of a list, as hosts get it.
pub(super) struct Usable {
    /// Its name, URI or template.
    pub key: String,
    pub definition: Json,
    pub parsed: Value,
}

/// Gives the usable items, the first of each key, and warnings about the others and about repairs.
pub(super) fn list<T>(
    kind: Kind,
    definitions: Vec<Json>,
    mut make: impl FnMut(Usable) -> T,
) -> (Vec<T>, Vec<String>) {
    let (mut items, mut keys, mut left_out) = (Vec::new(), HashSet::new(), Vec::new());
    // A server's SDK tends to make one mistake in every item.
    let mut repaired = IndexMap::<String, Vec<String>>::new();
    for definition in definitions {
        match item(kind, definition) {
            Ok((usable, notes)) if keys.insert(usable.key.clone()) => {
                for note in notes {
                    repaired
                        .entry(note)
                        .or_default()
                        .push(format!("{:?}", usable.key));
                }
                items.push(make(usable));
            }
            Ok(_) => {}
            Err(warning) => left_out.push(warning),
        }
    }
    let repaired = repaired.into_iter().map(|(note, keys)| {
        let plural = if keys.len() > 1 { "s" } else { "" };
        let mut named = keys[..keys.len().min(MAX_NAMED)].join(", ");
        if keys.len() > MAX_NAMED {
            named += &format!(" and {} more", keys.len() - MAX_NAMED);
        }
        format!("in the {}{plural} {named}, {note}", noun(kind))
    });
    let mut warnings: Vec<_> = left_out.into_iter().chain(repaired).collect();
    if warnings.len() > MAX_WARNINGS {
        let more = warnings.drain(MAX_WARNINGS - 1..).count();
        warnings.push(format!("its {}s have {more} more such faults", noun(kind)));
    }
    (items, warnings)
}

fn item(kind: Kind, definition: Json) -> Result<(Usable, Vec<String>), String> {
    let (noun, key_name) = (noun(kind), kind.key());
    let key = crate::wire::Object::of(Some(&definition)).take(key_name);
    // Read strictly: under a mended name, the server would not know the item.
    let key = key.and_then(|key| serde_json::from_str::<String>(key.get()).ok());
    let key = key.filter(|key| !key.is_empty());
    let key = key.ok_or_else(|| format!("a {noun} without a {key_name} is left out"))?;
    let repair = || -> Result<_, Box<dyn std::error::Error>> {
        let mut edits = Edits::default();
        let mut definition = match lenient::whole_characters(definition.get()) {
            Cow::Borrowed(_) => definition,
            Cow::Owned(mended) => {
                edits.note("half of a character is replaced".into());
                serde_json::from_str(&mended)?
            }
        };
        let mut parsed = serde_json::from_str(definition.get())?;
        shape::check(kind, &parsed, &mut edits)?;
        if let Some(edited) = edits.apply_to(&definition) {
            parsed = serde_json::from_str(edited.get())?;
            definition = edited;
        }
        Ok((definition, parsed, edits.into_notes()))
    };
    let (definition, parsed, notes) =
        repair().map_err(|cause| format!("the {noun} {key:?} is left out: {cause}"))?;
    Ok((
        Usable {
            key,
            definition,
            parsed,
        },
        notes,
    ))
}

fn noun(kind: Kind) -> &'static str {
    match kind {
        Kind::Prompts => "prompt",
        Kind::Resources => "resource",
        Kind::Templates => "resource template",
        Kind::Tools => "tool",
    }
}

#[cfg(test)]
mod tests;
