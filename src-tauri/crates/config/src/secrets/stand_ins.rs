//! Recognising what a README writes where the reader's own value belongs.

use std::ops::Range;

use super::recognise::{is_name_char, merged};

const MAX_NAME_CHARS: usize = 80;
/// Tags that need no closing one, so that nothing else shows them to be HTML.
const LONE_TAGS: [&str; 5] = ["br", "hr", "img", "li", "wbr"];
/// What follows `your` without a break, as in `yourcompany.example`.
const YOUR_THINGS: [&str; 6] = ["company", "domain", "name", "org", "user", "username"];
/// What may come before `path/to`.
const PATH_LEADS: [&str; 7] = ["", ".", "~", "abs", "absolute", "full", "your"];

/// The stand-ins in a value, in order and not overlapping.
pub(crate) fn stand_ins(text: &str) -> Vec<Range<usize>> {
    if matches!(text, "..." | "…") {
        return std::iter::once(0..text.len()).collect();
    }
    let words = pieces(text, is_name_char).filter(|word| is_stand_in_word(text, word));
    let in_path = |c: char| !c.is_whitespace() && !"=:,;\"'<>[]{}".contains(c);
    let paths = pieces(text, in_path).filter_map(|path| made_up_path(text, path));
    let found = bracketed(text).chain(words).chain(paths);
    let found = found.filter(|range| !is_in_variable(&text[..range.start]));
    merged(found.map(|range| with_brackets(text, range)).collect())
}

/// In a server's own address `{name}` is one too. Elsewhere it may be a template for the server.
pub(super) fn stand_ins_in_address(url: &str) -> Vec<Range<usize>> {
    let mut found = stand_ins(&url.replace('{', "<").replace('}', ">"));
    found.retain(|range| url[range.start..].starts_with('{'));
    found.extend(stand_ins(url));
    merged(found)
}

/// Whether what stands in a secret's place is a stand-in. That takes less evidence, as no real
/// token is made of words.
pub(super) fn stands_in_for_a_secret(value: &str) -> bool {
    let lower = value.to_lowercase();
    let words: Vec<_> = lower.split(|c: char| !c.is_alphanumeric()).collect();
    // A token's well-known prefix is part of what the user will paste.
    let ends_in_one = stand_ins(value).last().is_some_and(|last| {
        last.end == value.len() && value[..last.start].chars().all(is_name_char)
    });
    ends_in_one
        || (value.starts_with('<') && value.ends_with('>'))
        || ["xxxx", "****", "...", "…"]
            .iter()
            .any(|filler| lower.ends_with(filler))
        || words.contains(&"your")
        || (words.len() > 1 && words.last() == Some(&"here"))
}

/// The text with each stand-in replaced by what `fill` makes of the text before it and of itself.
pub(crate) fn replace_stand_ins(text: &str, fill: impl Fn(&str, &str) -> String) -> String {
    let (mut replaced, mut done) = (String::new(), 0);
    for Range { start, end } in stand_ins(text) {
        replaced += &text[done..start];
        replaced += &fill(&text[..start], &text[start..end]);
        done = end;
    }
    replaced + &text[done..]
}

/// The longest runs of characters that `belongs` accepts.
fn pieces(text: &str, belongs: impl Fn(char) -> bool) -> impl Iterator<Item = Range<usize>> {
    let pieces = text.split(move |c| !belongs(c));
    pieces.filter(|piece| !piece.is_empty()).map(|piece| {
        let start = piece.as_ptr().addr() - text.as_ptr().addr();
        start..start + piece.len()
    })
}

/// `<name>`, unless it is a tag, a type's parameter, a pattern's group or a shell's redirection.
fn bracketed(text: &str) -> impl Iterator<Item = Range<usize>> {
    let has_markup = text.contains("/>") || text.contains("<!") || has_closing_tag(text);
    text.match_indices('<').filter_map(move |(start, _)| {
        let rest = &text[start + 1..];
        let in_name = |c: char| c.is_alphanumeric() || "_-./ \u{a0}".contains(c);
        let name = &rest[..rest.find(|c| !in_name(c))?];
        let (before, after) = (&text[..start], rest[name.len()..].strip_prefix('>')?);
        let is_name = name.starts_with(char::is_alphabetic)
            && name.ends_with(char::is_alphanumeric)
            && (2..=MAX_NAME_CHARS).contains(&name.chars().count())
            && !LONE_TAGS.contains(&name.to_lowercase().as_str());
        let stands_alone = !before.ends_with(char::is_alphanumeric)
            && !before.ends_with("(?")
            && !after.starts_with(char::is_alphanumeric);
        let is_plain_word = name.chars().all(char::is_lowercase);
        let is_tag = (has_markup && !name.to_lowercase().contains("your"))
            || (is_plain_word && is_within_a_sentence(before, after));
        (is_name && stands_alone && !is_tag).then(|| start..text.len() - after.len())
    })
}

