//! What the control API tells the window, the tray and the command line.

use mcp_router_config::Problem;
use mcp_router_routing::IntentMatch;
use mcp_router_telemetry::RoutingEvent;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Everything that a user may want to know at a glance.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    pub version: String,
    pub config_file: String,
    /// Why router.json is refused. The last good config is in force meanwhile.
    pub config_error: Option<String>,
    /// What is wrong in router.json as it is now, with lines and columns.
    pub problems: Vec<Problem>,
    pub smart_routing: bool,
    pub backends: Vec<BackendStatus>,
    pub hosts: Vec<AttachedHost>,
    pub encoder: EncoderState,
    /// Calls that wait for the user's answer, oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<Confirmation>>", optional)]
    pub confirmations: Vec<Confirmation>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct BackendStatus {
    pub name: String,
    pub state: BackendState,
    /// `None` until the backend has listed its tools.
    pub tool_count: Option<u32>,
    /// Copies that are running: one, or one for each workspace or connection.
    pub instances: u32,
    /// Why it is failing, or why its last list could not be fetched.
    pub error: Option<BackendError>,
    /// The tools that it lists but that were left out as malformed, each with the reason.
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum BackendState {
    Disabled,
    /// It runs for a workspace or a connection, and none has needed it yet.
    WaitingForHost,
    /// Its tools are known, and it starts when one is called.
    Idle,
    Running,
    Starting,
    /// A package runner such as `npx` is taking its time on a first start.
    Installing,
    NeedsSignIn,
    /// It is tried again after a pause.
    Failed,
}

/// Why a backend is not working. Known secrets are masked in it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, thiserror::Error)]
#[serde(rename_all = "camelCase")]
#[error("{message}")]
pub struct BackendError {
    /// The code of a config or remote error, or `spawn_failed`, `exited`, `start_timeout`,
    /// `handshake_failed`, `list_failed`, `stopped`, `unknown_backend`, `backend_disabled`,
    /// `sandbox_refused` or `sandbox_unavailable`.
    pub code: String,
    pub message: String,
    /// The keyring secret that the user has yet to set.
    pub missing_secret: Option<String>,
    pub needs_sign_in: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AttachedHost {
    /// The name that the host gave for itself.
    pub client: String,
    /// Its id, such as `cursor`, if it is a known host.
    pub host: Option<String>,
    pub workspace: Option<String>,
    pub protocol_version: String,
    /// Its tool list has changed through a setting or a server, and it has not fetched the new one.
    pub stale: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "state", rename_all = "camelCase")]
pub enum EncoderState {
    /// `semanticThreshold` is 0, or smart routing is off.
    Off,
    Downloading {
        #[ts(type = "number")]
        done: u64,
        #[ts(type = "number")]
        total: u64,
    },
    /// Loading the model, or encoding tools.
    Indexing,
    Ready {
        name: String,
    },
    /// Routing goes by words alone. It is tried again now and then.
    Failed {
        message: String,
    },
}

/// A call to a tool in `confirmTools` that its host cannot ask about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Confirmation {
    pub id: u32,
    pub host: String,
    pub server: String,
    pub tool: String,
    /// Indented JSON.
    pub arguments: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ToolInfo {
    /// The name that hosts see.
    pub name: String,
    pub server: String,
    /// The server's own name for it.
    pub tool: String,
    pub description: String,
    pub enabled: bool,
    pub always_include: bool,
    pub confirm: bool,
    /// By the server's hint or by `readOnlyTools`.
    pub read_only: bool,
    pub read_only_hint: bool,
}

/// Why a query ranks tools as it does.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Explanation {
    pub intents: Vec<IntentMatch>,
    /// Whether any tool fits the query well.
    pub fits: bool,
    /// Best first: what a host would be shown, and the runners-up.
    pub tools: Vec<ExplainedTool>,
    /// Backends, or the semantic index, still loading.
    pub pending: Vec<String>,
    /// The servers picked, the time taken, and the tokens shown against those available.
    pub decision: RoutingEvent,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ExplainedTool {
    pub name: String,
    pub server: String,
    pub tool: String,
    /// The first line of its description.
    pub description: String,
    pub score: f32,
    pub reasons: Vec<String>,
    /// It is in the set that a host would be shown.
    pub listed: bool,
}

/// A backend answered.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Checked {
    /// The server's own names for its tools.
    pub tools: Vec<String>,
}

/// What came of asking the router model a trial question.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ModelTrial {
    pub latency_ms: f64,
    /// `None` if it gave a usable answer in time.
    pub error: Option<String>,
}
