//! Moving an entry's tokens into the keyring, and reading them back.

use std::collections::BTreeSet;

use secrecy::ExposeSecret;
use serde_json::Value;

use super::made;
use super::tokens::{find_tokens, rewrite};
use crate::launch::{substitute, variables_in};
use crate::transaction::transaction;
use crate::{Allowances, EditError, EntryError, Keyring, KeyringError, ResolveError, tool_prefix};

/// An entry whose chosen tokens are now references.
pub struct TakenTokens {
    pub entry: Value,
    /// The secrets that were not in the keyring before.
    pub created: Vec<String>,
}

impl Keyring {
    /// Stores the tokens with these ids, each under a name made from `owner` and its label.
    /// A secret that holds another value is never overwritten.
    pub fn take_tokens(
        &self,
        owner: &str,
        entry: &Value,
        ids: &[String],
    ) -> Result<TakenTokens, EditError> {
        self.take_tokens_beside("", owner, entry, ids)
    }

    /// The same for the router.json with this text. A name that it refers to is not given out even
    /// while the keyring lacks it, or the token would go to whatever server has that reference.
    pub fn take_tokens_beside(
        &self,
        config_text: &str,
        owner: &str,
        entry: &Value,
        ids: &[String],
    ) -> Result<TakenTokens, EditError> {
        let known = find_tokens(entry);
        let is_unknown = |id: &&String| !known.iter().any(|token| token.id == **id);
        if let Some(id) = ids.iter().find(is_unknown) {
            let message = format!("the entry has no plain value at {id}");
            return Err(EntryError::new(&[], message).into());
        }
        let (in_use, mut created) = (secrets_named_in(config_text), Vec::new());
        let entry = transaction(|| {
            rewrite(entry, |site| -> Result<_, EditError> {
                if !ids.contains(&site.token.id) {
                    return Ok(None);
                }
                let label = site.token.label.trim_start_matches('-');
                let (name, is_new) = self.store_anew([owner, label], &site.value, &in_use)?;
                created.extend(is_new.then(|| name.clone()));
                Ok(Some(format!("${{keyring:{name}}}")))
            })
        })?;
        Ok(TakenTokens { entry, created })
    }

    /// Gives the name under which the value is stored, and whether it had to be.
    pub(crate) fn store_anew(
        &self,
        [owner, label]: [&str; 2],
        value: &str,
        in_use: &BTreeSet<String>,
    ) -> Result<(String, bool), KeyringError> {
        self.check_writable()?;
        let stem = format!("{:.40}.{:.50}", tool_prefix(owner), tool_prefix(label));
        let (mut name, mut number) = (stem.clone(), 1);
        loop {
            match self.get(&name)? {
                Some(stored) if stored.expose_secret() == value => return Ok((name, false)),
                None if !in_use.contains(&name) => break,
                _ => number += 1,
            }
            name = format!("{stem}-{number}");
        }
        self.set(&name, &value.into())?;
        made::mark(&self.paths, &name, true).ok();
        Ok((name, true))
    }

    /// Whether a secret that router.json no longer names is nobody else's.
    ///
    /// One that the user named may serve another router.json, so it goes only if it `was_replaced`.
    pub(crate) fn may_remove(&self, name: &str, was_replaced: bool) -> bool {
        let allowances = Allowances::read(&self.paths);
        (was_replaced || made::contains(&self.paths, name))
            && !(allowances.allowed_texts()).any(|text| secrets_named_in(text).contains(name))
    }

    /// The text with its `${keyring:…}` references filled in, and other variables as they were.
    pub fn reveal(&self, text: &str) -> Result<String, ResolveError> {
        substitute(text, |variable| {
            let Some(name) = variable.secret_name() else {
                return Ok(None);
            };
            let secret = self.get(name)?.ok_or_else(|| ResolveError::MissingSecret {
                name: name.to_owned(),
            })?;
            Ok(Some(secret.expose_secret().to_owned()))
        })
    }
}

/// Also those in comments and in entries that are not valid, which the user may bring back.
pub(crate) fn secrets_named_in(config_text: &str) -> BTreeSet<String> {
    let names = variables_in(config_text).filter_map(|(_, variable)| variable.secret_name());
    names.map(str::to_owned).collect()
}
