//! `.mcp-router.json`: the servers and rules that a project commits, which wait for the user's leave.

mod allowances;
mod review;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use allowances::Allowances;
pub use review::{ProjectReview, ReviewedServer};

use crate::jsonc::SyntaxError;
use crate::model::parse::parse_project;
use crate::{Environment, Problem, Settings, Severity, read_text};
use allowances::Allowance;

pub const PROJECT_FILE: &str = ".mcp-router.json";
/// A user has to be able to read it through.
const MAX_BYTES: usize = 1 << 20;
const KEYS: [&str; 7] = [
    "backends",
    "mcpServers",
    "alwaysInclude",
    "disabledTools",
    "confirmTools",
    "intents",
    "$schema",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum ProjectState {
    Allowed,
    /// The user has not yet decided.
    Waiting,
    /// It was allowed with other contents, and waits again.
    Changed,
    Denied,
    Broken,
}

/// A project's file at one moment, with what the user has said of it.
#[derive(Clone, PartialEq)]
#[non_exhaustive]
pub struct Project {
    folder: PathBuf,
    text: String,
    allowance: Option<Allowance>,
    /// `None` if the file is broken.
    settings: Option<Settings>,
    problems: Vec<Problem>,
}

impl Project {
    /// `None` if the folder has no such file. `folder` must be a real path. Blocks on the disk.
    pub fn read(
        folder: &Path,
        user: &Settings,
        allowances: &Allowances,
        environment: &Environment,
    ) -> Option<Self> {
        let text = read_file(folder)?;
        let parsed = text.clone().and_then(|text| parse_project(&text, &KEYS));
        let (settings, mut problems) = match parsed {
            Ok(loaded) => {
                let settings = loaded.settings.into_project(folder, user);
                (
                    Some(settings.with_real_folders(environment)),
                    loaded.problems,
                )
            }
            Err(problem) => (None, vec![problem]),
        };
        problems.sort_by_key(|problem| problem.severity != Severity::Error);
        Some(Self {
            folder: folder.to_owned(),
            text: text.unwrap_or_default(),
            allowance: allowances.of(folder).cloned(),
            settings,
            problems,
        })
    }

    /// Whether [`read`](Self::read) would find a file. Blocks on the disk.
    pub fn exists_in(folder: &Path) -> bool {
        // Reading a pipe of that name would never end.
        folder.join(PROJECT_FILE).is_file()
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn state(&self) -> ProjectState {
        match (&self.allowance, &self.settings) {
            (Some(Allowance::Denied), _) => ProjectState::Denied,
            (_, None) => ProjectState::Broken,
            (None, _) => ProjectState::Waiting,
            (Some(Allowance::Allowed(text)), _) if *text == self.text => ProjectState::Allowed,
            (Some(Allowance::Allowed(_)), _) => ProjectState::Changed,
        }
    }

    /// Its servers and rules, only while it is allowed.
    pub fn in_force(&self) -> Option<&Settings> {
        (self.settings.as_ref()).filter(|_| self.state() == ProjectState::Allowed)
    }

    /// Also while it is denied.
    pub fn is_broken(&self) -> bool {
        self.settings.is_none()
    }

    /// Errors first.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }
}

fn read_file(folder: &Path) -> Option<Result<String, Problem>> {
    let read =
        Project::exists_in(folder).then(|| read_text(&folder.join(PROJECT_FILE), MAX_BYTES))?;
    let unreadable = |error| SyntaxError::at("", 0, format!("it cannot be read: {error}")).into();
    read.map_err(unreadable).transpose()
}
