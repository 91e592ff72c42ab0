//! The rules that concern one server, and whether they can follow it behind the router.

use std::path::Path;

use super::formats::entry;
use super::{Addition, Effect, Format, Names, Rule, Rules, wildcard};
use crate::ENTRY_NAME;
use crate::import::Source;

pub(super) const CALL_TOOLS: [&str; 2] = ["call_tool", "call_read_tool"];

#[derive(Clone, Default)]
pub(crate) struct ServerRules {
    pub(super) format: Format,
    pub(super) name: String,
    /// The project that the entry itself belongs to.
    pub(super) home: Option<String>,
    pub(super) is_off_in_entry: bool,
    /// The entry's own lists of tools, which no rule overrides.
    pub(super) only: Option<Vec<String>>,
    pub(super) hidden: Vec<String>,
    /// The last that matches decides.
    pub(super) own: Vec<Match>,
    /// Likewise, for the router's entry.
    pub(super) routers: Vec<Match>,
    pub entry_needs: Vec<Addition>,
    /// Why the server has to stay in the host.
    pub obstacle: Option<String>,
}

/// A rule as it applies to one server.
#[derive(Clone)]
pub(super) struct Match {
    pub rule: Rule,
    pub tools: Vec<String>,
    /// It covers the whole of the router's entry too, so the host goes on applying it.
    pub is_blanket: bool,
}

impl Rules {
    pub fn of(&self, server: &Source, users_home: &Path) -> ServerRules {
        let needs = self.entry_needs.iter().filter(|it| it.0 == server.name);
        let mut rules = ServerRules {
            format: self.format,
            name: server.name.clone(),
            home: server.project.clone(),
            is_off_in_entry: entry::is_off(&server.entry),
            only: entry::only_tools(&server.entry),
            hidden: entry::hidden_tools(&server.entry)
                .map(str::to_owned)
                .collect(),
            own: self.matching(&server.name, server),
            routers: self.matching(ENTRY_NAME, server),
            entry_needs: needs.map(|it| it.1.clone()).collect(),
            obstacle: None,
        };
        rules.obstacle = (rules.foreign_rule())
            .or_else(|| rules.lifted_denial())
            .or_else(|| rules.router_shut_out())
            .or_else(|| rules.leak_into(&self.projects, users_home));
        rules
    }

    fn matching(&self, name: &str, server: &Source) -> Vec<Match> {
        let reaches = |rule: &&Rule| match (&server.project, &rule.scope.project) {
            (Some(own), Some(project)) => own == project && rule.effect != Effect::Replaced,
            _ => true,
        };
        let found = self.rules.iter().filter(reaches).map(|rule| Match {
            tools: rule.names.within(name, self.format),
            is_blanket: rule.names.within(ENTRY_NAME, self.format) == ["*"],
            rule: rule.clone(),
        });
        let mut found: Vec<_> = found.filter(|it| !it.tools.is_empty()).collect();
        found.sort_by_key(|it| (it.rule.rank, it.rule.effect.strictness()));
        found
    }
}

impl Match {
    pub fn project(&self) -> Option<&str> {
        self.rule.scope.project.as_deref()
    }

    pub fn holds_in(&self, project: Option<&str>) -> bool {
        self.project().is_none() || self.project() == project
    }

    pub fn names(&self, tool: &str) -> bool {
        self.tools.iter().any(|it| wildcard::matches(it, tool))
    }

    pub fn is_conditional(&self) -> bool {
        matches!(&self.rule.effect, Effect::Allow(approval) if approval.is_conditional)
    }

    fn has(&self, what: &str) -> String {
        format!("{} has {what}", self.rule.scope.file.display())
    }
}

impl ServerRules {
    /// Whether it is off wherever its entry applies.
    pub fn is_off(&self) -> bool {
        self.is_off_in(self.home.as_deref())
    }

    pub fn is_off_in_entry(&self) -> bool {
        self.is_off_in_entry
    }

    /// The backend is switched off as the entry was, so no profile has to say it.
    pub fn leave_switch_to_backend(&mut self) {
        self.is_off_in_entry = false;
    }

    /// The project's own server of this name has turned out to be the same one.
    pub fn keep_in(&mut self, project: &str) {
        let replaces = |it: &Match| it.rule.effect == Effect::Replaced;
        self.own
            .retain(|it| !(replaces(it) && it.project() == Some(project)));
    }

    /// For a server that is behind the router already, with its entry's limits. What the user has
    /// approved for the router since then was meant for it too.
    pub fn beyond_the_entry(mut self) -> Self {
        (self.only, self.hidden, self.is_off_in_entry) = (None, Vec::new(), false);
        self.routers.clear();
        self
    }

