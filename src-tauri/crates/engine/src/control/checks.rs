//! Trying things out: a backend, an unsaved entry, a tool, the router model.

use std::sync::Arc;
use std::time::Instant;

use mcp_router_config::{Backend as Entry, RouterModel};

use crate::backend::Backend;
use crate::host::{Asked, Caller, error_result};
use crate::pipeline::router_model::{self, Candidate};
use crate::wire::{Json, Object};
use crate::workspace::{Viewer, Workspace};
use crate::{BackendError, Checked, Engine, ModelTrial};

impl Engine {
    /// Starts a backend afresh, whatever state it is in.
    pub fn restart(&self, name: &str) -> Result<(), BackendError> {
        self.backend(name).map(|backend| backend.restart())
    }

    /// Whether a backend of router.json, as the file is now, answers. It is started if need be.
    pub async fn check_backend(&self, name: &str) -> Result<Checked, BackendError> {
        self.reload().await;
        let backend = self.backend(name)?;
        if backend.entry().uses_workspace() {
            return self.test_backend(Entry::clone(&backend.entry())).await;
        }
        if backend.trouble(&Viewer::default()).is_some() {
            backend.restart();
        }
        self.run(async move { check(&backend, &Viewer::default()).await })
            .await
    }

    /// Starts an entry that need not be saved, lists its tools, and stops it.
    ///
    /// `${workspaceFolder}` is the first of its `workspaces` that is a folder, or else an empty temporary one.
    pub async fn test_backend(&self, entry: Entry) -> Result<Checked, BackendError> {
        let scratch = tempfile::tempdir().map_err(|error| {
            BackendError::new(
                "spawn_failed",
                format!("cannot make a temporary folder: {error}"),
            )
        })?;
        let mut named = entry
            .workspaces
            .iter()
            .map(|folder| self.services().environment.expand_path(folder));
        let folder = named
            .find(|folder| folder.is_dir())
            .unwrap_or_else(|| scratch.path().to_owned());
        let viewer = Viewer {
            workspace: Workspace::of_folders(&[folder]),
            ..Viewer::default()
        };
        let (backend, closing) = (
            Backend::on_trial(self.services(), entry),
            self.0.closing.clone(),
        );
        self.run(async move {
            let checked = closing.run_until_cancelled(check(&backend, &viewer)).await;
            for ended in backend.close() {
                ended.cancelled().await;
            }
            checked.unwrap_or_else(|| Err(BackendError::stopped()))
        })
        .await
    }

    /// Calls an enabled tool for the user. Any failure is a result with `isError`, and known secrets are masked.
    pub async fn try_tool(&self, name: &str, arguments: Json) -> Json {
        let engine = self.clone();
        let asked = Asked {
            name: name.to_owned(),
            arguments: Some(arguments),
            rest: Object::default(),
            must_be_read_only: false,
        };
        let outcome = self
            .run(async move { engine.call(&Arc::new(Caller::user()), asked).await })
            .await;
        let result = outcome.unwrap_or_else(|error| error_result(&error.message));
        let masked = self.services().redactor.mask(result.get());
        serde_json::from_str(&masked).unwrap_or_else(|_| error_result(&masked))
    }

    /// Asks a model, which need not be the configured one, to choose between two made-up servers.
    pub async fn test_router_model(&self, model: RouterModel) -> ModelTrial {
        let services = self.services().clone();
        self.run(async move {
            let servers = [
                Candidate {
                    name: "calendar",
                    summary: "Meetings and events",
                },
                Candidate {
                    name: "weather",
                    summary: "Forecasts",
                },
            ];
            let began = Instant::now();
            let error = match router_model::ask(
                &services,
                &model,
                &Default::default(),
                "Will it rain tomorrow?",
                &servers,
            )
            .await
            {
                Ok(answer) if answer.servers.is_empty() => {
                    Some("the router model answered, but named none of the servers".to_owned())
                }
                Ok(_) => None,
                Err(error) => Some(error.to_string()),
            };
            ModelTrial {
                latency_ms: began.elapsed().as_secs_f64() * 1e3,
                error,
            }
        })
        .await
    }
}

async fn check(backend: &Arc<Backend>, viewer: &Viewer) -> Result<Checked, BackendError> {
    let _running = backend.acquire(viewer).await?;
    let listing = backend.listing(viewer).unwrap_or_default();
    Ok(Checked {
        tools: listing
            .tools
            .valid
            .iter()
            .map(|tool| tool.name.to_string())
            .collect(),
    })
}
