//! The entries of `plugins`.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::decode::{Decoded, decode};
use crate::EntryError;

pub(crate) const PLUGIN_NAMES: [&str; 2] = ["audit", "rate-limit"];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(tag = "name", rename_all = "kebab-case")]
pub enum PluginChoice {
    /// Logs every routing decision and call, without argument values.
    Audit,
    /// Limits how often each tool may be called.
    RateLimit(RateLimits),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct RateLimits {
    /// Calls a minute, for each tool.
    pub default_limit: u32,
    /// Calls a minute for the tools that a name or pattern matches.
    pub limits: IndexMap<String, u32>,
}

impl Default for RateLimits {
    fn default() -> Self {
        Self {
            default_limit: 60,
            limits: IndexMap::new(),
        }
    }
}

impl PluginChoice {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Audit => PLUGIN_NAMES[0],
            Self::RateLimit(_) => PLUGIN_NAMES[1],
        }
    }

    /// The name in an entry, which is either a name or an object with one.
    pub(crate) fn name_in(entry: &Value) -> Option<&str> {
        entry.get("name").unwrap_or(entry).as_str()
    }

    pub(super) fn decode(entry: &Value) -> Result<Decoded<Self>, EntryError> {
        let mut options = entry.as_object().cloned().unwrap_or_default();
        options.shift_remove("name");
        let fault = match Self::name_in(entry) {
            Some("audit") => {
                return Ok(Decoded {
                    value: Self::Audit,
                    warnings: Vec::new(),
                });
            }
            Some("rate-limit") => {
                let Decoded { value, warnings } = decode(options)?;
                return Ok(Decoded {
                    value: Self::RateLimit(value),
                    warnings,
                });
            }
            Some(name) => format!("unknown plugin {name:?}"),
            None => "a plugin needs a name".to_owned(),
        };
        let known = PLUGIN_NAMES.join(", ");
        Err(EntryError::new(
            &[],
            format!("{fault}; the known plugins are: {known}"),
        ))
    }
}
