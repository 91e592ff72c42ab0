//! `telemetry.otlp`: the collector that spans and metrics are sent to.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::written::is_http_url;
use crate::jsonc::Tree;
use crate::secrets::secrets_named_in;
use crate::{EntryError, Problem, Severity};

/// What came later within the frozen `telemetry`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(inline)]
pub(crate) struct LaterTelemetry {
    /// An OpenTelemetry collector that is sent spans and metrics, without arguments, results or queries.
    pub otlp: Option<OtlpSettings>,
}

impl LaterTelemetry {
    pub(super) fn is_empty(&self) -> bool {
        self.otlp.is_none()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[non_exhaustive]
pub struct OtlpSettings {
    /// The base address for OTLP over HTTP, such as http://localhost:4318.
    pub endpoint: String,
    /// Sent with each export. A value may hold ${keyring:NAME} or ${env:NAME}.
    #[serde(default)]
    pub headers: BTreeMap<String, String>,
}

impl OtlpSettings {
    pub(super) fn validate(&self) -> Result<(), EntryError> {
        if !is_http_url(&self.endpoint) {
            let message = "\"telemetry.otlp.endpoint\" must start with http:// or https://";
            return Err(EntryError::new(&["telemetry", "otlp", "endpoint"], message));
        }
        let is_allowed =
            |byte: u8| byte.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&byte);
        match self
            .headers
            .keys()
            .find(|name| name.is_empty() || !name.bytes().all(is_allowed))
        {
            Some(name) => Err(EntryError::new(
                &["telemetry", "otlp", "headers", name],
                "a header's name in \"telemetry.otlp.headers\" must be one word, such as \"Authorization\"",
            )),
            None => Ok(()),
        }
    }

    /// The texts that may name variables and secrets, each with its place in the file.
    pub(crate) fn texts(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let headers =
            (self.headers.values()).map(|value| ("telemetry.otlp.headers", value.as_str()));
        headers.chain([("telemetry.otlp.endpoint", self.endpoint.as_str())])
    }

    /// The names in its `${keyring:…}`.
    pub fn secret_names(&self) -> BTreeSet<String> {
        self.texts()
            .flat_map(|(_, text)| secrets_named_in(text))
            .collect()
    }

    /// A failing export as a warning, at the setting's place in this text of router.json.
    pub fn failure(config_text: &str, cause: &str) -> Problem {
        let place = ["telemetry", "otlp"].map(String::from);
        let (line, column) = Tree::parse(config_text).map_or((1, 1), |tree| tree.position(&place));
        Problem {
            severity: Severity::Warning,
            backend: None,
            line,
            column,
            message: format!("the export to \"telemetry.otlp\" fails: {cause}"),
        }
    }
}
