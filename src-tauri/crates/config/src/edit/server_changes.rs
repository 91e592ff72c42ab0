//! What became of each server in one edit, and so of the names that stand for its tools.

use std::collections::{BTreeSet, HashMap};

use super::wildcards::{FORMS, for_tools_of};
use crate::model::hashed_stem;
use crate::{Backend, EntryError};

/// By server, its tools as it names them. A name that was cut and hashed cannot be read without them.
pub type KnownTools = HashMap<String, Vec<String>>;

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

    /// The patterns that say of the remaining servers what this one said of them.
    pub(super) fn patterns(&self, pattern: &str) -> Result<Vec<String>, EntryError> {
        // `mcp_git_hub_search` belongs to "git_hub", if there is one, and not to "git".
        let splits = self.servers.iter();
        let mut owners: Vec<_> = (splits.filter_map(|it| Some((it, it.split(pattern)?)))).collect();
        let shortest = owners.iter().map(|(_, [.., tool])| tool.len()).min();
        owners.retain(|(_, [.., tool])| Some(tool.len()) == shortest);
        let is_owner = |server: &ServerChange| {
            owners
                .iter()
                .any(|(it, _)| it.before.name == server.before.name)
        };
        for server in self.servers.iter().filter(|it| it.changes_names()) {
            let (before, tool) = (&server.before, server.tool_listed_as(pattern));
            if let Some(tool) = tool.filter(|tool| before.full_tool_name(tool) != pattern) {
                return Ok(server.after.iter().map(|it| it.pattern_for(tool)).collect());
            }
            let looks_hashed = (before.prefix.iter()).any(|it| hashed_stem(it, pattern).is_some());
            if looks_hashed
                && server
                    .after
                    .as_ref()
                    .is_some_and(|it| it.prefix != before.prefix)
                && (owners.is_empty() || is_owner(server))
                && !tool.is_some_and(|tool| server.knows(tool))
            {
                return Err(unreadable(pattern, &before.name));
            }
        }
        let reach = |server: &Backend| match pattern.contains('*') {
            true => for_tools_of(server, pattern),
            false => BTreeSet::new(),
        };
        let others = || self.servers.iter().filter(|server| !is_owner(server));
        let is_still_needed = owners.is_empty()
            || others().any(|it| it.after.is_some() && !reach(&it.before).is_empty());
        let mut patterns = Vec::from_iter(is_still_needed.then(|| pattern.to_owned()));
        for (server, [lead, spelling, separator, tool]) in &owners {
            patterns.extend(server.after.iter().map(|after| match after.spellings() {
                same if same.iter().any(|it| it == spelling) => pattern.to_owned(),
                [best, ..] => format!("{lead}{best}{separator}{tool}"),
            }));
        }
        // A wildcard such as `git*` may no longer reach a renamed server.
        for server in others().filter(|server| server.changes_names()) {
            if let Some(after) = &server.after {
                let lost = &reach(&server.before) - &reach(after);
                patterns.extend(lost.iter().map(|tool| after.pattern_for(tool)));
            }
        }
        patterns.dedup();
        Ok(patterns)
    }
}

fn unreadable(pattern: &str, server: &str) -> EntryError {
    let message = format!(
        "the rule {pattern:?} has a shortened name, and no known tool of {server:?} has it, so the rule could not follow; start that server, or write the tool's full name in the rule"
    );
    EntryError::new(&[], message)
}
