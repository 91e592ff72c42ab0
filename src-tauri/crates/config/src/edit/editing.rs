//! Edits that report what became of each server, so that what lies outside router.json can follow.

use std::collections::BTreeSet;

use super::server_changes::{KnownTools, ServerChanges};
use super::{Edit, EditError, EntryForm, backends, following};
use crate::jsonc::Document;
use crate::secrets::secrets_named_in;
use crate::{Backend, ConfigFile, Keyring, KeyringError, RouterModel};

/// One edit of router.json, to be run in a [`transaction`](crate::transaction).
#[non_exhaustive]
pub struct Editing<'a> {
    file: &'a ConfigFile,
    known: KnownTools,
    changes: Vec<ServerChanges>,
    /// The secrets that the edit has left without a user.
    unused: BTreeSet<String>,
    stored_a_token: bool,
}

/// An attempt at the edit, which starts over if the file changes under it.
pub(super) struct Attempt<'a> {
    pub document: &'a mut Document,
    known: KnownTools,
    changes: Vec<ServerChanges>,
    /// The user has typed a token in the place of the ones that go.
    stored_a_token: bool,
}

impl<'a> Editing<'a> {
    pub fn new(file: &'a ConfigFile, known: KnownTools) -> Self {
        Self {
            file,
            known,
            changes: Vec::new(),
            unused: BTreeSet::new(),
            stored_a_token: false,
        }
    }

    /// Makes all of the edits or none.
    pub fn edit(&mut self, edits: &[Edit]) -> Result<(), EditError> {
        self.change(|attempt| edits.iter().try_for_each(|edit| edit.apply(attempt)))
    }

    /// Adds or replaces an entry. The chosen tokens never touch the file.
    pub fn save_entry(&mut self, form: &EntryForm, keyring: &Keyring) -> Result<(), EditError> {
        let name = form.name.trim();
        self.change(|attempt| {
            backends::check(name, &form.entry)?;
            let old_name = match &form.replaces {
                Some(old) if backends::entry(attempt.document, &old.name)? != old.entry => {
                    return Err(EditError::Conflict);
                }
                old => old.as_ref().map(|old| old.name.as_str()),
            };
            if old_name != Some(name) {
                backends::check_free(attempt.document, name)?;
            }
            let text = attempt.document.text();
            let taken = keyring.take_tokens_beside(&text, name, &form.entry, &form.secrets)?;
            attempt.stored_a_token = !taken.created.is_empty();
            let renamed = old_name.map(|old| (old.to_owned(), name.to_owned()));
            attempt.change_servers(renamed.as_slice(), |document| match old_name {
                Some(old_name) => {
                    backends::rename(document, old_name, name)?;
                    backends::replace(document, name, &taken.entry)
                }
                None => backends::add(document, name, &taken.entry),
            })
        })
    }

    /// Switches the model on. A plain key goes to the keyring under a name that nothing refers to
    /// yet, so it takes effect with the address, in the one write of the file.
    pub fn save_router_model(
        &mut self,
        model: &RouterModel,
        keyring: &Keyring,
    ) -> Result<(), EditError> {
        let file = self.file;
        self.change(|attempt| {
            let in_use = secrets_named_in(&attempt.document.text());
            let document = &mut *attempt.document;
            let at = |key| ["routerModel", key];
            document.set(&at("baseUrl"), &model.base_url.as_str().into());
            document.set(&at("model"), &model.model.as_str().into());
            if model.timeout_ms != RouterModel::default_timeout_ms()
                || document.get(&at("timeoutMs")).is_some()
            {
                document.set(&at("timeoutMs"), &model.timeout_ms.into());
            }
            document.remove(&at("enabled"));
            file.parse(&document.text())?;
            let written = document.get(&at("apiKey")).and_then(|key| key.as_str());
            match model.api_key.as_deref() {
                None => document.remove(&at("apiKey")),
                Some(key) if key.contains("${") || written == Some(key) => {
                    document.set(&at("apiKey"), &key.into());
                }
                Some(key) => {
                    let (name, _) = keyring.store_anew(at("apiKey"), key, &in_use)?;
                    document.set(&at("apiKey"), &format!("${{keyring:{name}}}").into());
                    attempt.stored_a_token = true;
                }
            }
            Ok(())
        })
    }

