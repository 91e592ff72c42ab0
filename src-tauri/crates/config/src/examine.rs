//! Everything that can be said about router.json without starting a server.

use crate::jsonc::Tree;
use crate::model::sections::entries;
use crate::{
    ConfigError, ConfigFile, EncoderChoice, Environment, Keyring, KeyringError, Loaded,
    LoadedSettings, PlainToken, Problem, ResolveError, Severity,
};

impl ConfigFile {
    /// Like [`Self::examine_settings`], but refuses what [`parse`](crate::parse) refuses.
    pub fn examine(
        &self,
        environment: &Environment,
        keyring: &Keyring,
    ) -> Result<Loaded, ConfigError> {
        let Loaded { config, .. } =
            self.parse_config(&self.text()?, "ConfigFile::examine_settings")?;
        let problems = self.examine_settings(environment, keyring)?.problems;
        Ok(Loaded { config, problems })
    }

    /// Loads the file, and adds to its problems the programs, variables and secrets that are
    /// missing, and the tokens that stand in it in plain text. Blocks on the keyring.
    pub fn examine_settings(
        &self,
        environment: &Environment,
        keyring: &Keyring,
    ) -> Result<LoadedSettings, ConfigError> {
        let text = self.text()?;
        let mut loaded = self.parse(&text)?;
        let Ok(tree) = Tree::parse(&text) else {
            return Ok(loaded);
        };
        let root = tree.to_object();
        let entries = entries(&root);
        let mut report = |severity, backend: Option<&str>, key: &str, message| {
            let entry = entries.iter().find(|entry| Some(entry.name) == backend);
            let steps = entry
                .into_iter()
                .flat_map(|entry| [entry.section, &entry.step])
                .chain(key.split('.'));
            let (line, column) = tree.position(&steps.map(str::to_owned).collect::<Vec<_>>());
            loaded.problems.push(Problem {
                severity,
                backend: backend.map(str::to_owned),
                line,
                column,
                message,
            });
        };

        let config = &loaded.settings;
        // Each question to a keyring that does not answer takes the whole time-out.
        let mut locked = None;
        for backend in config.entries().iter().filter(|backend| backend.enabled) {
            if let Some(error) = backend.diagnose_sandbox(environment, keyring) {
                let name = Some(&*backend.name);
                report(Severity::Error, name, "sandbox", error.to_string());
            }
            let known = locked
                .clone()
                .filter(|_| !backend.secret_names().is_empty());
            let Some(error) = known.or_else(|| backend.diagnose(environment, keyring)) else {
                continue;
            };
            report(Severity::Error, Some(&backend.name), "", error.to_string());
            if error == ResolveError::Keyring(KeyringError::Locked) {
                locked = Some(error);
            }
        }
        if let EncoderChoice::Folder { folder } = &config.encoder
            && !environment.expand_path(folder).is_dir()
        {
            let message = format!("the encoder's folder, {folder}, does not exist");
            report(Severity::Error, None, "encoder.folder", message);
        }
        for (name, profile) in config.profiles() {
            let folders = profile.workspaces.iter();
            for folder in folders.filter(|it| !environment.expand_path(it).is_dir()) {
                let message =
                    format!("the profile {name:?} is for a folder that does not exist, {folder}");
                report(Severity::Warning, None, "profiles", message);
            }
        }
        for (place, key) in config.api_keys() {
            if let Err(error) = environment.expand(key, keyring) {
                report(
                    Severity::Error,
                    None,
                    place,
                    format!("\"{place}\": {error}"),
                );
            }
        }
        for PlainToken { backend, token } in self.plain_tokens()? {
            let message = format!(
                "{} seems to be a token in plain text; store it with `mcp-router secret set NAME`, and write ${{keyring:NAME}}",
                token.id
            );
            report(Severity::Warning, backend.as_deref(), &token.id, message);
        }
        loaded
            .problems
            .sort_by_key(|problem| (problem.line, problem.column));
        Ok(loaded)
    }
}