    pub(super) fn is_off_in(&self, project: Option<&str>) -> bool {
        let is_off = |it: &Match| matches!(it.rule.effect, Effect::Off | Effect::Replaced);
        self.is_off_in_entry || self.own.iter().any(|it| it.holds_in(project) && is_off(it))
    }

    /// Where its entry applies, and then each project in which that is not the whole story.
    pub(super) fn scopes(&self) -> Vec<Option<&str>> {
        let mut scopes = vec![self.home.as_deref()];
        for project in self.own.iter().chain(&self.routers).map(Match::project) {
            if project.is_some() && !scopes.contains(&project) {
                scopes.push(project);
            }
        }
        scopes
    }

    /// The rule that decides for one of the router's own tools.
    pub(super) fn routers_rule(&self, tool: &str, project: Option<&str>) -> Option<&Match> {
        let decides = |it: &&Match| !matches!(it.rule.effect, Effect::Foreign(_));
        let mut rules = self.routers.iter().rev().filter(decides);
        rules.find(|it| it.holds_in(project) && it.names(tool))
    }

    fn foreign_rule(&self) -> Option<String> {
        self.own.iter().find_map(|it| match it.rule.effect {
            Effect::Foreign(what) if !it.is_blanket => Some(it.has(what)),
            _ => None,
        })
    }

    /// A profile only narrows, so it cannot give back to one project what another took from all.
    fn lifted_denial(&self) -> Option<String> {
        let lifts = |later: &Match, denial: &Match| {
            let is_partial = later.is_conditional()
                || (!later.holds_in(self.home.as_deref()) && denial.project().is_none());
            // The host would apply such a pattern to the new names too.
            let follows = matches!(denial.rule.names, Names::Listed(_))
                && !denial.rule.names.within(ENTRY_NAME, self.format).is_empty();
            let is_lost = match later.rule.effect {
                Effect::Allow(_) => is_partial,
                Effect::Ask => is_partial || (follows && !later.is_blanket),
                _ => false,
            };
            let overlaps =
                |denied: &String| later.tools.iter().any(|it| wildcard::overlap(it, denied));
            is_lost
                && denial.rule.effect == Effect::Deny
                && denial.holds_in(later.project())
                && denial.tools.iter().any(overlaps)
        };
        let mut rules = self.own.iter().enumerate();
        let (_, lifting) = rules.find(|(position, later)| {
            self.own[..*position]
                .iter()
                .any(|denial| lifts(later, denial))
        })?;
        Some(
            lifting
                .has("an exception to a denial of its tools that would not hold behind the router"),
        )
    }

    fn router_shut_out(&self) -> Option<String> {
        let mut scopes = self.scopes().into_iter();
        let rule = scopes.find_map(|project| {
            let mut rules = self.routers.iter();
            let off = rules.find(|it| it.holds_in(project) && it.rule.effect == Effect::Off);
            let denial = self.routers_rule(CALL_TOOLS[0], project);
            let denial = denial.filter(|it| it.rule.effect == Effect::Deny && it.is_blanket);
            off.or(denial).filter(|_| self.has_a_use_in(project))
        })?;
        Some(rule.has("a rule that lets it run, but not the router"))
    }

    /// A profile reaches the folders within its own, which most hosts' rules do not.
    fn leak_into(&self, projects: &[String], users_home: &Path) -> Option<String> {
        let narrows = |it: &&Match| {
            use Effect::{Deny, Off, Replaced};
            matches!(it.rule.effect, Deny | Off | Replaced) && !it.holds_in(self.home.as_deref())
        };
        let rule = self.own.iter().filter(narrows).find(|it| {
            let folder = Path::new(it.project().unwrap_or_default());
            let is_apart = |other: &&String| {
                Path::new(other).starts_with(folder) && Path::new(other).join(".git").exists()
            };
            let is_alike = |other: &String| {
                let (inner, outer) = (Some(other.as_str()), it.project());
                self.is_off_in(inner)
                    || (!self.is_off_in(outer)
                        && self.denied(inner, &[]) == self.denied(outer, &[]))
            };
            users_home.starts_with(folder) || !projects.iter().filter(is_apart).all(is_alike)
        });
        let rule = rule.filter(|_| !self.format.inherits() && !self.is_off())?;
        let folder = rule.project().unwrap_or_default();
        Some(rule.has(&format!(
            "a rule for it in {folder} that must not reach the projects within that folder"
        )))
    }
}
