//! The top-level keys of the first release. Their doc comments become the schema's descriptions.
//!
//! These types are frozen: a new key goes into `settings.rs`.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::decode::one_or_many;
use crate::{Backend, EntryError, PluginChoice, ToolPatterns};

/// The meta-tools count towards `maxTools`.
const MIN_TOOLS: usize = 3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct Config {
    /// The valid entries, enabled or not, in the file's order.
    #[serde(skip_deserializing)]
    #[schemars(skip)]
    pub backends: Vec<Backend>,
    /// Show the model only the tools that fit the request. When off, every enabled tool is listed.
    pub smart_routing: bool,
    /// Servers are picked only when there are more than this many.
    pub routing_threshold: usize,
    /// The most tools that a host is shown, the three meta-tools included.
    #[schemars(range(min = MIN_TOOLS))]
    pub max_tools: usize,
    /// The fewest tools for each intent of a request, as far as maxTools allows.
    pub min_per_intent: usize,
    /// Tools that are never filtered out.
    pub always_include: ToolPatterns,
    /// Tools that are never listed, found or called.
    pub disabled_tools: ToolPatterns,
    /// Tools that run only after you have agreed to the call.
    pub confirm_tools: ToolPatterns,
    /// Whether the listed tools follow the latest request.
    pub tool_list: ToolList,
    /// The encoder runs when keyword confidence is below this. 0 turns it off, download included.
    #[schemars(range(min = 0, max = 1))]
    pub semantic_threshold: f64,
    /// What turns text into vectors: the built-in model, unless a folder or endpoint is given.
    pub encoder: EncoderChoice,
    /// An OpenAI-compatible chat endpoint that picks the servers for a request.
    pub router_model: Option<RouterModel>,
    /// Intents to add, or to put in the place of built-in ones of the same name.
    pub intents: IndexMap<String, IntentSettings>,
    /// Milliseconds before a running server's tool list is fetched again.
    #[serde(rename = "cacheTtl")]
    #[ts(type = "number")]
    pub cache_ttl_ms: u64,
    #[serde(skip_deserializing)]
    #[schemars(skip)]
    pub plugins: Vec<PluginChoice>,
    /// The history of routing decisions and calls, which stays on this computer.
    pub telemetry: TelemetrySettings,
    /// Write a log file.
    pub debug: bool,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            backends: Vec::new(),
            smart_routing: true,
            routing_threshold: 5,
            max_tools: 35,
            min_per_intent: 3,
            always_include: ToolPatterns::default(),
            disabled_tools: ToolPatterns::default(),
            confirm_tools: ToolPatterns::default(),
            tool_list: ToolList::Dynamic,
            semantic_threshold: 0.8,
            encoder: EncoderChoice::BuiltIn,
            router_model: None,
            intents: IndexMap::new(),
            cache_ttl_ms: 300_000,
            plugins: Vec::new(),
            telemetry: TelemetrySettings::default(),
            debug: false,
        }
    }
}

impl Config {
    pub fn backend(&self, name: &str) -> Option<&Backend> {
        self.backends.iter().find(|backend| backend.name == name)
    }

    /// The API keys as they are written, each with its place in the file.
    pub(crate) fn api_keys(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let encoder = match &self.encoder {
            EncoderChoice::Endpoint { api_key, .. } => api_key.as_deref(),
            _ => None,
        };
        let model = self
            .router_model
            .as_ref()
            .and_then(|model| model.api_key.as_deref());
        let keys = [("encoder.apiKey", encoder), ("routerModel.apiKey", model)];
        keys.into_iter()
            .filter_map(|(place, key)| Some((place, key?)))
    }

    /// The checks that the types alone do not make.
    pub(super) fn validate(&self) -> Result<(), EntryError> {
        let require = |holds: bool, at: &[&str], rule: &str| match holds {
            true => Ok(()),
            false => Err(EntryError::new(
                at,
                format!("\"{}\" must {rule}", at.join(".")),
            )),
        };
        let is_url = |url: &str| super::written::is_http_url(url);
        let (url_rule, positive) = ("start with http:// or https://", "be at least 1");
        let meta_tools = "be at least 3, to leave room for the meta-tools";
        require(self.max_tools >= MIN_TOOLS, &["maxTools"], meta_tools)?;
        let in_range = (0.0..=1.0).contains(&self.semantic_threshold);
        require(in_range, &["semanticThreshold"], "be between 0 and 1")?;
        require(
            self.telemetry.retention_days > 0,
            &["telemetry", "retentionDays"],
            positive,
        )?;
        require(
            self.telemetry.max_megabytes > 0,
            &["telemetry", "maxMegabytes"],
            positive,
        )?;
        if let Some(model) = &self.router_model {
            require(
                is_url(&model.base_url),
                &["routerModel", "baseUrl"],
                url_rule,
            )?;
            require(
                model.timeout_ms > 0,
                &["routerModel", "timeoutMs"],
                positive,
            )?;
        }
        if let EncoderChoice::Endpoint { base_url, .. } = &self.encoder {
            require(is_url(base_url), &["encoder", "baseUrl"], url_rule)?;
        }
        Ok(())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "camelCase")]
pub enum ToolList {
    /// The list follows the latest request.
    Dynamic,
    /// Requests leave the list alone, which spares the model's prompt cache.
    Stable,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(
    untagged,
    expecting = "it needs either \"folder\", or \"baseUrl\" and \"model\""
)]
pub enum EncoderChoice {
    BuiltIn,
    /// The built-in model's files, in a folder of your own.
    Folder {
        folder: String,
    },
    /// An OpenAI-compatible embeddings endpoint.
    #[serde(rename_all = "camelCase")]
    Endpoint {
        base_url: String,
        model: String,
        api_key: Option<String>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct RouterModel {
    pub base_url: String,
    pub model: String,
    /// Best given as ${keyring:NAME}.
    pub api_key: Option<String>,
    /// After this many milliseconds the built-in choice is used.
    #[serde(default = "RouterModel::default_timeout_ms")]
    #[schemars(range(min = 1))]
    #[ts(type = "number")]
    pub timeout_ms: u64,
}

impl RouterModel {
    pub fn default_timeout_ms() -> u64 {
        3500
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(default)]
pub struct IntentSettings {
    /// Words that signal the intent.
    #[serde(deserialize_with = "one_or_many")]
    pub keywords: Vec<String>,
    /// The servers, or kinds of server, that it favours.
    #[serde(deserialize_with = "one_or_many")]
    pub boosts: Vec<String>,
    /// Requests that have the intent, for the encoder to compare with.
    #[serde(deserialize_with = "one_or_many")]
    pub examples: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct TelemetrySettings {
    /// Record anything at all.
    pub enabled: bool,
    /// Record the text of queries. A hook's prompt is never recorded.
    pub store_queries: bool,
    /// Older events are deleted.
    #[schemars(range(min = 1))]
    pub retention_days: u32,
    /// Above this size the oldest events are deleted.
    #[schemars(range(min = 1))]
    pub max_megabytes: u32,
}

impl Default for TelemetrySettings {
    fn default() -> Self {
        Self {
            enabled: true,
            store_queries: true,
            retention_days: 30,
            max_megabytes: 200,
        }
    }
}
