//! A server's approvals, as the host's own rules can say them of the router's tools.
//!
//! Each tool is approved by its full name. A wildcard could reach the tools of another server,
//! today's or a later one.

use mcp_router_config::Backend;

use super::server::{CALL_TOOLS, Match};
use super::{Addition, Approval, Effect, ServerRules, wildcard};

impl ServerRules {
    /// `tools` are those that `backend` is known to have, and `all` is every backend.
    pub fn approvals(&self, backend: &Backend, tools: &[String], all: &[Backend]) -> Vec<Addition> {
        let named = self.approving().flat_map(|(rule, _)| &rule.tools);
        let named = named.filter(|tool| tools.is_empty() && !tool.contains('*'));
        let is_its_alone = |name: &str| {
            let mut others = all.iter().filter(|other| other.name != backend.name);
            !CALL_TOOLS.contains(&name)
                && !others.any(|it| it.prefix.is_some() && name.starts_with(&it.full_tool_name("")))
        };
        let mut additions = Vec::new();
        for tool in tools.iter().chain(named) {
            let name = backend.tool_name(tool);
            let approvals = self
                .scopes()
                .into_iter()
                .flat_map(|it| self.approvals_of(tool, it));
            for template in approvals.filter_map(|approval| approval.template.as_ref()) {
                let addition = template.for_tool(&name);
                if is_its_alone(&name) && !additions.contains(&addition) {
                    additions.push(addition);
                }
            }
        }
        additions
    }

    /// The rules that approve its tools and will not approve the router's.
    pub(super) fn approving(&self) -> impl Iterator<Item = (&Match, &Approval)> {
        self.own.iter().filter_map(|it| match &it.rule.effect {
            Effect::Allow(approval) if !it.is_blanket => Some((it, approval)),
            _ => None,
        })
    }

    /// Those that no other kind of rule outranks.
    fn approvals_of(&self, tool: &str, project: Option<&str>) -> Vec<&Approval> {
        let is_on = |list: &[String]| list.iter().any(|it| wildcard::matches(it, tool));
        if is_on(&self.hidden) || self.only.as_deref().is_some_and(|only| !is_on(only)) {
            return Vec::new();
        }
        let rules = self.own.iter().rev().filter(|it| {
            it.holds_in(project)
                && (it.names(tool) || self.lists(it, tool))
                && !matches!(it.rule.effect, Effect::Off | Effect::Foreign(_))
        });
        let approvals = rules.map_while(|it| match &it.rule.effect {
            Effect::Allow(approval) if !it.is_blanket => Some((it, approval)),
            _ => None,
        });
        let is_own = |it: &Match| it.project() == project || self.home.is_some();
        approvals.filter(|it| is_own(it.0)).map(|it| it.1).collect()
    }
}
