//! Joining two changes of one text.
//!
//! The lines are merged first, which keeps both sides' comments and layout. For JSON the values then
//! decide, since changes on neighbouring lines need not conflict, and changes far apart may.

use diffy::MergeOptions;
use serde::Serialize;
use serde_json::{Map, Value};
use ts_rs::TS;

use super::Document;
use super::splice::comments;

/// Longer than any that a file has of its own.
const MARKER_LEN: usize = 71;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[non_exhaustive]
pub struct Merged {
    /// Both sides' changes, and `mine` where they conflict.
    pub text: String,
    pub conflicts: Vec<Conflict>,
}

/// What each side has in one place; `None` if it has nothing there.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[non_exhaustive]
pub struct Conflict {
    pub place: String,
    pub mine: Option<String>,
    pub theirs: Option<String>,
}

/// `mine` and `theirs` were both made from `base`. Text that is not JSON is merged by lines alone.
pub fn merge(base: &str, mine: &str, theirs: &str) -> Merged {
    let [Ok(old), Ok(own), Ok(other)] = [base, mine, theirs].map(Document::parse) else {
        return merge_lines([base, mine, theirs], |_| None);
    };
    let mut conflicts = Vec::new();
    let roots = [&old, &own, &other].map(|document| document.get(&[]));
    let value = merge_values(&[], roots, &mut conflicts).unwrap_or_default();

    let by_lines = Document::parse(&merge_lines([base, mine, theirs], merge_words).text).ok();
    let repeated = own.repeated_keys().len();
    let by_lines = by_lines.filter(|it| it.repeated_keys().len() <= repeated);
    let mut document = by_lines.unwrap_or(own);
    document.set(&[], &value);
    let text = document.text();

    let lost = comments(theirs).filter(|it| !base.contains(it) && !text.contains(it));
    conflicts.extend(lost.map(|comment| Conflict {
        place: "a comment".to_owned(),
        mine: None,
        theirs: Some(comment.trim_end().to_owned()),
    }));
    Merged { text, conflicts }
}

/// `settle` may find the text for lines that both sides changed.
fn merge_lines(texts: [&str; 3], settle: impl Fn([&str; 3]) -> Option<String>) -> Merged {
    let [base, mine, theirs] = texts.map(|text| format!("{text}\n"));
    let mut options = MergeOptions::new();
    options.set_conflict_marker_length(MARKER_LEN);
    let marked = (options.merge(&base, &mine, &theirs)).unwrap_or_else(|marked| marked);
    let mut lines = marked.split_inclusive('\n').peekable();
    let (mut text, mut conflicts) = (String::new(), Vec::new());
    while lines.peek().is_some() {
        let [common, mine, base, theirs] = ["<", "|", "=", ">"].map(|sign| {
            let marker = sign.repeat(MARKER_LEN);
            let part = lines.by_ref().take_while(|line| !line.starts_with(&marker));
            part.collect::<String>()
        });
        text += &common;
        let settled = settle([&base, &mine, &theirs]);
        if settled.is_none() && mine != theirs {
            let shown = |lines: &str| Some(lines.trim().to_owned()).filter(|it| !it.is_empty());
            conflicts.push(Conflict {
                place: format!("line {}", text.lines().count() + 1),
                mine: shown(&mine),
                theirs: shown(&theirs),
            });
        }
        text += &settled.unwrap_or(mine);
    }
    text.pop();
    Merged { text, conflicts }
}

fn merge_words(texts: [&str; 3]) -> Option<String> {
    let [base, mine, theirs] = texts.map(|text| {
        let words = text.split_inclusive([' ', ',', '\n']);
        let lines = words.map(|word| word.replace('\n', "\0") + "\n");
        lines.collect::<String>()
    });
    let merged = diffy::merge(&base, &mine, &theirs).ok()?;
    Some(merged.replace('\n', "").replace('\0', "\n"))
}

fn merge_values(
    path: &[&str],
    [base, mine, theirs]: [Option<&Value>; 3],
    conflicts: &mut Vec<Conflict>,
) -> Option<Value> {
    if theirs == base || theirs == mine {
        return mine.cloned();
    }
    if mine == base {
        return theirs.cloned();
    }
    let old = base.map_or(Some(Map::new()), |base| members(path, base));
    let both = mine.zip(theirs);
    let both = both.filter(|(mine, theirs)| mine.is_array() == theirs.is_array());
    if let (Some(old), Some((mine, theirs))) = (old, both)
        && let (Some(own), Some(other)) = (members(path, mine), members(path, theirs))
        && (theirs.get(0).is_none_or(Value::is_object) || only_appends(&old, &other))
    {
        let added = other.keys().filter(|key| !own.contains_key(*key));
        let merged = own.keys().chain(added).filter_map(|key| {
            let sides = [&old, &own, &other].map(|side| side.get(key));
            let value = merge_values(&[path, &[key.as_str()]].concat(), sides, conflicts)?;
            Some((key.clone(), value))
        });
        return Some(match mine {
            Value::Array(_) => merged.map(|(_, item)| item).collect(),
            _ => Map::from_iter(merged).into(),
        });
    }
    conflicts.push(Conflict {
        place: path.join("."),
        mine: mine.map(Value::to_string),
        theirs: theirs.map(Value::to_string),
    });
    mine.cloned()
}

/// An object's members, or a list's items by their names. A command line is one value.
fn members(path: &[&str], value: &Value) -> Option<Map<String, Value>> {
    let is_command_line = matches!(path.last(), Some(&("args" | "command")));
    let Some(items) = value.as_array().filter(|_| !is_command_line) else {
        return value.as_object().cloned();
    };
    let named = items.iter().map(|item| {
        let name = item.get("name").unwrap_or(item).as_str()?;
        Some((name.to_owned(), item.clone()))
    });
    let named: Map<_, _> = named.collect::<Option<_>>()?;
    (named.len() == items.len()).then_some(named)
}

/// In a list of rules the order counts, and a merge can add only at the end.
fn only_appends(before: &Map<String, Value>, after: &Map<String, Value>) -> bool {
    let kept = before.keys().filter(|key| after.contains_key(*key));
    kept.zip(after.keys()).all(|(old, new)| old == new)
}
