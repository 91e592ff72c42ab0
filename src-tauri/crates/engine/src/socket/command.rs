//! What another process can ask of an engine.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::wire::{Json, json};
use crate::{Attachment, Engine};

/// The method of the first request. A release that changes a command's meaning changes this number,
/// and an older shim that is refused runs a private engine.
pub(super) const METHOD: &str = "mcp-router/1";

/// Each is answered with what the [`Engine`] method of that name returns.
#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "command", rename_all = "camelCase")]
#[non_exhaustive]
pub enum Command {
    Attach(Attachment),
    Status,
    Tools,
    Settle {
        patience: Duration,
    },
    Explain {
        query: String,
        limit: usize,
    },
    ExplainUnrecorded {
        query: String,
        limit: usize,
    },
    CheckBackend {
        name: String,
    },
    /// Answered with the note for the model, or null.
    Prompt {
        host: String,
        prompt: String,
        folders: Vec<PathBuf>,
    },
}

impl Engine {
    /// Does what a command asks, as it does for one that comes over the socket.
    pub async fn execute(&self, command: &Command) -> Json {
        match command {
            Command::Attach(_) => json(env!("CARGO_PKG_VERSION")),
            Command::Status => json(&self.status()),
            Command::Tools => json(&self.tools()),
            Command::Settle { patience } => json(&self.settle(*patience).await),
            Command::Explain { query, limit } => json(&self.explain(query, *limit).await),
            Command::ExplainUnrecorded { query, limit } => {
                json(&self.explain_unrecorded(query, *limit).await)
            }
            Command::CheckBackend { name } => json(&self.check_backend(name).await),
            Command::Prompt {
                host,
                prompt,
                folders,
            } => json(&self.route_prompt(host, prompt, folders).await),
        }
    }
}
