//! What the later keys of an entry add to its launch.

use std::collections::BTreeSet;
use std::path::Path;

use super::command_line::{CommandLine, is_variable_name, names_passed_on};
use super::variables::{Expander, Variable};
use crate::{Entry, Environment, Keyring, Launch, ResolveError, Transport};

impl Entry {
    /// Expands the entry and finds its program. Blocks on the keyring and the disk.
    ///
    /// Whoever starts the process must also enforce [`Self::confinement`].
    pub fn resolve(
        &self,
        environment: &Environment,
        workspace: Option<&Path>,
        keyring: &Keyring,
    ) -> Result<Launch, ResolveError> {
        let workspace = self.project_folder().or(workspace);
        let mut expander = Expander::new(environment, workspace, Some(keyring));
        expander.start_folder = workspace.filter(|_| self.in_workspace());
        self.expand_with(expander)
    }

    /// The variables whose values should be the host's: those that it names with `${env:…}` or
    /// `-e NAME`, and `PATH` if it starts in the workspace.
    pub fn variable_names(&self) -> BTreeSet<String> {
        let named = self.variables().filter_map(|variable| match variable {
            Variable::Env { name, .. } => Some(name.to_owned()),
            _ => None,
        });
        let mut names: BTreeSet<_> = named.collect();
        if let Transport::Stdio { command, args, .. } = &self.transport {
            let mut words = CommandLine::split(command).map_or_else(Vec::new, |line| line.args);
            words.extend_from_slice(args);
            names.extend(
                names_passed_on(&words)
                    .filter(|name| is_variable_name(name))
                    .cloned(),
            );
        }
        names.extend(self.in_workspace().then(|| "PATH".to_owned()));
        names
    }

    /// What would stop the server from starting, as far as that shows without an open folder.
    pub(crate) fn diagnose(
        &self,
        environment: &Environment,
        keyring: &Keyring,
    ) -> Option<ResolveError> {
        let stand_in = self.runs_per_workspace().then(|| environment.home());
        let error = self.resolve(environment, stand_in, keyring).err()?;
        let may_be_in_workspace = match &error {
            ResolveError::MissingProgram { program } => program.contains(['/', '\\']),
            ResolveError::MissingFolder { .. } | ResolveError::EnvFile { .. } => true,
            _ => false,
        };
        (stand_in.is_none() || !may_be_in_workspace).then_some(error)
    }
}
