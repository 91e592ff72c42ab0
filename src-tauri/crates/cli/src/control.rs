//! An engine for a command to ask: the shared one, or else one of its own for the moment.

use std::time::Duration;

use mcp_router_engine::socket::{self, Command, SocketError};
use mcp_router_engine::{Engine, EngineBuilder};
use serde::de::DeserializeOwned;

use crate::context::Context;
use crate::failure::Failure;

/// A wait longer than this is explained.
const SHORT_WAIT: Duration = Duration::from_secs(2);
/// Long enough for a first download and indexing on a slow computer.
const LONG_WAIT: Duration = Duration::from_secs(300);

pub enum Control<'a> {
    Shared(&'a Context),
    Own(Engine),
}

impl<'a> Control<'a> {
    /// `trim` leaves out of an own engine what the command does not need.
    pub async fn open(
        context: &'a Context,
        trim: impl FnOnce(EngineBuilder) -> EngineBuilder,
    ) -> Result<Self, Failure> {
        match socket::send(&context.paths.config_file, &Command::Status).await {
            Ok(_) => Ok(Self::Shared(context)),
            Err(SocketError::NoEngine | SocketError::Io(_)) => {
                Ok(Self::Own(trim(context.engine()).start().await?))
            }
            Err(error) => Err(error.into()),
        }
    }

    pub async fn ask<T: DeserializeOwned>(&self, command: Command) -> Result<T, Failure> {
        let answer = match self {
            Self::Shared(context) => socket::send(&context.paths.config_file, &command).await?,
            Self::Own(engine) => engine.execute(&command).await,
        };
        Ok(serde_json::from_str(answer.get())?)
    }

    /// Waits until all lists, and the semantic index, are there.
    pub async fn settle(&self) -> Result<(), Failure> {
        for (patience, news) in [(SHORT_WAIT, "Waiting for"), (LONG_WAIT, "Going on without")] {
            let pending: Vec<String> = self.ask(Command::Settle { patience }).await?;
            if pending.is_empty() {
                break;
            }
            eprintln!("{news} {}…", pending.join(", "));
        }
        Ok(())
    }

    pub async fn close(self) {
        if let Self::Own(engine) = self {
            engine.shutdown().await;
        }
    }
}

/// Has a shared engine take in router.json now, so that the next command cannot overtake its watcher.
pub async fn reload_shared(context: &Context) {
    let _ = socket::ask(&context.paths.config_file, &socket::Request::Reload).await;
}
