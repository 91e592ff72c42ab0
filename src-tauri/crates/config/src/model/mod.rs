//! What router.json says, as types, and how its text becomes them.

pub(crate) mod address;
mod backend;
mod config;
mod decode;
mod entry;
mod folders;
mod host_habits;
mod host_id;
mod host_names;
mod later;
mod listing;
mod names;
pub(crate) mod parse;
mod patterns;
pub(crate) mod plugins;
mod profile;
mod profile_checks;
mod settings;
mod switched_off;
pub(crate) mod written;

pub use backend::{Auth, Backend, RemoteKind, Transport};
pub use config::{Config, EncoderChoice, IntentSettings, RouterModel, TelemetrySettings, ToolList};
pub use entry::Entry;
pub use host_habits::{searches_tools_itself, starts_servers_in_project};
pub use host_id::{ALL_HOST_IDS, HOST_IDS, host_id, host_tool_name};
pub use listing::ListingMode;
pub use names::{MAX_TOOL_NAME_LEN, tool_prefix};
pub use parse::{Loaded, LoadedSettings, MAX_BACKENDS, parse};
pub use patterns::ToolPatterns;
pub use plugins::{PluginChoice, RateLimits};
pub use profile::{Profile, UnknownProfile};
pub use profile_checks::MAX_PROFILES;
pub use settings::Settings;
pub use switched_off::SwitchedOff;
pub use written::{APPROVAL_KEYS, canonical_entry};

pub(crate) use decode::drop_nulls;
pub(crate) use entry::LaterKeys;
pub(crate) use later::keys_in_use;
pub(crate) use names::{digest, hashed_stem};
pub(crate) use patterns::glob;
pub(crate) use profile::{list_allows, rule_for};
pub(crate) use settings::LaterSettings;
