//! All that router.json says: the frozen [`Config`], and the top-level keys that came later.

use std::collections::BTreeSet;
use std::ops::Deref;
use std::path::PathBuf;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::folders::RealFolders;
use super::host_names::names_host;
use super::otlp::{LaterTelemetry, OtlpSettings};
use crate::{Config, Entry, Environment, ListingMode, Profile, SwitchedOff, UnknownProfile};

/// A new top-level key is one field here, and its doc comment is the schema's description.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct LaterSettings {
    /// How each host is given the tools, by its id or client name. "routed" where absent.
    pub listing: IndexMap<String, ListingMode>,
    /// Named limits on what a host may see and call. Every profile that applies narrows further.
    pub profiles: IndexMap<String, Profile>,
    /// A profile that applies in every host.
    pub active_profile: Option<String>,
    /// Whether a call after a missed search teaches what such searches mean. On where absent.
    pub learning: Option<bool>,
    /// What happens when a server changes a tool, or adds one.
    pub tool_changes: crate::ChangePolicy,
    /// A result with more bytes of text reaches the model as its beginning, and it can read on. None where absent.
    pub result_limit: Option<u32>,
    /// The base address of the MCP Registry that is searched for servers. The official one where absent.
    pub registry: Option<String>,
    /// Whether the app raises a desktop notice when a server keeps failing or needs a sign-in. On where absent.
    pub notifications: Option<bool>,
    /// Where secrets and sign-ins are kept. The OS keyring where absent.
    pub secret_store: Option<crate::SecretStore>,
    /// [`Settings`] takes this out, since its JSON has the frozen `telemetry` already.
    #[serde(skip_serializing_if = "LaterTelemetry::is_empty")]
    #[ts(skip)]
    pub telemetry: LaterTelemetry,
}

/// All that router.json says.
#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
#[non_exhaustive]
pub struct Settings {
    #[serde(flatten)]
    config: Config,
    #[serde(flatten)]
    later: LaterSettings,
    entries: Vec<Entry>,
    otlp: Option<OtlpSettings>,
    #[serde(rename = "switchedOff")]
    pub(super) switched_off: SwitchedOff,
    #[serde(skip)]
    real_folders: RealFolders,
}

impl Deref for Settings {
    type Target = Config;

    fn deref(&self) -> &Config {
        &self.config
    }
}

impl From<Config> for Settings {
    fn from(config: Config) -> Self {
        let entries = config.backends.iter().cloned().map(Entry::from).collect();
        Self::new(config, LaterSettings::default(), entries)
    }
}

impl Settings {
    pub(super) fn new(mut config: Config, mut later: LaterSettings, entries: Vec<Entry>) -> Self {
        config.backends = entries.iter().map(Entry::backend).cloned().collect();
        Self {
            config,
            otlp: later.telemetry.otlp.take(),
            later,
            entries,
            switched_off: SwitchedOff::default(),
            real_folders: RealFolders::default(),
        }
    }

    /// The part without the later keys, and so without their guards.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// [`Config::backends`] in the same order, each with its later keys.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn entry(&self, name: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.name == name)
    }

    /// The variables that a host passes on: those of every enabled entry.
    pub fn variable_names(&self) -> BTreeSet<String> {
        let enabled = self.entries.iter().filter(|entry| entry.enabled);
        enabled.flat_map(Entry::variable_names).collect()
    }

    pub fn switched_off(&self) -> &SwitchedOff {
        &self.switched_off
    }

    /// `None` for the OS keyring.
    pub fn secret_store(&self) -> Option<&crate::SecretStore> {
        self.later.secret_store.as_ref()
    }

    pub fn learning(&self) -> bool {
        self.later.learning != Some(false)
    }

    pub fn notifications(&self) -> bool {
        self.later.notifications != Some(false)
    }

    pub fn registry(&self) -> Option<&str> {
        self.later.registry.as_deref()
    }

    pub fn tool_changes(&self) -> crate::ChangePolicy {
        self.later.tool_changes
    }

    /// The server's own `resultLimit`, or else the one at the top.
    pub fn result_limit_for(&self, entry: &Entry) -> Option<usize> {
        let limit = entry.later.result_limit.or(self.later.result_limit)?;
        (limit > 0).then_some(limit as usize)
    }

    /// `telemetry.otlp` as it is written, also while `telemetry.enabled` is off.
    pub fn otlp(&self) -> Option<&OtlpSettings> {
        self.otlp.as_ref()
    }

    /// [`Config::api_keys`], and the later texts that may name a secret.
    pub(crate) fn api_keys(&self) -> impl Iterator<Item = (&'static str, &str)> {
        (self.config.api_keys()).chain(self.otlp.iter().flat_map(OtlpSettings::texts))
    }

    /// `listing` as it is written.
    pub fn listing(&self) -> &IndexMap<String, ListingMode> {
        &self.later.listing
    }

    /// The mode of a host, given by its id or client name. The last key that names it decides.
    pub fn listing_for(&self, client_name: &str) -> ListingMode {
        let mut modes = self.later.listing.iter();
        let named = modes.rfind(|(host, _)| names_host(host, client_name));
        named.map(|(_, &mode)| mode).unwrap_or_default()
    }

    pub fn profiles(&self) -> &IndexMap<String, Profile> {
        &self.later.profiles
    }

    /// Always the name of one of [`Self::profiles`].
    pub fn active_profile(&self) -> Option<&str> {
        self.later.active_profile.as_deref()
    }

    /// The profiles that narrow a host's view, in the file's order: the `named` one, the active
    /// one, and each whose `hosts` and `workspaces` match.
    ///
    /// It does not touch the disk. So that a link leads round no profile, give each folder both as
    /// the host spells it and as its real path, and call [`Self::with_real_folders`] once.
    pub fn profiles_for(
        &self,
        named: Option<&str>,
        client: Option<&str>,
        folders: &[PathBuf],
        environment: &Environment,
    ) -> Result<Vec<(&str, &Profile)>, UnknownProfile> {
        if let Some(name) = named {
            UnknownProfile::check(name, self.profiles())?;
        }
        let applies = |&(name, profile): &(&str, &Profile)| {
            [named, self.active_profile()].contains(&Some(name))
                || (profile.is_scoped()
                    && profile.admits_host(client)
                    && (self.real_folders).admit(&profile.workspaces, folders, environment))
        };
        let profiles = self.profiles().iter();
        let profiles = profiles.map(|(name, profile)| (name.as_str(), profile));
        Ok(profiles.filter(applies).collect())
    }

    /// Looks up where the `workspaces` of profiles and entries really are. Blocks on the disk.
    pub fn with_real_folders(mut self, environment: &Environment) -> Self {
        let written = self.profiles().values().flat_map(|it| &it.workspaces);
        self.real_folders = RealFolders::of(written, environment);
        for entry in &mut self.entries {
            entry.real_folders = RealFolders::of(&entry.workspaces, environment);
        }
        self
    }
}
