//! JSON with comments, as router.json and the hosts' files are written.
//!
//! A place in a document is a list of keys, with array indices written as digits.

mod layout;
mod merge;
mod mistakes;
mod splice;

use std::collections::HashSet;

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions};
use serde_json::{Map, Value};

pub use merge::{Conflict, Merged, merge};
pub(crate) use mistakes::{FENCES, OtherFormat};
pub use splice::Document;

const BOM: char = '\u{feff}';

/// Only what hosts accept too, so that a file which passes here is not broken for them.
const DIALECT: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {message}")]
pub struct SyntaxError {
    pub line: usize,
    pub column: usize,
    pub message: String,
}

impl SyntaxError {
    /// An error at a byte offset of `text`.
    pub fn at(text: &str, offset: usize, message: impl Into<String>) -> Self {
        let (line, column) = line_and_column(text, offset);
        Self {
            line,
            column,
            message: message.into(),
        }
    }
}

pub(crate) fn without_bom(text: &str) -> &str {
    text.trim_start_matches(BOM)
}

/// Visits every string in a value, however deep, but not the keys.
pub fn for_each_string(value: &mut Value, visit: &mut impl FnMut(&mut String)) {
    match value {
        Value::String(text) => visit(text),
        Value::Array(items) => items
            .iter_mut()
            .for_each(|item| for_each_string(item, visit)),
        Value::Object(object) => object
            .values_mut()
            .for_each(|item| for_each_string(item, visit)),
        _ => {}
    }
}

fn line_and_column(text: &str, offset: usize) -> (usize, usize) {
    let before = &text[..text.floor_char_boundary(offset)];
    let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
    (
        before.matches('\n').count() + 1,
        before[line_start..].chars().count() + 1,
    )
}

/// A parsed text that knows where each value stands. Its root is an object, or nothing at all.
pub(crate) struct Tree<'a> {
    text: &'a str,
    root: Option<ast::Value<'a>>,
}

impl<'a> Tree<'a> {
    pub fn parse(text: &'a str) -> Result<Self, SyntaxError> {
        let text = without_bom(text);
        let parsed = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &DIALECT);
        let root = parsed
            .map_err(|error| mistakes::explain(text, &error))?
            .value;
        match &root {
            Some(value) if value.as_object().is_none() => Err(SyntaxError::at(
                text,
                value.start(),
                "expected an object in { and }",
            )),
            _ => Ok(Self { text, root }),
        }
    }

    pub fn to_object(&self) -> Map<String, Value> {
        match self.root.clone().map(Value::from) {
            Some(Value::Object(object)) => object,
            _ => Map::new(),
        }
    }

    /// The line and column of a place, or of as much of it as exists.
    pub fn position(&self, path: &[String]) -> (usize, usize) {
        let Some(mut node) = self.root.as_ref() else {
            return (1, 1);
        };
        let mut offset = node.start();
        for step in path {
            let Some(member) = member(node, step) else {
                break;
            };
            (offset, node) = (member.start, member.value);
        }
        line_and_column(self.text, offset)
    }

    /// The places of keys that an object has more than once.
    pub fn repeated_keys(&self) -> Vec<Vec<String>> {
        fn visit(node: &ast::Value, path: &mut Vec<String>, found: &mut Vec<Vec<String>>) {
            let mut seen = HashSet::new();
            for (index, member) in members(node).into_iter().enumerate() {
                path.push(member.key.map_or_else(|| index.to_string(), str::to_owned));
                if member.key.is_some_and(|key| !seen.insert(key)) {
                    found.push(path.clone());
                }
                visit(member.value, path, found);
                path.pop();
            }
        }
        let mut found = Vec::new();
        if let Some(root) = &self.root {
            visit(root, &mut Vec::new(), &mut found);
        }
        found
    }

    fn node(&self, path: &[&str]) -> Option<&ast::Value<'a>> {
        path.iter().try_fold(self.root.as_ref()?, |node, step| {
            Some(member(node, step)?.value)
        })
    }
}

/// A property of an object or an element of an array.
struct Member<'n, 'a> {
    key: Option<&'n str>,
    start: usize,
    value: &'n ast::Value<'a>,
}

fn members<'n, 'a>(node: &'n ast::Value<'a>) -> Vec<Member<'n, 'a>> {
    match node {
        ast::Value::Object(object) => (object.properties.iter())
            .map(|property| Member {
                key: Some(property.name.as_str()),
                start: property.start(),
                value: &property.value,
            })
            .collect(),
        ast::Value::Array(array) => (array.elements.iter())
            .map(|value| Member {
                key: None,
                start: value.start(),
                value,
            })
            .collect(),
        _ => Vec::new(),
    }
}

/// Of repeated keys the last one counts, as in the hosts.
fn member_index(members: &[Member], step: &str) -> Option<usize> {
    match members.first()?.key {
        Some(_) => members.iter().rposition(|member| member.key == Some(step)),
        None => step.parse().ok().filter(|&index| index < members.len()),
    }
}

fn member<'n, 'a>(node: &'n ast::Value<'a>, step: &str) -> Option<Member<'n, 'a>> {
    let mut members = members(node);
    member_index(&members, step).map(|index| members.swap_remove(index))
}
