//! A server that is about to be added, with the values that are known to be secrets kept apart.

use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;

use super::{EditError, EntryForm};
use crate::jsonc::for_each_string;
use crate::secrets::secrets_named_in;
use crate::{Entry, EntryError, Keyring, KeyringError, Redactor, find_tokens};

#[derive(Debug)]
#[non_exhaustive]
pub struct NewEntry {
    pub name: String,
    /// With what [`hold_secret`](Self::hold_secret) gave in the places of the secrets.
    pub entry: Value,
    /// Each with the label that its name in the keyring is made from.
    secrets: Vec<(String, SecretString)>,
}

impl NewEntry {
    pub fn new(name: &str) -> Self {
        Self {
            name: name.trim().to_owned(),
            entry: Value::Null,
            secrets: Vec::new(),
        }
    }

    /// Gives the text that stands for the secret in the entry.
    pub fn hold_secret(&mut self, label: &str, value: SecretString) -> String {
        self.secrets.push((label.to_owned(), value));
        marker(self.secrets.len() - 1)
    }

    /// With its secrets in place, for a test that stores nothing. The redactor learns them, since a
    /// failing server may repeat one that looks like no token.
    pub fn for_test(&self, redactor: &Redactor) -> Result<Entry, EntryError> {
        let values: Vec<_> = self
            .secrets
            .iter()
            .map(|(_, it)| it.expose_secret())
            .collect();
        values.iter().for_each(|value| redactor.add(value));
        Entry::from_json(&self.name, &self.with(&values))
    }

    /// Stores the secrets beside those of the router.json with this text, so it belongs in the
    /// transaction that saves the form. What only looks like a token follows if the store can take it.
    pub fn store(&self, config_text: &str, keyring: &Keyring) -> Result<EntryForm, EditError> {
        let (in_use, mut references) = (secrets_named_in(config_text), Vec::new());
        for (label, value) in &self.secrets {
            let (name, _) =
                keyring.store_anew([&self.name, label], value.expose_secret(), &in_use)?;
            references.push(format!("${{keyring:{name}}}"));
        }
        let entry = self.with(&references);
        let mut tokens = find_tokens(&entry);
        tokens.retain(|token| token.likely && !token.placeholder);
        let has_no_store = || {
            keyring.check_writable().is_err()
                || matches!(
                    keyring.get_reserved("probe"),
                    Err(KeyringError::Absent { .. })
                )
        };
        if !tokens.is_empty() && has_no_store() {
            tokens.clear();
        }
        Ok(EntryForm {
            name: self.name.clone(),
            entry,
            secrets: tokens.into_iter().map(|token| token.id).collect(),
            replaces: None,
        })
    }

    fn with(&self, values: &[impl AsRef<str>]) -> Value {
        let mut entry = self.entry.clone();
        for_each_string(&mut entry, &mut |text| {
            for (index, value) in values.iter().enumerate() {
                *text = text.replace(&marker(index), value.as_ref());
            }
        });
        entry
    }
}

fn marker(index: usize) -> String {
    format!("${{held:{index}}}")
}
