//! The words that a server has changed in a tool, as the user is shown them.

use diffy::{DiffOptions, Line};
use mcp_router_config::visible_text;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::Digest;

/// Comparing takes time with the square of this. Longer texts are shown whole, old and new.
const MAX_COMPARED_WORDS: usize = 5_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ToolChange {
    pub server: String,
    /// As its server names it. `None` for the server's instructions.
    pub tool: Option<String>,
    /// The same for the user to read.
    pub label: String,
    /// Stands for this very wording.
    pub id: String,
    pub is_new: bool,
    pub parts: Vec<ChangedPart>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[non_exhaustive]
pub struct ChangedPart {
    /// Such as `description`, `inputSchema` or `readOnlyHint`.
    pub name: String,
    /// All of its text, with invisible characters spelt out.
    pub words: Vec<Words>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[non_exhaustive]
pub struct Words {
    pub kind: WordsKind,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum WordsKind {
    Same,
    Removed,
    Added,
}

impl ToolChange {
    pub(super) fn new(
        server: &str,
        tool: Option<String>,
        digest: Digest,
        before: Option<&Value>,
        after: &Value,
    ) -> Self {
        let parts = after.as_object().into_iter().flatten();
        let parts = parts.filter_map(|(name, new)| {
            let old = before.map(|before| &before[name]);
            let is_unsaid = old.is_none() && (*new == false || text_of(new).is_empty());
            (old != Some(new) && !is_unsaid).then(|| ChangedPart {
                name: name.clone(),
                words: compare(&old.map(text_of).unwrap_or_default(), &text_of(new)),
            })
        });
        Self {
            server: server.to_owned(),
            label: tool
                .as_deref()
                .map_or("instructions".to_owned(), visible_text),
            tool,
            id: digest.0.to_string(),
            is_new: before.is_none(),
            parts: parts.collect(),
        }
    }
}

fn text_of(part: &Value) -> String {
    match part {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => format!("{other:#}"),
    }
}

fn compare(old: &str, new: &str) -> Vec<Words> {
    let [old, new] = [old, new].map(|text| {
        let words: Vec<_> = text.split_ascii_whitespace().collect();
        let between = if words.len() > MAX_COMPARED_WORDS {
            " "
        } else {
            "\n"
        };
        words
            .iter()
            .map(|word| [word, between].concat())
            .collect::<String>()
    });
    let patch = DiffOptions::new()
        .set_context_len(MAX_COMPARED_WORDS)
        .create_patch(&old, &new);
    let mut all: Vec<Words> = Vec::new();
    for line in patch.hunks().iter().flat_map(|hunk| hunk.lines()) {
        let (kind, word) = match line {
            Line::Context(word) => (WordsKind::Same, word),
            Line::Delete(word) => (WordsKind::Removed, word),
            Line::Insert(word) => (WordsKind::Added, word),
        };
        let text = visible_text(word.trim_ascii_end());
        match all.last_mut().filter(|last| last.kind == kind) {
            Some(last) => last.text.extend([" ", &text]),
            None => all.push(Words { kind, text }),
        }
    }
    all
}
