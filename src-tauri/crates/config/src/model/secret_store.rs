//! `secretStore`: where secrets live when that is not the OS keyring.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

use super::decode::decode;
use crate::EntryError;

pub(crate) const KEY: &str = "secretStore";
/// Stands for the secret's name in a command.
pub(crate) const NAME_MARK: &str = "{name}";

/// Either "file" with "passphraseEnv", or "command".
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(default, rename_all = "camelCase")]
#[schemars(deny_unknown_fields)]
#[non_exhaustive]
pub struct SecretStore {
    /// An age file, which is made when the first secret is stored.
    pub file: Option<String>,
    /// The name of the environment variable that holds the file's passphrase.
    pub passphrase_env: Option<String>,
    /// A program and its arguments, which print the secret {name}. Nothing is stored through it.
    pub command: Option<Vec<String>>,
}

impl SecretStore {
    /// Any mistake is an error, since a secret must never go to a store that was not meant.
    pub(crate) fn named_in(root: &Map<String, Value>) -> Result<Option<Self>, EntryError> {
        let object = match root.get(KEY) {
            None | Some(Value::Null) => return Ok(None),
            Some(written) => written.as_object().ok_or_else(wrong_shape)?,
        };
        let decoded = decode::<Self>(object.clone()).map_err(|error| error.within(&[KEY]))?;
        if let Some(unknown) = decoded.warnings.into_iter().next() {
            let message = (unknown.message).replacen(" is ignored", " in \"secretStore\"", 1);
            return Err(EntryError { message, ..unknown }.within(&[KEY]));
        }
        decoded.value.validate()?;
        Ok(Some(decoded.value))
    }

    fn validate(&self) -> Result<(), EntryError> {
        let require = |holds: bool, key: &str, rule: &str| {
            let broken = || EntryError::new(&[KEY, key], format!("\"{KEY}.{key}\" {rule}"));
            holds.then_some(()).ok_or_else(broken)
        };
        match (&self.file, &self.passphrase_env, &self.command) {
            (Some(file), Some(variable), None) => {
                require(!file.trim().is_empty(), "file", "must not be empty")?;
                let is_name = variable.starts_with(|c: char| !c.is_ascii_digit())
                    && (variable.chars()).all(|c| c.is_ascii_alphanumeric() || c == '_');
                let rule = "must be only a variable's name, such as MCP_ROUTER_PASSPHRASE";
                require(is_name, "passphraseEnv", rule)
            }
            (None, None, Some(command)) => require(
                command.iter().skip(1).any(|word| word.contains(NAME_MARK)),
                "command",
                r#"must be a program and its arguments, with {name} in one of those, as in ["pass", "show", "mcp/{name}"]"#,
            ),
            _ => Err(wrong_shape()),
        }
    }
}

fn wrong_shape() -> EntryError {
    let message = r#""secretStore" must be {"file": PATH, "passphraseEnv": NAME} or {"command": [PROGRAM, ARGUMENT…]}"#;
    EntryError::new(&[KEY], message)
}
