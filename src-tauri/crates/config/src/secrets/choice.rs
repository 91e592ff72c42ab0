//! Which store is in use: the one that router.json names, and never another in its place.

use std::collections::BTreeSet;
use std::sync::Arc;

use parking_lot::Mutex;

use super::age_file::AgeFile;
use super::command::SecretCommand;
use super::fault::failed;
use super::place::Place;
use crate::jsonc::Tree;
use crate::model::secret_store::KEY;
use crate::{ConfigFile, Environment, KeyringError, SecretStore};

pub(super) struct Choice {
    pub file: ConfigFile,
    environment: Environment,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// An engine has said which is in force, so the file is not read.
    is_told: bool,
    store: Option<SecretStore>,
    place: Place,
    /// Those of earlier stores too, since the process still has them.
    passphrase_variables: BTreeSet<String>,
}

impl Choice {
    pub fn new(file: ConfigFile, environment: Environment) -> Self {
        Self {
            file,
            environment,
            state: Mutex::default(),
        }
    }

    pub fn tell(&self, store: Option<&SecretStore>) {
        let mut state = self.state.lock();
        state.is_told = true;
        state.change_to(store, &self.environment);
    }

    pub fn place(&self) -> Result<Place, KeyringError> {
        let mut state = self.state.lock();
        if !state.is_told {
            let store = self.named_in_file().map_err(|cause| {
                let file = self.file.path().display();
                failed(format!(
                    "secrets cannot be used until {file} is mended, since it says where they are kept: {cause}"
                ))
            })?;
            state.change_to(store.as_ref(), &self.environment);
        }
        Ok(state.place.clone())
    }

    pub fn passphrase_variables(&self) -> BTreeSet<String> {
        self.place().ok();
        self.state.lock().passphrase_variables.clone()
    }

    /// A mistake elsewhere in the file does not keep the user from their secrets.
    fn named_in_file(&self) -> Result<Option<SecretStore>, String> {
        let text = self.file.text().map_err(|error| error.to_string())?;
        match Tree::parse(&text) {
            Ok(tree) => SecretStore::named_in(&tree.to_object()).map_err(|error| error.message),
            Err(error) if text.contains(KEY) => Err(error.to_string()),
            Err(_) => Ok(None),
        }
    }
}

impl State {
    fn change_to(&mut self, store: Option<&SecretStore>, environment: &Environment) {
        if self.store.as_ref() == store {
            return;
        }
        self.store = store.cloned();
        self.place = match store {
            Some(SecretStore {
                file: Some(file),
                passphrase_env: Some(variable),
                ..
            }) => {
                self.passphrase_variables.insert(variable.clone());
                Place::File(Arc::new(AgeFile::new(file, variable, environment)))
            }
            Some(SecretStore {
                command: Some(words),
                ..
            }) => {
                let environment = environment.without(&self.passphrase_variables);
                Place::Command(Arc::new(SecretCommand::new(words, environment)))
            }
            _ => Place::Platform,
        };
    }
}
