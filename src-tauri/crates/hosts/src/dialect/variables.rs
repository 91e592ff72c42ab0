//! A host's references to variables, and the router's that mean the same, also for an unset name.

use mcp_router_config::Environment;

use super::WORKSPACE;
use crate::table::Variables;

/// What becomes of `${NAME}` at one place of an entry, if the name is not set.
#[derive(Clone, Copy)]
pub(super) enum Unset<'a> {
    Empty,
    /// The host leaves the text as it is. That matters only where the name is not the host's to
    /// begin with, as in a shell's script; so a name that is set here just becomes optional.
    Kept(&'a Environment),
}

pub(super) fn optional(name: &str) -> String {
    format!("${{env:{name}?}}")
}

/// The name, if the whole text is one reference.
pub(super) fn name_in(text: &str) -> Option<&str> {
    let inside = text.strip_prefix("${env:")?.strip_suffix('}')?;
    let (name, rest) = inside.split_at(name_len(inside));
    ["", "?", ":-"].contains(&rest).then_some(name)
}

fn name_len(text: &str) -> usize {
    if text.starts_with(|c: char| c.is_ascii_digit()) {
        return 0;
    }
    text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .unwrap_or(text.len())
}

/// Rewrites `${NAME}` and `$NAME`, for the hosts that expand them.
pub(super) fn to_router(text: &str, style: Variables, unset: Unset) -> String {
    if !matches!(style, Variables::Braced | Variables::Shell) {
        return text.to_owned();
    }
    let reference = |name: &str| match unset {
        Unset::Empty => format!("${{env:{name}:-}}"),
        Unset::Kept(environment) if environment.get(name).is_some() => optional(name),
        Unset::Kept(_) => format!("${{env:{name}:-${name}}}"),
    };
    let mut pieces = text.split('$');
    let mut result = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let braced = piece
            .strip_prefix('{')
            .map(|inside| inside.split_at(name_len(inside)));
        let (bare, rest) = piece.split_at(name_len(piece));
        result += &match braced {
            Some(("CLAUDE_PROJECT_DIR", rest)) if rest.contains('}') => {
                format!("{WORKSPACE}{}", rest.split_once('}').unwrap_or_default().1)
            }
            Some((name, rest)) if !name.is_empty() && rest.starts_with('}') => {
                reference(name) + &rest[1..]
            }
            Some((name, rest)) if !name.is_empty() && rest.starts_with(":-") => {
                format!("${{env:{name}{rest}")
            }
            None if style == Variables::Shell && !bare.is_empty() => reference(bare) + rest,
            _ => format!("${piece}"),
        };
    }
    result
}

/// `is_empty_if_unset` tells what the host does by itself at this place.
pub(super) fn to_host(text: &str, style: Variables, is_empty_if_unset: bool) -> String {
    let opening = match style {
        Variables::Editor => "${env:",
        Variables::Braced | Variables::Shell => "${",
        Variables::None | Variables::Keys => return text.to_owned(),
    };
    let mut pieces = text.split("${env:");
    let mut result = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (name, rest) = piece.split_at(name_len(piece));
        let empty = rest.strip_prefix(":-}").filter(|_| is_empty_if_unset);
        let plain = (rest.strip_prefix("?}").or(empty))
            .or_else(|| rest.strip_prefix(&format!(":-${name}}}")));
        result += &match plain {
            Some(rest) => format!("{opening}{name}}}{rest}"),
            None => format!("{opening}{piece}"),
        };
    }
    match style {
        Variables::Editor => result,
        _ => result.replace(WORKSPACE, "${CLAUDE_PROJECT_DIR:-.}"),
    }
}

/// Whether the host gives an empty text for an unset name, under this key of an entry.
pub(super) fn empties_unset(style: Variables, key: &str) -> bool {
    style == Variables::Editor || (style == Variables::Shell && ["env", "headers"].contains(&key))
}

/// The text without what it says about unset names, which does not make it another server.
pub(crate) fn without_fallbacks(text: &str) -> String {
    to_host(text, Variables::Editor, true)
}
