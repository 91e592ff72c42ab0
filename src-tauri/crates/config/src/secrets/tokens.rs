//! The places in an entry that hold, or might hold, a token.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::convert::Infallible;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Range;

use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use super::recognise::{is_name_char, merged};
use super::redactor::MASK;
use super::stand_ins::{stand_ins, stand_ins_in_address, stands_in_for_a_secret};
use super::{names_a_secret, secrets_in_args, secrets_in_value};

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

const UNNAMED_ARGUMENT: &str = "argument ";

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

pub(super) struct Site {
    pub token: Token,
    path: Vec<String>,
    /// A JSON pointer to the value, and the token's part of it.
    pointer: String,
    range: Range<usize>,
    pub value: String,
}

/// Every likely token, every stand-in, and every other variable, header, argument and address.
pub fn find_tokens(entry: &Value) -> Vec<Token> {
    let mut seen = HashSet::new();
    let tokens = sites(entry).into_iter().map(|site| site.token);
    // A stand-in that a value repeats is asked for once.
    tokens
        .filter(|token| !token.placeholder || seen.insert(token.id.clone()))
        .collect()
}

/// The keys that lead to each value with a stand-in in it.
pub(crate) fn stand_in_places(entry: &Value) -> Vec<Vec<String>> {
    let sites = sites(entry).into_iter();
    let mut places: Vec<_> = sites
        .filter_map(|site| site.token.placeholder.then_some(site.path))
        .collect();
    places.dedup();
    places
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

pub(super) fn rewrite<E>(
    entry: &Value,
    mut replacement: impl FnMut(&Site) -> Result<Option<String>, E>,
) -> Result<Value, E> {
    let mut rewritten = entry.clone();
    // From the end, so that the earlier ranges of the same string stay right; and a range before
    // those within it, which go with it.
    let mut sites = sites(entry);
    (sites.chunk_by_mut(|a, b| a.pointer == b.pointer))
        .for_each(|same| same.sort_by_key(|site| (site.range.end, Reverse(site.range.start))));
    let mut last: Option<&Site> = None;
    for site in sites.iter().rev() {
        if last.is_some_and(|it| it.pointer == site.pointer && it.range.start < site.range.end) {
            continue;
        }
        if let (Some(new), Some(slot)) = (replacement(site)?, rewritten.pointer_mut(&site.pointer))
        {
            last = Some(site);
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
            _ => (format!("{UNNAMED_ARGUMENT}{}", index + 1), 0),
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
/// Then adds the stand-ins that are only a part of these, or lie outside them.
fn add_sites(
    path: &[&str],
    label: &str,
    text: &str,
    likely: Vec<Range<usize>>,
    whole: Option<Range<usize>>,
    sites: &mut Vec<Site>,
) {
    let id = path.join(".");
    let mut stand_ins = match path {
        ["url"] => stand_ins_in_address(text),
        _ => stand_ins(text),
    };
    let site = |token, range: Range<usize>| Site {
        token,
        path: path.iter().map(|&step| step.to_owned()).collect(),
        pointer: path
            .iter()
            .map(|step| format!("/{}", step.replace('~', "~0").replace('/', "~1")))
            .collect(),
        value: text[range.clone()].to_owned(),
        range,
    };
    let is_likely = !likely.is_empty();
    let whole = whole.filter(|range| !is_likely && !range.is_empty() && !text.contains("${"));
    let ranges = with_whole_stand_ins(likely, &stand_ins).into_iter();
    for (index, range) in ranges.chain(whole).enumerate() {
        let value = &text[range.clone()];
        let placeholder =
            stand_ins.contains(&range) || (is_likely && stands_in_for_a_secret(value));
        // A real password may hold anything, and no label may quote it.
        if placeholder || (is_likely && !value.contains("://")) {
            stand_ins.retain(|stand_in| !overlap(stand_in, &range));
        }
        let label = if text[range.end..].starts_with('@') {
            // Whoever replaces the secret must know that it is not the whole connection string.
            format!("{label} password")
        } else if placeholder && !is_likely && label.starts_with(UNNAMED_ARGUMENT) {
            format!("{value} in {label}")
        } else {
            label.to_owned()
        };
        let token = Token {
            id: match index {
                0 => id.clone(),
                _ => format!("{id}#{}", index + 1),
            },
            label,
            likely: is_likely,
            placeholder,
        };
        sites.push(site(token, range));
    }
    // Numbered by their text, so that filling one leaves the ids of the others as they were.
    sites.extend(stand_ins.into_iter().map(|range| {
        let stand_in = &text[range.clone()];
        let number = BuildHasherDefault::<DefaultHasher>::new().hash_one(stand_in);
        let token = Token {
            id: format!("{id}#{number}"),
            label: format!("{stand_in} in {label}"),
            likely: false,
            placeholder: true,
        };
        site(token, range)
    }));
}

/// A token ends at a space, and `<YOUR TOKEN>` does not.
fn with_whole_stand_ins(
    mut likely: Vec<Range<usize>>,
    stand_ins: &[Range<usize>],
) -> Vec<Range<usize>> {
    let touches = |stand_in: &&Range<usize>| likely.iter().any(|it| overlap(it, stand_in));
    let touched: Vec<_> = stand_ins.iter().filter(touches).cloned().collect();
    likely.extend(touched);
    merged(likely)
}

fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}