fn has_closing_tag(text: &str) -> bool {
    text.split("</").skip(1).any(|rest| {
        let name = rest.split_once('>').map(|(name, _)| name);
        name.is_some_and(|name| name.chars().all(is_name_char))
    })
}

fn is_within_a_sentence(before: &str, after: &str) -> bool {
    let is_word = |word: Option<&str>| {
        let letters = word.map(|word| word.trim_end_matches(['.', ',']));
        letters.is_some_and(|it| !it.is_empty() && it.chars().all(char::is_alphabetic))
    };
    is_word((before.strip_suffix(' ')).and_then(|it| it.rsplit(' ').next()))
        && is_word((after.strip_prefix(' ')).and_then(|it| it.split(' ').next()))
}

/// `YOUR_TEAM_ID`, `your-project`, `ID_HERE`, `REPLACE_ME`, `xxxx-xxxx` and `/Users/username`.
fn is_stand_in_word(text: &str, range: &Range<usize>) -> bool {
    let (before, after) = (&text[..range.start], &text[range.end..]);
    let word = &text[range.clone()];
    if word.starts_with('-') || after.starts_with('=') {
        return false;
    }
    let lower = word.to_lowercase();
    let is_upper_case = !word.contains(char::is_lowercase);
    let is_home = |folder| {
        let parent = before.strip_suffix(['/', '\\']);
        parent.is_some_and(|parent| parent.ends_with(folder))
    };
    match lower.split(['_', '-']).collect::<Vec<_>>()[..] {
        [.., last] if last.ends_with("xxxx") => !before.ends_with('.'),
        ["username"] => is_home("Users") || is_home("home"),
        [only] => (only.strip_prefix("your")).is_some_and(|thing| YOUR_THINGS.contains(&thing)),
        ["your", ..] | [_, _, .., "here"] | ["change" | "replace", "me" | "this" | "with", ..] => {
            true
        }
        ref parts => is_upper_case && (parts.contains(&"your") || parts.ends_with(&["here"])),
    }
}

/// The whole of a path that begins as `/path/to/…` does.
fn made_up_path(text: &str, range: Range<usize>) -> Option<Range<usize>> {
    let path = &text[range.clone()];
    let lower = path.to_lowercase();
    let steps = lower.split(['/', '\\']);
    let steps = steps.skip_while(|step| PATH_LEADS.contains(step));
    if !steps.take(2).eq(["path", "to"]) {
        return None;
    }
    // Of `sqlite:///path/to/db`, the first two slashes are the address's.
    if path.starts_with("//") {
        return Some(range.start + 2..range.end);
    }
    let drive = (text[..range.start].strip_suffix(':'))
        .and_then(|it| it.strip_suffix(|c: char| c.is_ascii_alphabetic()))
        .filter(|before| !before.ends_with(is_name_char));
    Some(drive.map_or(range.start, str::len)..range.end)
}

/// Whether what follows `before` is within `${…}`, or is the name in `$NAME` or `{env:NAME}`.
fn is_in_variable(before: &str) -> bool {
    let outside = before.trim_end_matches(|c| is_name_char(c) || c == '.' || c == ':');
    before.ends_with('$')
        || outside.ends_with("${")
        || (outside.ends_with('{') && before[outside.len()..].starts_with("env:"))
}

/// With the brackets that mark it, as in `[YOUR-PASSWORD]` or `{{YOUR_ID}}`.
fn with_brackets(text: &str, mut range: Range<usize>) -> Range<usize> {
    while [('<', '>'), ('[', ']'), ('{', '}')]
        .iter()
        .any(|&(open, close)| {
            text[..range.start].ends_with(open) && text[range.end..].starts_with(close)
        })
    {
        range = range.start - 1..range.end + 1;
    }
    range
}
