//! A server's denials, switches and questions, as profiles can say them.

use mcp_router_config::{Profile, ToolPatterns, tool_prefix};

use super::server::{CALL_TOOLS, Match};
use super::{Effect, ServerRules, wildcard};
use crate::Host;

/// What holds for one server in one host, in a project or everywhere.
pub(crate) struct Limits {
    pub project: Option<String>,
    pub is_off: bool,
    pub denied: ToolList,
    pub asked: ToolList,
}

/// Patterns, each with whether it covers or excepts. The last that matches decides.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct ToolList(pub Vec<(bool, String)>);

impl ToolList {
    /// Leaves out what would change nothing.
    pub fn push(&mut self, covers: bool, pattern: &str) {
        self.0
            .retain(|(_, earlier)| pattern != "*" && earlier != pattern);
        let mut covering = self.0.iter().filter(|(covers, _)| *covers);
        if covers || covering.any(|(_, earlier)| wildcard::overlap(earlier, pattern)) {
            self.0.push((covers, pattern.to_owned()));
        }
    }

    /// `::` keeps a wildcard from the tools of a server whose name goes on with `__`.
    fn spelt_for(&self, backend: &str) -> ToolPatterns {
        let server = backend.replace('!', "*");
        let spell = |(covers, tools): &(bool, String)| {
            format!("{}{server}::{tools}", if *covers { "" } else { "!" })
        };
        self.0.iter().map(spell).collect()
    }
}

impl Limits {
    pub fn profile(&self, host: &Host, backend: &str) -> Profile {
        let mut profile = Profile::default();
        profile.hosts = vec![host.id.to_owned()];
        profile.workspaces.extend(self.project.clone());
        profile.backends = (self.is_off).then(|| vec!["*".to_owned(), format!("!{backend}")]);
        profile.disabled_tools = self.denied.spelt_for(backend);
        profile.confirm_tools = self.asked.spelt_for(backend);
        profile
    }
}

impl ServerRules {
    /// `tools` are those that the server is known to have. A host may spell them otherwise.
    pub fn limits(&self, tools: &[String]) -> Vec<Limits> {
        let home = self.home.as_deref();
        let limits = self.scopes().into_iter().map(|project| {
            let is_off = self.is_off_in(project);
            let own = |list: &dyn Fn(Option<&str>) -> ToolList| {
                Some(list(project))
                    .filter(|own| project == home || (!is_off && *own != list(home)))
                    .unwrap_or_default()
            };
            Limits {
                project: project.map(str::to_owned),
                is_off: is_off && (project == home || !self.is_off()),
                denied: own(&|project| self.denied(project, tools)),
                asked: own(&|project| self.asked(project, tools)),
            }
        });
        limits
            .filter(|it| it.is_off || !it.denied.0.is_empty() || !it.asked.0.is_empty())
            .collect()
    }

    pub(super) fn has_a_use_in(&self, project: Option<&str>) -> bool {
        !self.is_off_in(project) && self.denied(project, &[]).0 != [(true, "*".to_owned())]
    }

    pub(super) fn denied(&self, project: Option<&str>, tools: &[String]) -> ToolList {
        let mut list = ToolList::default();
        if let Some(only) = &self.only {
            list.push(true, "*");
            only.iter().for_each(|tool| list.push(false, tool));
        }
        for (rule, pattern) in self.patterns(project, tools) {
            match (&rule.rule.effect, &self.only) {
                (Effect::Deny, _) => list.push(true, pattern),
                (Effect::Allow(_) | Effect::Ask, None) => list.push(false, pattern),
                (Effect::Allow(_) | Effect::Ask, Some(only)) => {
                    let both = only.iter().filter(|tool| wildcard::matches(pattern, tool));
                    both.for_each(|tool| list.push(false, tool));
                }
                _ => {}
            }
        }
        self.hidden.iter().for_each(|tool| list.push(true, tool));
        list
    }

    /// The host goes on asking about the router's tools by itself, unless they are approved.
    fn asked(&self, project: Option<&str>, tools: &[String]) -> ToolList {
        let [calls, reads] = CALL_TOOLS.map(|tool| {
            let rule = self.routers_rule(tool, project);
            rule.is_some_and(|it| matches!(it.rule.effect, Effect::Allow(_)))
        });
        let by_default = calls && self.format.asks_by_default();
        let mut list = ToolList::default();
        list.push(by_default, "*");
        let approved = self.approved_as_routers(project);
        if self.format.asks_by_default() && !by_default {
            approved.iter().for_each(|pattern| list.push(true, pattern));
        }
        let runs_unasked = calls || reads || !approved.is_empty();
        for (rule, pattern) in self.patterns(project, tools) {
            match rule.rule.effect {
                Effect::Ask if !rule.is_blanket || runs_unasked => list.push(true, pattern),
                Effect::Allow(_) => list.push(false, pattern),
                Effect::Default => list.push(by_default, pattern),
                _ => {}
            }
        }
        list
    }

    /// Its tools whose new names a rule for the router's entry approves already.
    fn approved_as_routers(&self, project: Option<&str>) -> Vec<String> {
        let start = format!("{}__", tool_prefix(&self.name));
        let approving = self.routers.iter().filter(|it| {
            matches!(it.rule.effect, Effect::Allow(_))
                && it.holds_in(project)
                && it.rule.names.within(&self.name, self.format).is_empty()
        });
        let patterns = approving.flat_map(|it| &it.tools);
        patterns
            .flat_map(|it| wildcard::after(it, &start))
            .collect()
    }

    fn patterns<'a>(
        &'a self,
        project: Option<&str>,
        tools: &'a [String],
    ) -> Vec<(&'a Match, &'a str)> {
        let rules = self.own.iter();
        let rules = rules.filter(|it| it.holds_in(project) && !it.is_conditional());
        let patterns = rules.flat_map(|rule| {
            let respelt = tools
                .iter()
                .filter(|it| !rule.names(it) && self.lists(rule, it));
            rule.tools
                .iter()
                .chain(respelt)
                .map(move |it| (rule, it.as_str()))
        });
        patterns.collect()
    }

    /// Whether a rule names a tool in the spelling that the host gives it.
    pub(super) fn lists(&self, rule: &Match, tool: &str) -> bool {
        matches!(&rule.rule.names, super::Names::Listed(pattern)
            if wildcard::matches(pattern, &self.format.listed_name(&self.name, tool)))
    }
}
