//! Saving entries with their tokens in the keyring, and moving those that are already in the file.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::{EditError, Editing, KnownTools, backends};
use crate::foreign::respelt;
use crate::{ConfigError, ConfigFile, Keyring, Token, find_tokens, transaction};

/// The settings that have an `apiKey`, or another value that may be a token.
const ENDPOINTS: [&str; 3] = ["encoder", "routerModel", "telemetry.otlp.headers"];

/// A server's form, as the user saves it.
#[derive(Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct EntryForm {
    pub name: String,
    pub entry: Value,
    /// The ids of the tokens that go to the keyring.
    pub secrets: Vec<String>,
    /// What the form was opened on; none for a new server.
    pub replaces: Option<LoadedEntry>,
}

#[derive(Clone, Deserialize, TS)]
pub struct LoadedEntry {
    pub name: String,
    pub entry: Value,
}

/// A token that stands in router.json in plain text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct PlainToken {
    /// None for the encoder, the router model and the collector.
    pub backend: Option<String>,
    pub token: Token,
}

impl ConfigFile {
    /// Adds or replaces an entry. The chosen tokens never touch the file, and those that they
    /// replace leave the keyring.
    pub fn save_entry(&self, form: &EntryForm, keyring: &Keyring) -> Result<(), EditError> {
        transaction(|| {
            let mut editing = Editing::new(self, KnownTools::new());
            editing.save_entry(form, keyring)?;
            Ok(editing.remove_unused_secrets(keyring)?)
        })
    }

    /// What looks like a token anywhere in the file.
    pub fn plain_tokens(&self) -> Result<Vec<PlainToken>, ConfigError> {
        let document = self.document(&self.text()?)?;
        let mut found = Vec::new();
        let mut search = |backend: Option<&String>, entry: &Value| {
            let tokens = find_tokens(entry)
                .into_iter()
                .filter(|token| token.likely && !token.placeholder);
            found.extend(tokens.map(|token| PlainToken {
                backend: backend.cloned(),
                token,
            }));
        };
        for entry in backends::located(&document) {
            // `{env:API_KEY}` is no token, and has a warning of its own.
            search(Some(&entry.name.to_owned()), &respelt(entry.entry));
        }
        for key in ENDPOINTS {
            search(None, &endpoint(&document, key));
        }
        Ok(found)
    }

    /// Puts references in the place of tokens, which are given by their [`Token::id`].
    pub fn move_to_keyring(
        &self,
        backend: Option<&str>,
        ids: &[String],
        keyring: &Keyring,
    ) -> Result<(), EditError> {
        self.change(|document| {
            let text = document.text();
            if let Some(name) = backend {
                let place = backends::Place::of(document, name)?;
                let entry = document.get(&place.path()).cloned().unwrap_or_default();
                document.set(
                    &place.path(),
                    &keyring.take_tokens_beside(&text, name, &entry, ids)?.entry,
                );
                return Ok(());
            }
            for key in ENDPOINTS {
                let own: Vec<_> = ids
                    .iter()
                    .filter(|id| id.starts_with(key))
                    .cloned()
                    .collect();
                if !own.is_empty() {
                    let (path, setting) = (Vec::from_iter(key.split('.')), endpoint(document, key));
                    let moved = keyring.take_tokens_beside(&text, path[0], &setting, &own)?;
                    document.set(&path, &moved.entry[key]);
                }
            }
            Ok(())
        })
    }
}

/// The setting under its own key, so that the ids of its tokens say which one it is.
fn endpoint(document: &crate::jsonc::Document, key: &str) -> Value {
    serde_json::json!({ key: document.get(&Vec::from_iter(key.split('.'))) })
}
