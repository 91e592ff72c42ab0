//! Translating an entry between a host's spelling and the router's.

mod oauth;
mod to_host;
mod to_router;
mod variables;

pub(crate) use to_host::to_host;
pub(crate) use to_router::to_router;
pub(crate) use variables::without_fallbacks;

/// The keys that mean the same in every host's entry and in the router's.
const SHARED_KEYS: [&str; 12] = [
    "type",
    "command",
    "args",
    "env",
    "envFile",
    "cwd",
    "url",
    "headers",
    "auth",
    "description",
    "disabled",
    "enabled",
];

const WORKSPACE: &str = "${workspaceFolder}";
