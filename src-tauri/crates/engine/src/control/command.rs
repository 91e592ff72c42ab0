//! What another process can ask of an engine.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Control, checks, hook, route, status};
use crate::Attachment;
use crate::wire::{Json, json};

/// Each is answered with what the [`Engine`](crate::Engine) method of that name returns.
#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "command", rename_all = "camelCase")]
#[non_exhaustive]
pub enum Command {
    Attach(Attachment),
    Status,
    Tools,
    OpenProjects,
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

pub(crate) async fn execute(control: &Control, command: &Command) -> Json {
    match command {
        Command::Attach(_) => json(env!("CARGO_PKG_VERSION")),
        Command::Status => json(&status::status(control)),
        Command::OpenProjects => json(&super::projects::open_projects(control)),
        Command::Tools => json(&status::tools(&control.catalogue)),
        Command::Settle { patience } => json(&route::settle(&control.search, *patience).await),
        Command::Explain { query, limit } => {
            json(&route::explain(&control.search, query, *limit).await)
        }
        Command::ExplainUnrecorded { query, limit } => {
            json(&route::explain_unrecorded(&control.search, query, *limit).await)
        }
        Command::CheckBackend { name } => json(&checks::check_backend(control, name).await),
        Command::Prompt {
            host,
            prompt,
            folders,
        } => json(&hook::route_prompt(control, host, prompt, folders).await),
    }
}
