//! Matching a host's folders against `workspaces`, without touching the disk.

use std::collections::HashMap;
use std::path::PathBuf;

use crate::Environment;

/// For each folder as it is written: its expanded path, and its real one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct RealFolders(HashMap<String, [PathBuf; 2]>);

impl RealFolders {
    /// Blocks on the disk.
    pub fn of<'a>(
        written: impl IntoIterator<Item = &'a String>,
        environment: &Environment,
    ) -> Self {
        let look_up = |written: &String| {
            let expanded = environment.expand_path(written);
            // A folder may be made later, under a link that is already there.
            let real = expanded.ancestors().find_map(|existing| {
                let rest = expanded.strip_prefix(existing).ok()?;
                Some(dunce::canonicalize(existing).ok()?.join(rest))
            });
            let real = real.unwrap_or_else(|| expanded.clone());
            (written.clone(), [expanded, real])
        };
        Self(written.into_iter().map(look_up).collect())
    }

    /// Whether `workspaces` is empty, or holds one of the folders.
    pub fn admit(
        &self,
        workspaces: &[String],
        folders: &[PathBuf],
        environment: &Environment,
    ) -> bool {
        let holds_one = |path: &PathBuf| folders.iter().any(|folder| folder.starts_with(path));
        let mut written = workspaces.iter().filter(|it| !it.trim().is_empty());
        workspaces.is_empty()
            || written.any(|written| match self.0.get(written) {
                Some(paths) => paths.iter().any(holds_one),
                None => holds_one(&environment.expand_path(written)),
            })
    }
}
