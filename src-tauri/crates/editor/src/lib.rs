//! Edits of the user's setup, for the window, the tray and the command line alike.
//!
//! Each is one transaction over router.json, the keyring, hosts' files and the router's own records,
//! and can be undone while the editor lives. Everything here blocks.

mod history;
mod label;
mod numbers;
mod profiles;
mod servers;

use mcp_router_config::{
    Change, ConfigError, ConfigFile, EditError, EntryError, Environment, Feature, Keyring, Paths,
    UndoError,
};
use mcp_router_engine::Engine;
use mcp_router_hosts::{HostError, Hosts, router_binary};
use parking_lot::Mutex;
use secrecy::SecretString;

use history::History;
pub use history::UndoStep;
pub use label::Label;
pub use numbers::for_form;

#[non_exhaustive]
pub struct Editor {
    paths: Paths,
    environment: Environment,
    keyring: Keyring,
    file: ConfigFile,
    /// Knows the tools, and what router.json said before it was deleted.
    engine: Option<Engine>,
    /// Held during an edit, so that the history has the order in which things happened.
    turn: Mutex<()>,
    history: Mutex<History>,
}

impl Editor {
    /// `engine` is the one that runs in this process, if any does.
    pub fn new(
        paths: &Paths,
        environment: &Environment,
        keyring: &Keyring,
        engine: Option<Engine>,
    ) -> Self {
        Self {
            paths: paths.clone(),
            environment: environment.clone(),
            keyring: keyring.clone(),
            file: ConfigFile::new(&paths.config_file),
            engine,
            turn: Mutex::default(),
            history: Mutex::default(),
        }
    }

    /// Runs `work` as one edit. It is refused while router.json is gone, since it would write a
    /// new file that has nothing else.
    pub fn run<T, E: Into<HostError>>(
        &self,
        label: Label,
        work: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, HostError> {
        if self.is_file_gone() {
            let path = self.file.path().to_owned();
            return Err(ConfigError::Missing { path }.into());
        }
        self.record(label, work).map_err(|error| match error {
            // The line that it names was never written.
            HostError::Config(EditError::Config(ConfigError::Invalid { problem, .. }))
                if self.file.load_settings_or_default().is_ok() =>
            {
                let (at, message) = (Vec::new(), problem.message);
                EditError::from(EntryError { at, message }).into()
            }
            other => other,
        })
    }

    pub fn switch_feature(&self, feature: Feature, on: bool) -> Result<(), HostError> {
        let switch = || self.file.switch_feature(feature, on);
        self.run(Label::of_feature(feature, on), switch)
    }

    pub fn set_secret(&self, name: &str, value: &SecretString) -> Result<(), HostError> {
        let label = match self.keyring.stamps().contains_key(name) {
            true => Label::announced(format!("Replaced the secret {name}")),
            false => Label::quiet(format!("Stored the secret {name}")),
        };
        let set = || self.keyring.set(name, value).map_err(EditError::from);
        self.record(label, set)
    }

    pub fn remove_secret(&self, name: &str) -> Result<(), HostError> {
        let remove = || self.keyring.remove(name).map_err(EditError::from);
        let label = Label::announced(format!("Removed the secret {name}"));
        self.record(label, remove).map(drop)
    }

    /// Whether router.json has been deleted or emptied since the engine read it.
    pub fn is_file_gone(&self) -> bool {
        self.last_good_text().is_some() && matches!(self.file.filled_text(), Ok(None))
    }

    /// Writes the settings in force to a router.json that is gone. One that is back stays as it is.
    pub fn restore_file(&self) -> Result<(), HostError> {
        let _turn = self.turn.lock();
        match self.last_good_text().filter(|_| self.is_file_gone()) {
            Some(text) => Ok(self.file.save_text(&text, &self.file.text()?)?),
            None => Ok(()),
        }
    }

    /// The edit that [`undo`](Self::undo) would take back.
    pub fn latest(&self) -> Option<UndoStep> {
        self.history.lock().latest()
    }

    /// Is refused unless `id` is the latest edit's.
    pub fn undo(&self, id: u32) -> Result<(), UndoError> {
        let _turn = self.turn.lock();
        let Some((step, change)) = self.history.lock().take(id) else {
            return Err(UndoError::ChangedSince("your setup".to_owned()));
        };
        let outcome = self.with_use_counts(|| change.undo());
        // After a conflict it can never succeed, and would only block the edits before it.
        if matches!(outcome, Err(UndoError::Failed(_))) {
            self.history.lock().put_back(step, change);
        }
        outcome
    }

    fn record<T, E: Into<HostError>>(
        &self,
        label: Label,
        work: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, HostError> {
        let _turn = self.turn.lock();
        let record = || Change::record(|| work().map_err(Into::<HostError>::into));
        let (value, change) = self.with_use_counts(record)?;
        self.history.lock().add(label, change);
        Ok(value)
    }

    /// An edit finds the engine's latest counts on disk, and the engine then finds the edit's.
    fn with_use_counts<T>(&self, work: impl FnOnce() -> T) -> T {
        self.engine.iter().for_each(Engine::sync_use_counts);
        let outcome = work();
        self.engine.iter().for_each(Engine::sync_use_counts);
        outcome
    }

    /// For following an edit, which writes no entry that would name the program.
    fn hosts(&self) -> Hosts {
        let binary = router_binary().unwrap_or_default();
        Hosts::new(&self.paths, &self.environment, &self.keyring, binary)
    }

    fn last_good_text(&self) -> Option<String> {
        self.engine.as_ref()?.last_good_text()
    }
}
