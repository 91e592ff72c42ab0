//! The places in an entry that hold, or might hold, a token.

use std::convert::Infallible;
use std::ops::Range;

use secrecy::ExposeSecret;
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use super::recognise::is_name_char;
use super::redactor::MASK;
use super::{names_a_secret, secrets_in_args, secrets_in_value};
use crate::launch::substitute;
use crate::{EntryError, Keyring, KeyringError, ResolveError, tool_prefix};

/// Keys whose values are never expanded, so that a reference would not work there.
const LITERAL_KEYS: [&str; 7] = [
    "name",
    "description",
    "capabilities",
    "readOnlyTools",
    "hosts",
    "workspaces",
    "prefix",
];

/// A place that could go to the keyring. It never carries the value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Token {
    /// Such as `env.API_KEY`, `args.2` or `url`.
    pub id: String,
    /// What the user knows it by: the variable, header or flag.
    pub label: String,
    /// The guess that it is a secret, which the user may overrule.
    pub likely: bool,
    /// It is a README's stand-in, such as `<YOUR_TOKEN>`, and wants a real value.
    pub placeholder: bool,
}

/// An entry whose chosen tokens are now references.
pub struct TakenTokens {
    pub entry: Value,
    /// The secrets that were not in the keyring before.
    pub created: Vec<String>,
}

struct Site {
    token: Token,
    /// A JSON pointer to the value, and the token's part of it.
    pointer: String,
    range: Range<usize>,
    value: String,
}

/// Every likely token, and every other variable, header, argument and address.
pub fn find_tokens(entry: &Value) -> Vec<Token> {
    sites(entry).into_iter().map(|site| site.token).collect()
}

/// The entry with `value` in the place of a token, such as a placeholder.
pub fn fill_token(entry: &Value, id: &str, value: &str) -> Value {
    let chosen = |site: &Site| Ok::<_, Infallible>((site.token.id == id).then(|| value.to_owned()));
    let Ok(filled) = rewrite(entry, chosen);
    filled
}

/// The entry with its likely tokens, and those `also` named, masked for display.
pub fn mask_tokens(entry: &Value, also: &[String]) -> Value {
    let hidden = |site: &Site| site.token.likely || also.contains(&site.token.id);
    let Ok(masked) = rewrite(entry, |site| {
        Ok::<_, Infallible>(hidden(site).then(|| MASK.to_owned()))
    });
    masked
}

impl Keyring {
    /// Stores the tokens with these ids, each under a name made from `owner` and its label.
    /// A secret that holds another value is never overwritten.
    pub fn take_tokens(
        &self,
        owner: &str,
        entry: &Value,
        ids: &[String],
    ) -> Result<TakenTokens, crate::EditError> {
        let known = find_tokens(entry);
        if let Some(id) = ids
            .iter()
            .find(|&id| !known.iter().any(|token| token.id == *id))
        {
            return Err(
                EntryError::new(&[], format!("the entry has no plain value at {id}")).into(),
            );
        }
        let mut created = Vec::new();
        let entry = rewrite(entry, |site| -> Result<_, KeyringError> {
            if !ids.contains(&site.token.id) {
                return Ok(None);
            }
            let stem = format!(
                "{:.40}.{:.50}",
                tool_prefix(owner),
                tool_prefix(site.token.label.trim_start_matches('-'))
            );
            let mut name = stem.clone();
            for number in 2.. {
                match self.get(&name)? {
                    Some(stored) if stored.expose_secret() == site.value => break,
                    Some(_) => name = format!("{stem}-{number}"),
                    None => {
                        self.set(&name, &site.value.as_str().into())?;
                        created.push(name.clone());
                        break;
                    }
                }
            }
            Ok(Some(format!("${{keyring:{name}}}")))
        })?;
        Ok(TakenTokens { entry, created })
    }

    /// The text with its `${keyring:…}` references filled in, and other variables as they were.
    pub fn reveal(&self, text: &str) -> Result<String, ResolveError> {
        substitute(text, |variable| {
            let Some(name) = variable.secret_name() else {
                return Ok(None);
            };
            let secret = self.get(name)?.ok_or_else(|| ResolveError::MissingSecret {
                name: name.to_owned(),
            })?;
            Ok(Some(secret.expose_secret().to_owned()))
        })
    }
}

