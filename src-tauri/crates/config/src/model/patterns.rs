//! The lists in router.json that name tools.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use wildmatch::WildMatch;

use super::decode::one_or_many;
use crate::{Backend, Entry, tool_prefix};

/// Tools, each as server__tool, server::tool, mcp_server_tool or a bare name. * stands for any
/// text, a leading ! makes an exception, and the last entry that matches decides.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
pub struct ToolPatterns(#[serde(deserialize_with = "one_or_many")] Vec<String>);

impl<S: Into<String>> FromIterator<S> for ToolPatterns {
    fn from_iter<I: IntoIterator<Item = S>>(patterns: I) -> Self {
        Self(patterns.into_iter().map(Into::into).collect())
    }
}

impl ToolPatterns {
    /// The entries as they are written.
    pub fn as_slice(&self) -> &[String] {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether the list covers a tool, given by the name that its backend uses.
    pub fn matches(&self, backend: &Backend, tool: &str) -> bool {
        self.decide(|pattern| names_tool(pattern, backend, tool))
    }

    /// Like [`Self::matches`], by the tool's new name too. A project's server is covered if it is
    /// under the prefix that it asked for or under the one that it got, so it gains by neither.
    pub fn covers(&self, entry: &Entry, tool: &str) -> bool {
        let is_own_file = entry.project.is_none();
        let mut backends = entry.spelt_as().iter().map(std::slice::from_ref);
        backends.any(|backend| self.covers_as(backend, entry, tool, is_own_file))
    }

    /// For a project's list, whose exceptions hold under either prefix.
    pub fn covers_beside(&self, entry: &Entry, tool: &str) -> bool {
        self.covers_as(entry.spelt_as(), entry, tool, true)
    }

    /// A new name fits an exception only if that spells it out, and its file has given the name.
    fn covers_as(
        &self,
        backends: &[Backend],
        entry: &Entry,
        tool: &str,
        is_own_file: bool,
    ) -> bool {
        let new_name = Some(entry.shown_name(tool)).filter(|name| *name != tool);
        self.decide_by(|pattern, is_exception| {
            let names = |tool| backends.iter().any(|it| names_tool(pattern, it, tool));
            let counts = !is_exception || is_own_file && !pattern.contains('*');
            names(tool) || counts && new_name.is_some_and(names)
        })
    }

    /// Like [`Self::matches`], for a caller that has only the backend's name.
    pub fn matches_named(&self, backend_name: &str, tool: &str) -> bool {
        self.decide(|pattern| {
            spells(
                pattern,
                &[backend_name.to_owned(), tool_prefix(backend_name)],
                tool,
            )
        })
    }

    /// For a list inside the backend's own entry, where `get*` must not cover every tool of a
    /// backend that is called "getter".
    ///
    /// Of `names`, the first is the tool's own. No wildcard reaches the others, which the user gave it.
    pub(crate) fn matches_within(&self, backend: &Backend, names: &[&str]) -> bool {
        self.decide(|pattern| {
            let count = if pattern.contains('*') {
                1
            } else {
                names.len()
            };
            names[..count]
                .iter()
                .any(|tool| match is_spelt_with_server(pattern) {
                    true => names_tool(pattern, backend, tool),
                    false => glob(pattern, tool),
                })
        })
    }

    fn decide(&self, covers: impl Fn(&str) -> bool) -> bool {
        self.decide_by(|pattern, _| covers(pattern))
    }

    /// `covers` is also told whether the pattern is an exception.
    fn decide_by(&self, covers: impl Fn(&str, bool) -> bool) -> bool {
        let mut entries = self.0.iter().rev().map(|entry| entry.trim());
        let verdict = entries.find_map(|entry| match entry.strip_prefix('!') {
            Some(exception) => covers(exception, true).then_some(false),
            None => covers(entry, false).then_some(true),
        });
        verdict.unwrap_or(false)
    }
}

pub(crate) fn is_spelt_with_server(pattern: &str) -> bool {
    pattern.contains("__") || pattern.contains("::") || pattern.starts_with("mcp_")
}

impl Entry {
    /// Whether `readOnlyTools` covers the tool, by its own name or its new one.
    pub fn lists_tool_as_read_only(&self, tool: &str) -> bool {
        let names = [tool, self.shown_name(tool)];
        self.read_only_tools
            .matches_within(&self.spelt_as()[0], &names)
    }

    fn spelt_as(&self) -> &[Backend] {
        (self.project.as_ref()).map_or(std::slice::from_ref(self.backend()), |it| &it.spellings)
    }
}

impl Backend {
    /// The pattern that covers this tool of this backend, and no other's.
    pub fn pattern_for(&self, tool: &str) -> String {
        let [best, ..] = self.spellings();
        format!("{best}__{tool}")
    }

    /// What may stand for the backend in a pattern, the best first.
    pub(crate) fn spellings(&self) -> [String; 3] {
        let sanitised = tool_prefix(&self.name);
        let prefix = self.prefix.clone().unwrap_or_else(|| sanitised.clone());
        // A prefix that had to be kept apart means that the sanitised name is another backend's.
        let kept_apart = (prefix
            .strip_prefix(&sanitised)
            .and_then(|rest| rest.strip_prefix('_')))
        .is_some_and(|hash| hash == super::digest(&self.name, 4));
        let sanitised = if kept_apart {
            prefix.clone()
        } else {
            sanitised
        };
        [prefix, sanitised, self.name.clone()]
    }
}

fn names_tool(pattern: &str, backend: &Backend, tool: &str) -> bool {
    spells(pattern, &backend.spellings(), tool)
        || !pattern.contains('*') && pattern == backend.tool_name(tool)
}

fn spells(pattern: &str, backend_spellings: &[String], tool: &str) -> bool {
    let fits = |parts: &[&str]| begins_like(pattern, parts) && glob(pattern, &parts.concat());
    glob(pattern, tool)
        || backend_spellings.iter().any(|backend| {
            fits(&[backend.trim_start(), "__", tool])
                || (pattern.contains("::") && fits(&[backend.trim_start(), "::", tool]))
                || (pattern.starts_with("mcp_") && fits(&["mcp_", backend, "_", tool]))
        })
}

/// A look that spares most rules a comparison, since each call and each list meets them all.
fn begins_like(pattern: &str, parts: &[&str]) -> bool {
    let literal = pattern.trim().bytes().take_while(|byte| *byte != b'*');
    literal
        .zip(parts.iter().flat_map(|part| part.bytes()))
        .all(|(own, other)| own == other)
}

pub(crate) fn glob(pattern: &str, text: &str) -> bool {
    // Entries are trimmed, so none could otherwise name a tool whose name ends in a space.
    let (pattern, text) = (pattern.trim(), text.trim());
    pattern == text
        || (pattern.contains('*')
            && begins_like(pattern, &[text])
            && WildMatch::new(pattern).matches(text))
}