    /// Replaces the whole text, unless the file is no longer the text that it is `based_on`.
    ///
    /// A server that starts as before under a new name counts as renamed. One that is missing keeps
    /// its rules and secrets, since it may only be cut out for a moment.
    pub fn save_text(&mut self, text: &str, based_on: &str) -> Result<(), EditError> {
        let mut document = self.file.document(text)?;
        let before = Document::parse(based_on).map(|it| backends::all(&it));
        let (mut before, after) = (before.unwrap_or_default(), backends::all(&document));
        let renamed = renames(&before, &after);
        before.retain(|old| {
            has_name(&after, &old.name) || renamed.iter().any(|(name, _)| *name == old.name)
        });
        let changes = ServerChanges::between(before, after, &renamed, &self.known);
        // Any other rule is as the user has just written it.
        if !renamed.is_empty() {
            following::follow(&mut document, &changes)?;
        }
        self.file.save_text(&document.text(), based_on)?;
        self.changes.push(changes);
        Ok(())
    }

    /// Runs an edit of the file that changes how entries are written, and no name.
    pub fn respell(
        &mut self,
        edit: impl FnOnce(&ConfigFile) -> Result<(), EditError>,
    ) -> Result<(), EditError> {
        let file = self.file;
        let servers = || file.document(&file.text()?).map(|it| backends::all(&it));
        let before = servers()?;
        edit(file)?;
        (self.changes).push(ServerChanges::between(before, servers()?, &[], &self.known));
        Ok(())
    }

    /// In the order in which they were made.
    pub fn changes(&self) -> impl Iterator<Item = &ServerChanges> {
        self.changes.iter().filter(|changes| !changes.is_empty())
    }

    /// Removes the secrets that were stored for what the edit has removed or replaced.
    pub fn remove_unused_secrets(&self, keyring: &Keyring) -> Result<(), KeyringError> {
        let stored = keyring.list().into_iter();
        let unused = stored.filter(|name| self.unused.contains(name));
        for name in unused.filter(|name| keyring.may_remove(name, self.stored_a_token)) {
            match keyring.remove(&name) {
                // As over SSH. The secret stays in the list, marked as unused.
                Ok(_) | Err(KeyringError::Absent { .. }) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    fn change(
        &mut self,
        mut change: impl FnMut(&mut Attempt) -> Result<(), EditError>,
    ) -> Result<(), EditError> {
        let mut outcome = Default::default();
        self.file.change(|document| {
            let mut unused = secrets_named_in(&document.text());
            let mut attempt = Attempt {
                document,
                known: self.known.clone(),
                changes: Vec::new(),
                stored_a_token: false,
            };
            change(&mut attempt)?;
            let used = secrets_named_in(&attempt.document.text());
            unused.retain(|name| !used.contains(name));
            outcome = (attempt.changes, unused, attempt.stored_a_token);
            Ok(())
        })?;
        self.changes.extend(outcome.0);
        self.unused.extend(outcome.1);
        self.stored_a_token |= outcome.2;
        Ok(())
    }
}

impl Attempt<'_> {
    /// Runs a change of entries, and has the rules follow. Even an added server can move another's prefix.
    pub fn change_servers(
        &mut self,
        renamed: &[(String, String)],
        change: impl FnOnce(&mut Document) -> Result<(), EditError>,
    ) -> Result<(), EditError> {
        let (before, entries) = (backends::all(self.document), backends::valid(self.document));
        change(self.document)?;
        following::keep_rules_of_renamed_tools(self.document, &entries)?;
        let after = backends::all(self.document);
        let changes = ServerChanges::between(before, after, renamed, &self.known);
        following::follow(self.document, &changes)?;
        for (old, new) in renamed {
            if let Some(tools) = self.known.remove(old) {
                self.known.insert(new.clone(), tools);
            }
        }
        self.changes.push(changes);
        Ok(())
    }
}

fn has_name(servers: &[Backend], name: &str) -> bool {
    servers.iter().any(|server| server.name == name)
}

/// Pairs each server that left its name with the new name that starts as it did, where only they start so.
fn renames(before: &[Backend], after: &[Backend]) -> Vec<(String, String)> {
    let is_same =
        |one: &Backend, other: &Backend| one.name == other.name && one.transport == other.transport;
    let left: Vec<_> = (before
        .iter()
        .filter(|old| !after.iter().any(|new| is_same(old, new))))
    .collect();
    let came: Vec<_> = (after.iter().filter(|new| !has_name(before, &new.name))).collect();
    let only_like = |like: &Backend, servers: &[&Backend]| {
        let mut alike = servers.iter().filter(|it| it.transport == like.transport);
        let first = alike.next().filter(|_| alike.next().is_none());
        first.map(|server| server.name.clone())
    };
    (left
        .iter()
        .filter_map(|old| only_like(old, &left).zip(only_like(old, &came))))
    .collect()
}
