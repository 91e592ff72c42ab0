//! A named limit on what a host may see and call.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use ts_rs::TS;

use super::decode::{nearest, one_or_many};
use super::glob;
use super::host_names::names_host;
use crate::ToolPatterns;

/// Limits that only ever narrow. With "hosts" or "workspaces", they apply there by themselves.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(default, rename_all = "camelCase")]
#[schemars(deny_unknown_fields)]
#[non_exhaustive]
pub struct Profile {
    /// The servers that stay; all where absent. * stands for any text, a leading ! makes an
    /// exception, and the last entry that matches decides.
    #[serde(deserialize_with = "some_list")]
    pub backends: Option<Vec<String>>,
    /// Tools that are never listed, found or called.
    pub disabled_tools: ToolPatterns,
    /// Tools that run only after you have agreed to the call.
    pub confirm_tools: ToolPatterns,
    /// Leave only the tools that call_read_tool may call.
    pub read_only: bool,
    /// It applies in these hosts, for example "cursor" or "claude-code".
    #[serde(deserialize_with = "one_or_many")]
    pub hosts: Vec<String>,
    /// It applies in windows on these folders, or on folders within them.
    #[serde(deserialize_with = "one_or_many")]
    pub workspaces: Vec<String>,
}

fn some_list<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Vec<String>>, D::Error> {
    let list = Option::<ToolPatterns>::deserialize(from)?;
    Ok(list.map(|list| list.as_slice().to_vec()))
}

/// An entry of `backends` as whether it allows, and its pattern. A server's name may begin with
/// `!` too, so an entry that is the very name allows it.
pub(crate) fn rule_for<'a>(entry: &'a str, name: &str) -> (bool, &'a str) {
    match entry.trim().strip_prefix('!') {
        Some(exception) if entry.trim() != name.trim() => (false, exception.trim()),
        _ => (true, entry.trim()),
    }
}

pub(crate) fn list_allows(list: &[String], name: &str) -> bool {
    let mut rules = list.iter().map(|entry| rule_for(entry, name));
    let last = rules.rfind(|(_, pattern)| glob(pattern, name));
    last.is_some_and(|(allows, _)| allows)
}

impl Profile {
    /// Whether `backends` leaves the server of this name.
    pub fn allows_backend(&self, name: &str) -> bool {
        (self.backends.as_ref()).is_none_or(|list| list_allows(list, name))
    }

    /// Whether it applies by itself, where its `hosts` and `workspaces` match.
    pub fn is_scoped(&self) -> bool {
        !self.hosts.is_empty() || !self.workspaces.is_empty()
    }

    pub(super) fn admits_host(&self, client_name: Option<&str>) -> bool {
        let names_it = |client| self.hosts.iter().any(|host| names_host(host, client));
        self.hosts.is_empty() || client_name.is_some_and(names_it)
    }
}

/// A profile was asked for that router.json does not have. That never means "no limits".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("router.json has no profile called {name:?}; {advice}")]
#[non_exhaustive]
pub struct UnknownProfile {
    pub name: String,
    advice: String,
}

impl UnknownProfile {
    pub fn code(&self) -> &'static str {
        "unknown_profile"
    }

    pub(super) fn check(name: &str, profiles: &IndexMap<String, Profile>) -> Result<(), Self> {
        if profiles.contains_key(name) {
            return Ok(());
        }
        let advice = match nearest(name, profiles.keys().map(String::as_str)) {
            Some(known) => format!("did you mean {known:?}?"),
            None => "add it to \"profiles\", or name another".to_owned(),
        };
        let name = name.to_owned();
        Err(Self { name, advice })
    }
}
