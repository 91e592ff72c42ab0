//! The `${…}` references in router.json's strings.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::path::{MAIN_SEPARATOR_STR, Path};

use secrecy::{ExposeSecret, SecretString};

use super::environment::fold_case;
use crate::secrets::names_a_secret;
use crate::{Environment, Keyring, KeyringError, ResolveError};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Variable<'a> {
    Keyring(&'a str),
    Env {
        name: &'a str,
        default: Option<&'a str>,
        /// Written `${env:NAME?}`: it may be unset.
        optional: bool,
    },
    UserHome,
    WorkspaceFolder,
    WorkspaceFolderBasename,
    PathSeparator,
}

impl<'a> Variable<'a> {
    fn parse(inside: &'a str) -> Option<Self> {
        Some(match inside.split_once(':') {
            Some(("keyring", name)) => Self::Keyring(name.trim()),
            Some(("env", rest)) => match rest.split_once(":-") {
                Some((name, default)) => Self::Env {
                    name,
                    default: Some(default),
                    optional: false,
                },
                None => Self::Env {
                    name: rest.trim().trim_end_matches('?').trim_end(),
                    default: None,
                    optional: rest.trim().ends_with('?'),
                },
            },
            _ => match inside {
                "userHome" => Self::UserHome,
                "workspaceFolder" => Self::WorkspaceFolder,
                "workspaceFolderBasename" => Self::WorkspaceFolderBasename,
                "pathSeparator" | "/" => Self::PathSeparator,
                _ => return None,
            },
        })
    }

    pub fn names_workspace(self) -> bool {
        matches!(self, Self::WorkspaceFolder | Self::WorkspaceFolderBasename)
    }

    pub fn secret_name(self) -> Option<&'a str> {
        match self {
            Self::Keyring(name) => Some(name),
            _ => None,
        }
    }
}

/// The router's references in a text. Any other `${…}` is meant for a shell or the server.
pub(crate) fn variables_in(text: &str) -> impl Iterator<Item = (Range<usize>, Variable<'_>)> {
    let mut offset = 0;
    text.split_inclusive('}').filter_map(move |piece| {
        offset += piece.len();
        let (_, inside) = piece.strip_suffix('}')?.rsplit_once("${")?;
        Some((
            offset - inside.len() - "${}".len()..offset,
            Variable::parse(inside)?,
        ))
    })
}

/// Replaces each reference once: what a variable holds is never expanded in turn.
pub(crate) fn substitute<E>(
    text: &str,
    mut value_of: impl FnMut(Variable) -> Result<Option<String>, E>,
) -> Result<String, E> {
    let (mut result, mut copied) = (String::new(), 0);
    for (range, variable) in variables_in(text) {
        if let Some(value) = value_of(variable)? {
            result.push_str(&text[copied..range.start]);
            result.push_str(&value);
            copied = range.end;
        }
    }
    Ok(result + &text[copied..])
}

/// Expands the strings of one entry, and remembers the secrets that went into them.
pub(super) struct Expander<'a> {
    pub environment: &'a Environment,
    pub workspace: Option<&'a Path>,
    /// Where a process starts, if not at home.
    pub start_folder: Option<&'a Path>,
    keyring: Option<&'a Keyring>,
    fetched: HashMap<String, SecretString>,
    pub secrets: Vec<SecretString>,
}

impl<'a> Expander<'a> {
    /// Without a keyring, `${keyring:…}` is left as it is.
    pub fn new(
        environment: &'a Environment,
        workspace: Option<&'a Path>,
        keyring: Option<&'a Keyring>,
    ) -> Self {
        Self {
            environment,
            workspace,
            start_folder: None,
            keyring,
            fetched: HashMap::new(),
            secrets: Vec::new(),
        }
    }

    pub fn expand(&mut self, text: &str) -> Result<String, ResolveError> {
        substitute(text, |variable| self.value_of(variable))
    }

    /// Whether the text is one `${env:NAME?}` that is not set, so that its member is left out.
    pub fn leaves_out(&self, text: &str) -> bool {
        variables_in(text).any(|(range, variable)| {
            range.len() == text.trim().len()
                && matches!(variable, Variable::Env { name, optional: true, .. } if self.environment.get(name).is_none())
        })
    }

    fn value_of(&mut self, variable: Variable) -> Result<Option<String>, ResolveError> {
        let workspace = self.workspace.ok_or(ResolveError::NeedsWorkspace);
        Ok(Some(match variable {
            Variable::Keyring(name) => return self.secret(name),
            Variable::Env {
                name,
                default,
                optional,
            } => {
                self.refuse_passphrase(name)?;
                let set = self
                    .environment
                    .get(name)
                    .filter(|value| !value.is_empty() || default.is_none());
                let missing = || ResolveError::MissingVariable {
                    name: name.to_owned(),
                };
                let value = set
                    .or(default)
                    .or(optional.then_some(""))
                    .ok_or_else(missing)?;
                if names_a_secret(name) {
                    self.secrets.push(value.into());
                }
                value.to_owned()
            }
            Variable::UserHome => self.environment.home().display().to_string(),
            Variable::WorkspaceFolder => workspace?.display().to_string(),
            Variable::WorkspaceFolderBasename => workspace?
                .file_name()
                .unwrap_or_default()
                .display()
                .to_string(),
            Variable::PathSeparator => MAIN_SEPARATOR_STR.to_owned(),
        }))
    }

    /// The variables that hold the passphrase of a `secretStore`, which no server may get.
    pub fn passphrase_variables(&self) -> BTreeSet<String> {
        (self.keyring.map(Keyring::passphrase_variables)).unwrap_or_default()
    }

    fn refuse_passphrase(&self, name: &str) -> Result<(), KeyringError> {
        if !(self.passphrase_variables().iter()).any(|it| fold_case(it) == fold_case(name)) {
            return Ok(());
        }
        let reason = format!(
            "{name} holds the passphrase of \"secretStore\", which is never passed on; use another variable"
        );
        Err(KeyringError::Failed { reason })
    }

    fn secret(&mut self, name: &str) -> Result<Option<String>, ResolveError> {
        let Some(keyring) = self.keyring else {
            return Ok(None);
        };
        if !self.fetched.contains_key(name) {
            let missing = || ResolveError::MissingSecret {
                name: name.to_owned(),
            };
            let secret = keyring.get(name)?.ok_or_else(missing)?;
            self.secrets.push(secret.clone());
            self.fetched.insert(name.to_owned(), secret);
        }
        Ok(Some(self.fetched[name].expose_secret().to_owned()))
    }
}
