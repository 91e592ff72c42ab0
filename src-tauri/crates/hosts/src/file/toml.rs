//! Editing Codex's TOML as the JSON files are edited.

use mcp_router_config::jsonc::SyntaxError;
use serde::Serialize;
use serde_json::Value;
use toml_edit::ser::ValueSerializer;
use toml_edit::visit::{self, Visit};
use toml_edit::{DocumentMut, Item, RawString, Table, TableLike};

use super::line_ends::{BOM, saved_like};

pub(super) struct TomlDocument {
    document: DocumentMut,
    value: Value,
    /// `toml_edit` writes no BOM, only LF, and always a last line break; this has the file's own.
    original: String,
    edited: bool,
}

impl TomlDocument {
    pub fn parse(text: &str) -> Result<Self, SyntaxError> {
        let body = text.trim_start_matches(BOM);
        // The error's own text quotes the line, which may hold a token.
        let document: DocumentMut = body.parse().map_err(|error: toml_edit::TomlError| {
            SyntaxError::at(
                body,
                error.span().map_or(0, |span| span.start),
                error.message().trim(),
            )
        })?;
        Ok(Self {
            value: to_json(&document),
            document,
            original: text.to_owned(),
            edited: false,
        })
    }

    pub fn text(&self) -> String {
        if !self.edited {
            return self.original.clone();
        }
        saved_like(&self.original, self.document.to_string())
    }

    pub fn get(&self, path: &[&str]) -> Option<&Value> {
        path.iter()
            .try_fold(&self.value, |value, step| value.get(step))
    }

    /// An object becomes a `[table]` of its own, at the end.
    pub fn set(&mut self, path: &[&str], value: &Value) {
        let Some((key, parents)) = path.split_last().filter(|_| self.get(path) != Some(value))
        else {
            return;
        };
        let Ok(mut value) = value.serialize(ValueSerializer::new()) else {
            return;
        };
        let last_position = self.positions().into_iter().flatten().max().unwrap_or(0);
        let mut item = self.document.as_item_mut();
        for parent in parents {
            let mut implicit = Table::new();
            implicit.set_implicit(true);
            let Some(table) = item.as_table_like_mut() else {
                return;
            };
            item = table.entry(parent).or_insert(Item::Table(implicit));
        }
        let takes_tables = item.is_table();
        let Some(table) = item.as_table_like_mut() else {
            return;
        };
        match (table.get_mut(key), &mut value) {
            (Some(Item::Value(old)), new) => {
                *new.decor_mut() = old.decor().clone();
                *old = value;
            }
            (_, toml_edit::Value::InlineTable(entry)) if takes_tables => {
                let mut entry = std::mem::take(entry).into_table();
                entry.set_position(Some(last_position + 1));
                table.insert(key, Item::Table(entry));
            }
            _ => _ = table.insert(key, Item::Value(value)),
        }
        self.refresh();
    }

    pub fn remove(&mut self, path: &[&str]) {
        let Some((key, parents)) = path.split_last().filter(|_| self.get(path).is_some()) else {
            return;
        };
        let parent = parents
            .iter()
            .try_fold(self.document.as_item_mut(), |item, step| item.get_mut(step));
        let removed = parent
            .and_then(Item::as_table_like_mut)
            .and_then(|table| TableLike::remove(table, key));
        if let Some(Item::Table(table)) = removed {
            self.keep_comments(&table);
        }
        self.refresh();
    }

    /// Keeps the comments in a table, and the lines above it, which may be about anything.
    fn keep_comments(&mut self, removed: &Table) {
        let mut within = Comments::default();
        within.visit_table_like(removed);
        let comments = format!("{}{}", prefix(removed), within.0);
        if !comments.contains('#') {
            return;
        }
        match self
            .positions()
            .into_iter()
            .filter(|&position| position > removed.position())
            .min()
        {
            Some(next) => for_each_header(self.document.as_table_mut(), &mut |table| {
                if table.position() == next {
                    let joined = format!("{comments}{}", prefix(table));
                    table.decor_mut().set_prefix(joined);
                }
            }),
            None => {
                let trailing = self.document.trailing().as_str().unwrap_or_default();
                self.document.set_trailing(format!("{comments}{trailing}"));
            }
        }
    }

    fn positions(&mut self) -> Vec<Option<isize>> {
        let mut positions = Vec::new();
        for_each_header(self.document.as_table_mut(), &mut |table| {
            positions.push(table.position())
        });
        positions
    }

    fn refresh(&mut self) {
        self.value = to_json(&self.document);
        self.edited = true;
    }
}

/// The comments around the keys and values that it visits, one a line.
#[derive(Default)]
struct Comments(String);

impl Comments {
    fn add<'a>(&mut self, gaps: impl IntoIterator<Item = Option<&'a RawString>>) {
        let gaps = gaps.into_iter().flatten().filter_map(RawString::as_str);
        for line in gaps.flat_map(str::lines).filter(|line| line.contains('#')) {
            self.0.extend([line.trim(), "\n"]);
        }
    }
}

impl<'doc> Visit<'doc> for Comments {
    fn visit_table(&mut self, table: &'doc Table) {
        self.add([table.decor().prefix(), table.decor().suffix()]);
        self.visit_table_like(table);
    }

    fn visit_table_like(&mut self, table: &'doc dyn TableLike) {
        for (name, item) in table.iter() {
            self.add(table.key(name).map(|key| key.leaf_decor().prefix()));
            self.visit_item(item);
        }
    }

    fn visit_value(&mut self, value: &'doc toml_edit::Value) {
        self.add([value.decor().prefix()]);
        visit::visit_value(self, value);
        let trailing = value.as_array().map(|array| array.trailing());
        self.add([trailing, value.decor().suffix()]);
    }
}

fn to_json(document: &DocumentMut) -> Value {
    toml_edit::de::from_document(document.clone()).unwrap_or_default()
}

fn prefix(table: &Table) -> &str {
    table
        .decor()
        .prefix()
        .and_then(|prefix| prefix.as_str())
        .unwrap_or_default()
}

/// Visits the tables that have a `[header]` line.
fn for_each_header(table: &mut Table, visit: &mut impl FnMut(&mut Table)) {
    for (_, item) in table.iter_mut() {
        let tables = match item {
            Item::Table(table) => vec![table],
            Item::ArrayOfTables(tables) => tables.iter_mut().collect(),
            _ => Vec::new(),
        };
        for table in tables {
            if !table.is_implicit() && !table.is_dotted() {
                visit(table);
            }
            for_each_header(table, visit);
        }
    }
}
