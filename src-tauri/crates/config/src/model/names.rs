//! Names that every host accepts, made from names that users and servers chose.

use std::collections::HashSet;

use sha2::{Digest, Sha256};

use crate::Backend;

/// Cursor allows 60 characters for the name of the router's entry and the tool's together.
pub const MAX_TOOL_NAME_LEN: usize = 52;
const HASH_LEN: usize = 8;
/// A name that has to be cut keeps at least this much of its prefix.
const MIN_PREFIX_LEN: usize = 12;

/// The first `len` hex digits of the text's SHA-256.
pub(crate) fn digest(text: &str, len: usize) -> String {
    let mut digits = hex::encode(Sha256::digest(text));
    digits.truncate(len);
    digits
}

pub(super) fn is_allowed(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '-'
}

fn transliterate(name: &str) -> String {
    if name.chars().all(is_allowed) {
        return name.to_owned();
    }
    let ascii = deunicode::deunicode_with_tofu(name, " ");
    let words = ascii
        .split(|c| !is_allowed(c) || c == '_')
        .filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_")
}

/// A backend's name in `A-Za-z0-9_-`.
///
/// ```
/// # use mcp_router_config::tool_prefix;
/// assert_eq!(tool_prefix("GitHub (work)"), "GitHub_work");
/// assert_eq!(tool_prefix("Заметки"), "Zametki");
/// ```
pub fn tool_prefix(backend_name: &str) -> String {
    match transliterate(backend_name) {
        nothing if nothing.is_empty() => format!("server_{}", digest(backend_name, 4)),
        prefix => prefix,
    }
}

pub(super) fn listed_name(prefix: Option<&str>, tool: &str) -> String {
    let full = prefix.map_or_else(|| tool.to_owned(), |prefix| format!("{prefix}__{tool}"));
    if (1..=MAX_TOOL_NAME_LEN).contains(&full.len()) && full.chars().all(is_allowed) {
        return full;
    }
    // The tool's own name says more than the prefix, so the prefix is cut first.
    let room = MAX_TOOL_NAME_LEN - HASH_LEN - 1;
    let mut name = transliterate(tool);
    if let Some(prefix) = prefix {
        let kept = room.saturating_sub(name.len() + 2).max(MIN_PREFIX_LEN);
        name = format!("{}__{name}", &prefix[..prefix.floor_char_boundary(kept)]);
    }
    name.truncate(name.floor_char_boundary(room));
    format!("{name}_{}", digest(&full, HASH_LEN))
}

/// What is left of the tool's name, if `listed` looks like a name of this prefix that was hashed.
pub(crate) fn hashed_stem<'a>(prefix: &str, listed: &'a str) -> Option<&'a str> {
    let (name, hash) = listed.rsplit_once('_')?;
    let shortest = prefix.floor_char_boundary(MIN_PREFIX_LEN);
    let mut cuts = (shortest..=prefix.len()).rev();
    let stem = cuts.find_map(|kept| name.strip_prefix(prefix.get(..kept)?)?.strip_prefix("__"));
    stem.filter(|_| hash.len() == HASH_LEN && hash.bytes().all(|it| it.is_ascii_hexdigit()))
}

/// Adds a hash of the name to each prefix that is taken, and returns those backends' indices.
/// A backend whose name is its prefix always keeps it.
pub(super) fn separate_prefixes(backends: &mut [&mut Backend]) -> Vec<usize> {
    let is_own_name = |backend: &Backend| backend.prefix.as_ref() == Some(&backend.name);
    let mut taken: HashSet<_> = backends
        .iter()
        .filter(|backend| is_own_name(backend))
        .map(|backend| backend.name.clone())
        .collect();
    let mut changed = Vec::new();
    for (index, backend) in backends
        .iter_mut()
        .enumerate()
        .filter(|(_, backend)| !is_own_name(backend))
    {
        let Some(prefix) = &mut backend.prefix else {
            continue;
        };
        if taken.contains(prefix) {
            changed.push(index);
        }
        while !taken.insert(prefix.clone()) {
            *prefix = format!("{prefix}_{}", digest(&backend.name, 4));
        }
    }
    changed
}