fn rewrite<E>(
    entry: &Value,
    mut replacement: impl FnMut(&Site) -> Result<Option<String>, E>,
) -> Result<Value, E> {
    let mut rewritten = entry.clone();
    // From the end, so that the earlier ranges of the same string stay right.
    for site in sites(entry).iter().rev() {
        if let (Some(new), Some(slot)) = (replacement(site)?, rewritten.pointer_mut(&site.pointer))
        {
            let mut text = text_of(slot).unwrap_or_default();
            text.replace_range(site.range.clone(), &new);
            *slot = text.into();
        }
    }
    Ok(rewritten)
}

fn text_of(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

fn sites(entry: &Value) -> Vec<Site> {
    let mut sites = Vec::new();
    for (key, value) in entry.as_object().into_iter().flatten() {
        match value {
            _ if LITERAL_KEYS.contains(&key.as_str()) => {}
            Value::Array(args) => argument_sites(key, args, &mut sites),
            Value::Object(values) => {
                let open_to_choice = key == "env" || key.ends_with("headers");
                for (name, value) in values.iter() {
                    let text = text_of(value).unwrap_or_default();
                    let whole = open_to_choice.then_some(0..text.len());
                    add_sites(
                        &[key, name],
                        name,
                        &text,
                        secrets_in_value(name, &text),
                        whole,
                        &mut sites,
                    );
                }
            }
            Value::String(text) => {
                let whole = (key == "url").then_some(0..text.len());
                add_sites(
                    &[key],
                    key,
                    text,
                    secrets_in_value(key, text),
                    whole,
                    &mut sites,
                );
            }
            _ => {}
        }
    }
    sites
}

fn argument_sites(key: &str, args: &[Value], sites: &mut Vec<Site>) {
    let args: Vec<_> = args
        .iter()
        .map(|arg| text_of(arg).unwrap_or_default())
        .collect();
    let mut likely = secrets_in_args(&args).into_iter().peekable();
    for (index, arg) in args.iter().enumerate() {
        let ranges = std::iter::from_fn(|| likely.next_if(|(at, _)| *at == index))
            .map(|(_, range)| range)
            .collect();
        let previous = index.checked_sub(1).map_or("", |previous| &args[previous]);
        let is_name = |name: &str| {
            name.chars().all(is_name_char) && (name.starts_with("--") || names_a_secret(name))
        };
        let (label, value_start) = match arg.split_once('=') {
            Some((name, _)) if is_name(name) => (name.to_owned(), name.len() + 1),
            _ if previous.starts_with('-') && is_name(previous) => (previous.to_owned(), 0),
            _ => (format!("argument {}", index + 1), 0),
        };
        let is_flag = arg.starts_with('-') && value_start == 0;
        let whole = (key == "args" && !is_flag).then_some(value_start..arg.len());
        add_sites(
            &[key, &index.to_string()],
            &label,
            arg,
            ranges,
            whole,
            sites,
        );
    }
}

/// Adds the likely ranges of a value or, if there are none, the `whole` that a user might choose.
fn add_sites(
    path: &[&str],
    label: &str,
    text: &str,
    likely: Vec<Range<usize>>,
    whole: Option<Range<usize>>,
    sites: &mut Vec<Site>,
) {
    let is_likely = !likely.is_empty();
    let whole = whole.filter(|range| !is_likely && !range.is_empty() && !text.contains("${"));
    for (index, range) in likely.into_iter().chain(whole).enumerate() {
        let (id, value) = (path.join("."), &text[range.clone()]);
        // Whoever replaces the secret must know that it is not the whole connection string.
        let part = if text[range.end..].starts_with('@') {
            " password"
        } else {
            ""
        };
        sites.push(Site {
            token: Token {
                id: if index == 0 {
                    id
                } else {
                    format!("{id}#{}", index + 1)
                },
                label: format!("{label}{part}"),
                likely: is_likely,
                placeholder: is_placeholder(value),
            },
            pointer: path
                .iter()
                .map(|step| format!("/{}", step.replace('~', "~0").replace('/', "~1")))
                .collect(),
            value: value.to_owned(),
            range,
        });
    }
}

fn is_placeholder(value: &str) -> bool {
    let lower = value.to_lowercase();
    let words: Vec<_> = lower.split(|c: char| !c.is_alphanumeric()).collect();
    (value.starts_with('<') && value.ends_with('>'))
        || ["xxxx", "****", "...", "…"]
            .iter()
            .any(|filler| lower.ends_with(filler))
        || words.contains(&"your")
        || (words.len() > 1 && words.last() == Some(&"here"))
}
