//! Edits that change only the bytes of the value concerned.
//!
//! The parser's own editing tree reflows one-line objects and drops comments beside what it
//! removes, so the text is spliced at the positions that the parser reports.

use std::ops::Range;

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};
use serde_json::{Map, Value};

use super::layout::{Layout, line_break_before, line_indent};
use super::{SyntaxError, Tree, member_index, members, without_bom};

type Splice = (Range<usize>, String);

/// An editable text whose root is an object. An empty text counts as `{}`.
#[derive(Clone, Debug)]
pub struct Document {
    bom: String,
    body: String,
    value: Value,
}

impl Document {
    pub fn parse(text: &str) -> Result<Self, SyntaxError> {
        let body = without_bom(text);
        Ok(Self {
            value: Tree::parse(body)?.to_object().into(),
            bom: text[..text.len() - body.len()].to_owned(),
            body: body.to_owned(),
        })
    }

    pub fn text(&self) -> String {
        format!("{}{}", self.bom, self.body)
    }

    pub fn get(&self, path: &[&str]) -> Option<&Value> {
        path.iter()
            .try_fold(&self.value, |value, &step| match value {
                Value::Array(items) => items.get(step.parse::<usize>().ok()?),
                other => other.get(step),
            })
    }

    /// Makes the value at `path` equal to `new`, creating the objects that lead to it. Parts that
    /// are already equal are not touched, so the comments among them stay.
    pub fn set(&mut self, path: &[&str], new: &Value) {
        match (self.get(path).cloned(), new) {
            (Some(old), _) if old == *new => {}
            (Some(Value::Object(old)), Value::Object(new)) => self.merge_object(path, &old, new),
            (Some(Value::Array(old)), Value::Array(new)) if !old.is_empty() => {
                self.merge_array(path, &old, new);
            }
            (Some(Value::Array(_)), Value::Array(new)) => {
                new.iter().for_each(|item| self.append(path, None, item));
            }
            (Some(_), _) => self.replace(path, new),
            (None, _) => {
                let Some((&key, parent)) = path.split_last() else {
                    return;
                };
                if self.get(parent).is_some_and(Value::is_object) {
                    self.append(parent, Some(key), new);
                } else {
                    self.set(
                        parent,
                        &Map::from_iter([(key.to_owned(), new.clone())]).into(),
                    );
                }
            }
        }
    }

    /// Adds an element to the array at `path`, which is created if it is not there.
    pub fn push(&mut self, path: &[&str], item: &Value) {
        if self.get(path).is_some_and(Value::is_array) {
            self.append(path, None, item);
        } else {
            self.set(path, &Value::Array(vec![item.clone()]));
        }
    }

    /// Removes a property or element, if it is there. Comments around it stay.
    pub fn remove(&mut self, path: &[&str]) {
        let Some((&step, parent)) = path.split_last() else {
            return;
        };
        let in_object = self.get(parent).is_some_and(Value::is_object);
        // A repeated key would otherwise bring its earlier value back to life.
        while self.splice(|tree| removal(tree.text, tree.node(parent)?, step)) && in_object {}
    }

    /// Like [`Self::remove`], but the comments within the value stay too, where it stood.
    pub fn remove_keeping_comments(&mut self, path: &[&str]) {
        let Some((&step, parent)) = path.split_last() else {
            return;
        };
        self.splice(|tree| {
            let member = super::member(tree.node(parent)?, step)?;
            let (start, newline) = (member.start, Layout::of(tree.text).newline);
            let indent = line_indent(tree.text, start);
            let lines: String = comments(&tree.text[start..member.value.end()])
                .map(|comment| format!("{}{newline}{indent}", comment.trim_end()))
                .collect();
            (!lines.is_empty()).then(|| vec![(start..start, lines)])
        });
        self.remove(path);
    }

    /// The places of keys that an object has more than once.
    pub fn repeated_keys(&self) -> Vec<Vec<String>> {
        Tree::parse(&self.body).map_or_else(|_| Vec::new(), |tree| tree.repeated_keys())
    }

    /// Gives the property at `path` another key, in place.
    pub fn rename(&mut self, path: &[&str], new_key: &str) {
        let Some((&key, parent)) = path.split_last() else {
            return;
        };
        self.splice(|tree| {
            let properties = tree.node(parent)?.as_object()?.properties.iter();
            let names = properties.map(|property| &property.name);
            let renamed = names
                .filter(|name| name.as_str() == key)
                .map(|name| (name.start()..name.end(), Value::from(new_key).to_string()));
            Some(renamed.collect())
        });
    }

    fn merge_object(&mut self, path: &[&str], old: &Map<String, Value>, new: &Map<String, Value>) {
        for (key, value) in new {
            self.set(&[path, &[key]].concat(), value);
        }
        for key in old.keys().filter(|&key| !new.contains_key(key)) {
            self.remove(&[path, &[key]].concat());
        }
    }

    fn merge_array(&mut self, path: &[&str], old: &[Value], new: &[Value]) {
        let mut surplus = old.len().saturating_sub(new.len());
        let mut index = 0;
        for item in old {
            let step = index.to_string();
            let place = [path, &[&step]].concat();
            match new.get(index) {
                Some(wanted) if wanted == item || surplus == 0 => {
                    self.set(&place, wanted);
                    index += 1;
                }
                _ => {
                    self.remove(&place);
                    surplus -= 1;
                }
            }
        }
        new[index..]
            .iter()
            .for_each(|item| self.append(path, None, item));
    }

