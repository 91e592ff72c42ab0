//! The one place that decides, for a viewer and a tool: hidden, ask first, or allowed.

use std::fmt;
use std::sync::Arc;

use mcp_router_config::{
    Entry, Environment, PROJECT_FILE, Profile, Project, Settings, ToolPatterns, UnknownProfile,
};

use crate::backend::Tool;
use crate::workspace::Viewer;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Access {
    Hidden(Rule),
    AskFirst(Rule),
    Allowed,
}

/// What hides a tool, or has it asked about.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Rule {
    /// A key of router.json.
    Key(&'static str),
    Profile(Arc<str>),
    /// The server is for other hosts, folders or projects.
    Elsewhere,
    /// The tool's own `_meta`.
    Mark,
    NotReadOnly,
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Key(key) => f.write_str(key),
            Self::Profile(name) => write!(f, "the profile {name:?}"),
            Self::Elsewhere => f.write_str("hosts or workspaces"),
            Self::Mark => f.write_str("its server marks it so"),
            Self::NotReadOnly => f.write_str("it is not marked read-only"),
        }
    }
}

/// The way to a tool.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Reach {
    /// Listed and called under its own name, so the host sees its marks and honours them.
    ByName,
    /// Found, named in a note, or called through a tool of the router's, where no host can.
    ThroughRouter,
    /// The same, by a tool that hosts take for read-only.
    ReadOnly,
}

impl Access {
    /// What holds for every viewer.
    pub fn for_everyone(settings: &Settings, entry: &Entry, tool: &Tool) -> Self {
        if settings.disabled_tools.covers(entry, &tool.name) {
            Self::Hidden(Rule::Key("disabledTools"))
        } else if settings.confirm_tools.covers(entry, &tool.name) {
            Self::AskFirst(Rule::Key("confirmTools"))
        } else if entry.confirm_writes() && !is_read_only(entry, tool) {
            Self::AskFirst(Rule::Key("confirmWrites"))
        } else {
            Self::Allowed
        }
    }

    pub fn is_hidden(&self) -> bool {
        matches!(self, Self::Hidden(_))
    }

    fn or_stricter(self, other: Self) -> Self {
        match (&self, &other) {
            (Self::Hidden(_), _) | (Self::AskFirst(_), Self::AskFirst(_)) | (_, Self::Allowed) => {
                self
            }
            _ => other,
        }
    }
}

/// By the server's hint, or by the entry's `readOnlyTools`.
pub(crate) fn is_read_only(entry: &Entry, tool: &Tool) -> bool {
    tool.read_only_hint || entry.lists_tool_as_read_only(&tool.name)
}

/// The rules for one viewer.
pub(crate) struct Policy {
    settings: Arc<Settings>,
    /// Positions in the settings.
    profiles: Result<Vec<usize>, UnknownProfile>,
    /// Their names, which each event shares.
    pub profile_names: Arc<[String]>,
    /// The servers whose `hosts` or `workspaces` leave the viewer out.
    elsewhere: Vec<String>,
    /// The files of its own folders, allowed or not.
    projects: Vec<Arc<Project>>,
}

impl Policy {
    pub fn new(
        settings: &Arc<Settings>,
        projects: &[Arc<Project>],
        viewer: &Viewer,
        environment: &Environment,
    ) -> Self {
        let (client, workspace) = (viewer.client.as_deref(), &viewer.workspace);
        let real_folders: Vec<_> = workspace.real_folders().collect();
        // A link may lead out of a folder that a profile limits, but not into one that a server is for.
        let spellings: Vec<_> = workspace.folders().chain(real_folders.clone()).collect();
        let profiles =
            settings.profiles_for(viewer.profile.as_deref(), client, &spellings, environment);
        let position = |(name, _): (&str, _)| settings.profiles().get_index_of(name);
        let is_elsewhere = |entry: &&Entry| {
            client.is_some_and(|client| {
                !entry.hosts.is_empty() && !entry.admits_host(client)
                    || !entry.admits_folders(&real_folders, environment)
            })
        };
        let project_in = |folder: &_| projects.iter().find(|it| it.folder() == folder).cloned();
        let projects: Vec<_> = real_folders.iter().filter_map(project_in).collect();
        let in_force = projects.iter().filter_map(|project| project.in_force());
        let of_projects: Vec<_> = in_force.flat_map(Settings::entries).collect();
        // In a window with several roots, a prefix belongs to the first project that has it.
        let shadowed = of_projects
            .iter()
            .enumerate()
            .filter_map(|(position, &entry)| {
                let mut earlier = of_projects[..position]
                    .iter()
                    .filter(|it| it.name != entry.name);
                earlier
                    .any(|it| it.shares_names_with(entry))
                    .then_some(entry)
            });
        let all = settings.entries().iter().chain(of_projects.iter().copied());
        let elsewhere = all.filter(is_elsewhere).chain(shadowed);
        Self {
            profile_names: (profiles.iter().flatten())
                .map(|(name, _)| (*name).to_owned())
                .collect(),
            profiles: profiles.map(|all| all.into_iter().filter_map(position).collect()),
            elsewhere: elsewhere.map(|entry| entry.name.clone()).collect(),
            settings: settings.clone(),
            projects: projects.clone(),
        }
    }

