//! A server that comes from a project's file, and how it is kept apart from the user's own.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::digest;
use crate::{Backend, Entry, Profile, Settings, Transport, tool_prefix};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct InProject {
    folder: PathBuf,
    /// Under the name in the file: with the prefix that it asked for, and with the one that it got.
    pub spellings: [Backend; 2],
}

impl Entry {
    /// The real folder of the project whose file it comes from.
    pub fn project_folder(&self) -> Option<&Path> {
        self.project.as_ref().map(|project| &*project.folder)
    }

    /// Its name in its file. A project's server has another in the engine, which no other server has.
    pub fn written_name(&self) -> &str {
        (self.project.as_ref()).map_or(&self.name, |project| &project.spellings[0].name)
    }

    /// Whether a profile's `backends` leaves it. A project's server gains nothing by a namesake.
    pub fn is_left_by(&self, profile: &Profile) -> bool {
        let has_moved = |it: &Arc<InProject>| it.spellings[0].prefix != it.spellings[1].prefix;
        profile.allows_backend(self.written_name())
            && (!self.project.as_ref().is_some_and(has_moved) || profile.allows_backend(&self.name))
    }

    /// Whether a tool of each could get the same name.
    pub fn shares_names_with(&self, other: &Self) -> bool {
        let both = self.prefix.as_deref().zip(other.prefix.as_deref());
        both.is_some_and(|(own, other)| overlap(own, other))
    }
}

impl Settings {
    /// Gives a project's servers names of their own, to which their sign-ins and caches belong, and
    /// prefixes under which no approval for one of the `user`'s servers reaches them.
    pub(crate) fn into_project(self, folder: &Path, user: &Settings) -> Self {
        let label = tool_prefix(&folder.file_name().unwrap_or_default().to_string_lossy());
        let label = format!("{label:.20}-{}", digest(&folder.to_string_lossy(), 6));
        let mut taken: Vec<_> = user.backends.iter().flat_map(Backend::spellings).collect();
        let mut entries = self.entries().to_vec();
        for entry in &mut entries {
            // Bare names could be any other server's.
            let mut prefix = (entry.prefix.clone()).unwrap_or_else(|| tool_prefix(&entry.name));
            entry.backend.prefix = Some(prefix.clone());
            let as_written = entry.backend.clone();
            let (asked_for, mut has_namesake) = (prefix.clone(), user.entry(&entry.name).is_some());
            for number in 1.. {
                if !std::mem::take(&mut has_namesake)
                    && !taken.iter().any(|it| overlap(it, &prefix))
                {
                    break;
                }
                prefix = match number {
                    1 => format!("project_{asked_for}"),
                    _ => format!("project{number}_{asked_for}"),
                };
            }
            taken.push(prefix.clone());
            entry.later.confirm_writes |=
                user.entry(&entry.name).is_some_and(Entry::confirm_writes);
            entry.backend.prefix = Some(prefix);
            let (folder, spellings) = (folder.to_owned(), [as_written, entry.backend.clone()]);
            entry.project = Some(Arc::new(InProject { folder, spellings }));
            entry.backend.name = format!("{}@{label}", entry.name);
            entry.later.in_workspace = matches!(entry.transport, Transport::Stdio { .. });
        }
        entries.retain(|entry| user.entry(&entry.name).is_none());
        Self::new(self.config().clone(), Default::default(), entries)
    }
}

fn overlap(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(|prefix| format!("{prefix}__"));
    one.starts_with(&other) || other.starts_with(&one)
}
