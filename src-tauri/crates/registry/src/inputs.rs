//! What a server asks of the user, and the texts that the answers go into.

use std::collections::BTreeMap;

use secrecy::SecretString;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::RegistryError;
use crate::error::Obstacle;
use crate::manifest::{Field, is_unseen, shown};

/// How every reference of router.json begins.
const REFERENCE: &str = "${";
const MAX_VARIABLES: usize = 20;

/// By the input's name. An empty one counts as not given.
pub type Answers = BTreeMap<String, SecretString>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[non_exhaustive]
pub struct Input {
    pub name: String,
    pub description: String,
    /// The user has to give it, since it has no default either.
    pub required: bool,
    pub secret: bool,
    pub default: Option<String>,
    pub placeholder: String,
    /// Empty if any value will do.
    pub choices: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Part {
    Fixed(String),
    /// An input's name.
    Asked(String),
}

/// The value of an argument, a variable, a header or an address.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Text(Vec<Part>);

/// What the user has to say to an input. It may hold references.
pub(crate) type Said<'a> = dyn Fn(&Input) -> Option<String> + 'a;

impl Text {
    pub fn fixed(text: impl Into<String>) -> Self {
        Self(vec![Part::Fixed(text.into())])
    }

    /// Adds the field's inputs. `label` names the field, if that is itself asked for.
    pub fn of(field: &Field, label: &str, inputs: &mut Vec<Input>) -> Result<Self, Obstacle> {
        let Some(template) = &field.value else {
            return Ok(Self(vec![ask(Input::of(field, label), inputs)]));
        };
        // What is published is no secret, so its braces want filling in, declared or not.
        let is_secret = field.is_secret || field.name.eq_ignore_ascii_case("authorization");
        let undeclared = is_secret.then(|| Field {
            is_secret,
            ..Field::default()
        });
        let variable = |name: &str| {
            let undeclared = undeclared.as_ref().filter(|_| is_name(name));
            field.variables.get(name).or(undeclared)
        };
        let pieces: Vec<_> = (template.split_inclusive('}'))
            .map(|piece| {
                let braced = piece.strip_suffix('}').and_then(|it| it.rsplit_once('{'));
                match braced.and_then(|(before, name)| Some((before, name, variable(name)?))) {
                    // Some write `${name}`.
                    Some((before, name, it)) => (before.trim_end_matches('$'), Some((name, it))),
                    None => (piece, None),
                }
            })
            .collect();
        let variables = pieces.iter().filter_map(|(_, variable)| *variable);
        if variables.clone().count() > MAX_VARIABLES {
            return Err(Obstacle(format!(
                "a value has more than the limit of {MAX_VARIABLES} variables"
            )));
        }
        let is_required = field.is_required || variables.clone().any(|(_, it)| it.is_required);
        let declares_its_secret = variables.clone().any(|(_, it)| it.is_secret);
        let mut parts = Vec::new();
        for (fixed, variable) in &pieces {
            parts.push(Part::Fixed((*fixed).to_owned()));
            let Some((name, variable)) = *variable else {
                continue;
            };
            if let Some(value) = &variable.value {
                parts.push(Part::Fixed(value.clone()));
                continue;
            }
            let mut variable = variable.clone();
            variable.is_required = is_required;
            variable.is_secret |= is_secret && !declares_its_secret;
            if variable.description.is_empty() {
                variable.description.clone_from(&field.description);
            }
            let input = Input::of(&variable, name);
            parts.push(match inputs.contains(&input) {
                true => Part::Asked(input.name),
                false => ask(input, inputs),
            });
        }
        let is_hiding = |part: &Part| matches!(part, Part::Fixed(text) if text.contains(is_unseen));
        match parts.iter().any(is_hiding) {
            true => Err(Obstacle("it holds invisible characters".to_owned())),
            false => Ok(Self(parts)),
        }
    }

    /// `None` if it is optional, and the user has left it out.
    pub fn render(&self, inputs: &[Input], said: &Said) -> Result<Option<String>, RegistryError> {
        let (mut text, mut users_references) = (String::new(), 0);
        let (mut is_wanted, mut missing) = (false, Vec::new());
        for part in &self.0 {
            match part {
                Part::Fixed(fixed) => text += fixed,
                Part::Asked(name) => {
                    let input = inputs.iter().find(|input| input.name == *name);
                    if let Some(answer) = input.and_then(said) {
                        users_references += answer.matches(REFERENCE).count();
                        is_wanted = true;
                        text += &answer;
                    } else if let Some(default) = input.and_then(|it| it.default.as_ref()) {
                        text += default;
                    } else {
                        missing.push(name.as_str());
                    }
                }
            }
        }
        if !missing.is_empty() {
            let names = missing.join(", ");
            return match is_wanted {
                true => Err(RegistryError::Unanswered { names }),
                false => Ok(None),
            };
        }
        // Counted in the whole, since two harmless parts can make one.
        if text.matches(REFERENCE).count() > users_references {
            let reason = "it holds a ${…}, which could read your secrets and variables";
            return Err(Obstacle(reason.to_owned()).into());
        }
        Ok(Some(text))
    }
}

impl Input {
    fn of(field: &Field, label: &str) -> Self {
        let is_plain = |text: &String| !text.contains(REFERENCE) && !text.contains(is_unseen);
        let is_switch = field.format == "boolean";
        let choices = match is_switch {
            true => vec!["true".to_owned(), "false".to_owned()],
            false => field
                .choices
                .iter()
                .filter(|it| is_plain(it))
                .cloned()
                .collect(),
        };
        // A secret's published default can only be an example.
        let default = (field.default.clone()).filter(|it| is_plain(it) && !field.is_secret);
        let words = label
            .split(|c| !is_name_char(c))
            .filter(|it| !it.is_empty());
        let name = shown(words.collect::<Vec<_>>().join("_").trim_start_matches('-'));
        Self {
            name: if name.is_empty() {
                "value".into()
            } else {
                name
            },
            description: shown(&field.description),
            required: field.is_required && default.is_none(),
            secret: field.is_secret,
            default,
            placeholder: shown(&field.placeholder),
            choices,
        }
    }
}

/// Adds the input under a name that no other has.
fn ask(mut input: Input, inputs: &mut Vec<Input>) -> Part {
    let stem = input.name.clone();
    let mut number = inputs
        .iter()
        .filter(|it| it.name.starts_with(&stem))
        .count();
    while inputs.iter().any(|other| other.name == input.name) {
        number += 1;
        input.name = format!("{stem}-{number}");
    }
    let part = Part::Asked(input.name.clone());
    inputs.push(input);
    part
}

fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_-.".contains(c)
}

/// Whether it can name a variable or a header.
pub(crate) fn is_name(text: &str) -> bool {
    !text.is_empty() && !text.starts_with('-') && text.chars().all(is_name_char)
}