    fn replace(&mut self, path: &[&str], new: &Value) {
        self.splice(|tree| {
            let old = tree.node(path)?;
            let indent = line_indent(tree.text, old.start());
            let written = Layout::of(tree.text).member(None, new, Some(indent));
            Some(vec![(old.start()..old.end(), written)])
        });
    }

    fn append(&mut self, container: &[&str], key: Option<&str>, value: &Value) {
        if container.is_empty() {
            self.splice(|tree| tree.root.is_none().then(|| empty_root(tree.text)));
        }
        self.splice(|tree| Some(addition(tree.text, tree.node(container)?, key, value)));
    }

    /// Applies splices, which are in the order of the text. Returns whether there were any.
    fn splice(&mut self, plan: impl FnOnce(&Tree) -> Option<Vec<Splice>>) -> bool {
        const STAYS_VALID: &str = "an edit keeps the document valid";
        let Some(splices) = plan(&Tree::parse(&self.body).expect(STAYS_VALID)) else {
            return false;
        };
        for (range, text) in splices.into_iter().rev() {
            self.body.replace_range(range, &text);
        }
        self.value = Tree::parse(&self.body)
            .expect(STAYS_VALID)
            .to_object()
            .into();
        true
    }
}

fn empty_root(text: &str) -> Vec<Splice> {
    let newline = Layout::of(text).newline;
    let gap = if text.is_empty() || text.ends_with('\n') {
        ""
    } else {
        newline
    };
    vec![(text.len()..text.len(), format!("{gap}{{}}{newline}"))]
}

pub(super) fn comments(text: &str) -> impl Iterator<Item = &str> {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    std::iter::from_fn(move || {
        loop {
            if let Token::CommentLine(_) | Token::CommentBlock(_) = scanner.scan().ok()?? {
                return Some(&text[scanner.token_start()..scanner.token_end()]);
            }
        }
    })
}

/// The position of the comma that follows `offset`, past any comments.
fn comma_after(text: &str, offset: usize) -> Option<usize> {
    let mut scanner = Scanner::new(&text[offset..], &ScannerOptions::default());
    loop {
        match scanner.scan().ok()?? {
            Token::Comma => return Some(offset + scanner.token_start()),
            Token::CommentLine(_) | Token::CommentBlock(_) => {}
            _ => return None,
        }
    }
}

fn addition(text: &str, container: &ast::Value, key: Option<&str>, value: &Value) -> Vec<Splice> {
    let layout = Layout::of(text);
    let newline = layout.newline;
    let close = container.end() - 1;
    let inside = &text[container.start()..close];
    // After a line comment this is the end of its line, where only a line break may follow.
    let end = match inside.trim_end().len() {
        content if inside[content..].contains('\n') => {
            let rest = &inside[content..];
            container.start() + inside.len() - rest.trim_start_matches([' ', '\t']).len()
        }
        content => container.start() + content,
    };
    let on_own_line = text[end..close].contains('\n');
    let outer = line_indent(text, container.start());
    let nested = format!("{outer}{}", layout.unit);

    let Some(last) = members(container).pop() else {
        if key.is_none() && !value.is_object() && !on_own_line {
            return vec![(end..end, layout.member(key, value, None))];
        }
        let member = layout.member(key, value, Some(&nested));
        let closing = if on_own_line {
            String::new()
        } else {
            format!("{newline}{outer}")
        };
        return vec![(end..end, format!("{newline}{nested}{member}{closing}"))];
    };
    let last_starts_line = line_break_before(text, last.start).is_some();
    let member = if on_own_line || last_starts_line {
        let indent = if last_starts_line {
            line_indent(text, last.start)
        } else {
            &nested
        };
        format!(
            "{newline}{indent}{}",
            layout.member(key, value, Some(indent))
        )
    } else {
        format!(" {}", layout.member(key, value, None))
    };
    let last_end = last.value.end();
    match comma_after(text, last_end) {
        Some(_) => vec![(end..end, format!("{member},"))],
        None => vec![(last_end..last_end, ",".to_owned()), (end..end, member)],
    }
}

fn removal(text: &str, container: &ast::Value, step: &str) -> Option<Vec<Splice>> {
    let members = members(container);
    let index = member_index(&members, step)?;
    let (mut start, mut end) = (members[index].start, members[index].value.end());
    let mut cuts = Vec::new();
    match comma_after(text, end) {
        Some(comma) if text[end..comma].trim().is_empty() => end = comma + 1,
        Some(comma) => cuts.push(comma..comma + 1),
        None if index > 0 => {
            cuts.extend(comma_after(text, members[index - 1].value.end()).map(|at| at..at + 1));
        }
        None => {}
    }

    let (inside_start, close) = (container.start() + 1, container.end() - 1);
    let rest = text[end..].trim_start_matches([' ', '\t']);
    if text[inside_start..start].trim().is_empty() && text[end..close].trim().is_empty() {
        (start, end) = (inside_start, close);
    } else if let Some(line_break) = line_break_before(text, start) {
        let previous_end = members[..index]
            .last()
            .map_or(inside_start, |previous| previous.value.end());
        // A bracket that moved up behind a line comment would become part of it.
        let line_above = text[previous_end..line_break]
            .rsplit('\n')
            .next()
            .unwrap_or_default();
        let joins_safely = rest.starts_with(['}', ']']) && !line_above.contains("//");
        if rest.starts_with(['\r', '\n']) || joins_safely {
            start = line_break;
        } else {
            end = text.len() - rest.len();
        }
    } else if index == 0 {
        end = text.len() - rest.len();
    } else if text[..start].ends_with(' ') {
        start -= 1;
    }
    cuts.push(start..end);
    cuts.sort_by_key(|cut| cut.start);
    Some(cuts.into_iter().map(|cut| (cut, String::new())).collect())
}