    /// Everything is hidden from a viewer that names such a profile.
    pub fn unknown_profile(&self) -> Option<&UnknownProfile> {
        self.profiles.as_ref().err()
    }

    /// A hidden server's prompts, resources and tasks are hidden with its tools.
    pub fn hides_server(&self, entry: &Entry) -> Option<Rule> {
        if let Some(unknown) = self.unknown_profile() {
            return Some(Rule::Profile(unknown.name.as_str().into()));
        }
        let is_anothers = |folder| self.projects.iter().all(|it| it.folder() != folder);
        if entry.project_folder().is_some_and(is_anothers) || self.elsewhere.contains(&entry.name) {
            return Some(Rule::Elsewhere);
        }
        let (name, _) = (self.profiles()).find(|(_, profile)| !entry.is_left_by(profile))?;
        Some(Rule::Profile(name.as_str().into()))
    }

    pub fn access(&self, entry: &Entry, tool: &Tool, reach: Reach) -> Access {
        match self.hides_server(entry) {
            Some(rule) => Access::Hidden(rule),
            None => self.narrow(
                Access::for_everyone(&self.settings, entry, tool),
                entry,
                tool,
                reach,
            ),
        }
    }

    /// The rest of [`access`](Self::access), for a visible server and what a snapshot has worked out once.
    pub(super) fn narrow(
        &self,
        for_everyone: Access,
        entry: &Entry,
        tool: &Tool,
        reach: Reach,
    ) -> Access {
        let by_profiles = self.profiles().map(|(name, profile)| {
            let rule = || Rule::Profile(name.as_str().into());
            if profile.disabled_tools.covers(entry, &tool.name)
                || profile.read_only && !is_read_only(entry, tool)
            {
                Access::Hidden(rule())
            } else if profile.confirm_tools.covers(entry, &tool.name) {
                Access::AskFirst(rule())
            } else {
                Access::Allowed
            }
        });
        let by_reach = match reach {
            Reach::ByName => Access::Allowed,
            _ if tool.marks.is_app_only => Access::Hidden(Rule::Mark),
            Reach::ReadOnly if !is_read_only(entry, tool) => Access::Hidden(Rule::NotReadOnly),
            _ if tool.marks.needs_user => Access::AskFirst(Rule::Mark),
            _ => Access::Allowed,
        };
        let by_projects = if self.projects_cover(|it| &it.disabled_tools, entry, tool) {
            Access::Hidden(Rule::Key(PROJECT_FILE))
        } else if self.projects_cover(|it| &it.confirm_tools, entry, tool) {
            Access::AskFirst(Rule::Key(PROJECT_FILE))
        } else {
            Access::Allowed
        };
        (by_profiles.chain([by_projects, by_reach])).fold(for_everyone, Access::or_stricter)
    }

    /// Whether it may hide tools that others see.
    pub(super) fn narrows(&self) -> bool {
        let hides = |project: &Settings| !project.disabled_tools.is_empty();
        self.profiles().next().is_some() || self.projects_in_force().any(hides)
    }

    pub fn projects(&self) -> &[Arc<Project>] {
        &self.projects
    }

    pub fn projects_in_force(&self) -> impl Iterator<Item = &Settings> {
        self.projects.iter().filter_map(|it| it.in_force())
    }

    /// Each list decides by itself, so a project's exception lifts nothing of the user's.
    pub(super) fn projects_cover(
        &self,
        list: fn(&Settings) -> &ToolPatterns,
        entry: &Entry,
        tool: &Tool,
    ) -> bool {
        self.projects_in_force()
            .any(|it| list(it).covers_beside(entry, &tool.name))
    }

    fn profiles(&self) -> impl Iterator<Item = (&String, &Profile)> {
        let positions = self.profiles.iter().flatten();
        positions.filter_map(|position| self.settings.profiles().get_index(*position))
    }
}

#[cfg(test)]
mod tests;
