//! `sandbox`: the folders and the network to which a server is confined.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::decode::{nearest, one_or_many};
use crate::launch::{Variable, variables_in};
use crate::{EntryError, Transport};

const KEY: &str = "sandbox";

/// Confines the server to the system, its own runtime, and these folders.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(default)]
#[schemars(deny_unknown_fields)]
#[non_exhaustive]
pub struct Sandbox {
    /// Folders or files that it may read and change.
    #[serde(deserialize_with = "one_or_many")]
    pub write: Vec<String>,
    /// Folders or files that it may read.
    #[serde(deserialize_with = "one_or_many")]
    pub read: Vec<String>,
    /// false takes away the network, this computer's own ports included.
    pub network: bool,
}

impl Default for Sandbox {
    fn default() -> Self {
        Self {
            write: Vec::new(),
            read: Vec::new(),
            network: true,
        }
    }
}

impl Sandbox {
    pub(crate) fn variables(&self) -> impl Iterator<Item = Variable<'_>> {
        let folders = self.write.iter().chain(&self.read);
        folders.flat_map(|folder| variables_in(folder).map(|(_, variable)| variable))
    }
}

/// Whether these steps from the file's root lead to a server's `sandbox`, or into it.
pub(super) fn is_in_sandbox(at: &[String]) -> bool {
    matches!(at, [section, _, key, ..] if key == KEY && super::sections::SERVER_SECTIONS.contains(&&**section))
}

/// What is only a warning elsewhere is an error here, or the server would run with more than was meant.
pub(super) fn validate(
    sandbox: Option<&Sandbox>,
    written: &Value,
    transport: &Transport,
    warnings: &[EntryError],
) -> Result<(), EntryError> {
    let fail = |message: &str| Err(EntryError::new(&[KEY], format!("\"{KEY}\" {message}")));
    for EntryError { at, message } in warnings {
        let place = match &at[..] {
            [key, _] if key == KEY => " in \"sandbox\"",
            [key] if nearest(key, [KEY].into_iter()).is_some() => "",
            _ => continue,
        };
        let (at, message) = (at.clone(), message.replacen(" is ignored", place, 1));
        return Err(EntryError { at, message });
    }
    let Some(sandbox) = sandbox else {
        return Ok(());
    };
    if !written.is_object() {
        return fail("must be an object in { and }");
    }
    if matches!(transport, Transport::Remote { .. }) {
        return fail("cannot confine a hosted server, which does not run on this computer");
    }
    if sandbox.variables().any(|it| it.secret_name().is_some()) {
        return fail("cannot take a folder from the keyring");
    }
    Ok(())
}
