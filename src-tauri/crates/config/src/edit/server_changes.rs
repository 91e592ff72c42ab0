//! What became of each server in one edit, and so of the names that stand for its tools.

use std::collections::HashMap;

use crate::model::hashed_stem;
use crate::{Backend, EntryError};

/// By server, its tools as it names them. A name that was cut and hashed cannot be read without them.
pub type KnownTools = HashMap<String, Vec<String>>;

/// The ways to join a server's spelling and a tool's name: what leads, and what stands between.
const FORMS: [(&str, &str); 3] = [("", "__"), ("", "::"), ("mcp_", "_")];

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ServerChanges {
    /// Every server that there was, changed or not.
    pub servers: Vec<ServerChange>,
    pub added: Vec<Backend>,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ServerChange {
    pub before: Backend,
    /// `None` if it was removed.
    pub after: Option<Backend>,
    pub(super) tools: Vec<String>,
}

impl ServerChange {
    /// Whether what named it or its tools may no longer do so.
    pub(super) fn changes_names(&self) -> bool {
        let names = |it: &Backend| (it.spellings(), it.prefix.is_some());
        self.after.as_ref().map(names) != Some(names(&self.before))
    }

    /// The tool that hosts knew by this name.
    fn tool_listed_as<'a>(&'a self, listed: &'a str) -> Option<&'a str> {
        let known = self.tools.iter().map(String::as_str);
        let guesses = self.before.prefix.iter().flat_map(|prefix| {
            let whole = (listed.strip_prefix(prefix)).and_then(|rest| rest.strip_prefix("__"));
            hashed_stem(prefix, listed).into_iter().chain(whole)
        });
        (known.chain(guesses)).find(|tool| self.before.tool_name(tool) == listed)
    }

    fn knows(&self, tool: &str) -> bool {
        self.tools.iter().any(|known| known == tool)
    }

    /// The lead, the spelling, the separator and the tool, if the pattern spells this server.
    fn split<'p>(&self, pattern: &'p str) -> Option<[&'p str; 4]> {
        let spellings = self.before.spellings();
        let splits = FORMS.into_iter().flat_map(|(lead, separator)| {
            spellings.iter().filter_map(move |spelling| {
                let (own, rest) = pattern
                    .strip_prefix(lead)?
                    .split_at_checked(spelling.len())?;
                let tool = rest.strip_prefix(separator).filter(|_| own == spelling)?;
                Some([lead, own, separator, tool])
            })
        });
        splits.min_by_key(|[.., tool]| tool.len())
    }
}

impl ServerChanges {
    /// `renamed` holds old names with their new ones.
    pub(super) fn between(
        before: Vec<Backend>,
        mut after: Vec<Backend>,
        renamed: &[(String, String)],
        known: &KnownTools,
    ) -> Self {
        let servers = before.into_iter().map(|before| {
            let new_name = renamed.iter().find(|(old, _)| *old == before.name);
            let name = new_name.map_or(&before.name, |(_, new)| new);
            let position = after.iter().position(|it| it.name == *name);
            ServerChange {
                after: position.map(|position| after.remove(position)),
                tools: known.get(&before.name).cloned().unwrap_or_default(),
                before,
            }
        });
        let servers = servers.collect();
        let added = after;
        Self { servers, added }
    }

    pub fn is_empty(&self) -> bool {
        let is_same = |it: &ServerChange| it.after.as_ref() == Some(&it.before);
        self.added.is_empty() && self.servers.iter().all(is_same)
    }

    /// What hosts now call the tool that they knew by this name; `None` if it is gone.
    pub fn listed_name(&self, listed: &str) -> Option<String> {
        let owners = self.servers.iter();
        let owners = owners.filter_map(|it| Some((it, it.tool_listed_as(listed)?)));
        match owners.min_by_key(|(it, tool)| (!it.knows(tool), tool.len())) {
            Some((server, tool)) => Some(server.after.as_ref()?.tool_name(tool)),
            None => Some(listed.to_owned()),
        }
    }

    /// The pattern that says of the same server what this one said; `None` if that server is gone.
    pub(super) fn pattern(&self, pattern: &str) -> Result<Option<String>, EntryError> {
        // `mcp_git_hub_search` belongs to "git_hub", if there is one, and not to "git".
        let splits = self.servers.iter();
        let splits = splits.filter_map(|it| Some((it, it.split(pattern)?)));
        let owner = splits.min_by_key(|(_, [.., tool])| tool.len());
        for server in self.servers.iter().filter(|it| it.changes_names()) {
            let (before, tool) = (&server.before, server.tool_listed_as(pattern));
            if let Some(tool) = tool.filter(|tool| before.full_tool_name(tool) != pattern) {
                return Ok(server.after.as_ref().map(|after| after.pattern_for(tool)));
            }
            let looks_hashed = (before.prefix.iter()).any(|it| hashed_stem(it, pattern).is_some());
            if looks_hashed
                && server
                    .after
                    .as_ref()
                    .is_some_and(|it| it.prefix != before.prefix)
                && owner.is_none_or(|(it, _)| it.before.name == before.name)
                && !tool.is_some_and(|tool| server.knows(tool))
            {
                return Err(unreadable(pattern, &before.name));
            }
        }
        let Some((server, [lead, spelling, separator, tool])) = owner else {
            return Ok(Some(pattern.to_owned()));
        };
        Ok(server.after.as_ref().map(|after| match after.spellings() {
            same if same.iter().any(|it| it == spelling) => pattern.to_owned(),
            [best, ..] => format!("{lead}{best}{separator}{tool}"),
        }))
    }
}

fn unreadable(pattern: &str, server: &str) -> EntryError {
    let message = format!(
        "the rule {pattern:?} has a shortened name, and no known tool of {server:?} has it, so the rule could not follow; start that server, or write the tool's full name in the rule"
    );
    EntryError::new(&[], message)
}
