//! The stdio server that a host launches. It relays to the shared engine, or to a private one in this process.

mod app;
mod detached;
pub mod launch;
mod relay;
mod setup;
mod stdio;

use std::time::Duration;

use mcp_router_config::ConfigError;
use mcp_router_engine::socket::{self, SocketError};
use mcp_router_engine::wire::Link;
use mcp_router_engine::{Engine, HostContext};

use crate::context::Context;
use crate::failure::Failure;
use crate::signals;
use relay::{Gone, Relay};

/// For the last answers to reach a host that is still reading.
const LAST_WRITES: Duration = Duration::from_secs(1);

pub async fn run(
    context: &Context,
    launch_app: bool,
    profile: Option<String>,
) -> Result<(), Failure> {
    if socket::is_own_backend(&context.paths.config_file) {
        let file = context.paths.config_file.display();
        return Err(Failure::new(format!(
            "this server is the router itself; remove its entry from {file}"
        )));
    }
    let terminated = signals::termination()?;
    let mut finder = EngineFinder {
        context,
        host: launch::context(profile),
        private: None,
    };
    let (host, writer) = stdio::link()?;
    let outcome = tokio::select! {
        outcome = serve(host, &mut finder, launch_app) => outcome,
        () = terminated => Ok(()),
    };
    let _ = tokio::time::timeout(LAST_WRITES, writer).await;
    if let Some(engine) = finder.private {
        engine.shutdown().await;
    }
    outcome
}

async fn serve(host: Link, finder: &mut EngineFinder<'_>, launch_app: bool) -> Result<(), Failure> {
    let mut relay = Relay::new(host);
    let mut engine = match finder.shared(launch_app).await {
        Some(shared) => shared,
        None if finder.context.names_missing_file() => {
            let path = finder.context.paths.config_file.clone();
            return Err(ConfigError::Missing { path }.into());
        }
        None => finder.private().await?,
    };
    while let Gone::Engine = relay.run(engine).await {
        tracing::debug!("the engine has gone");
        if !relay.wait_for_request().await {
            break;
        }
        // The user may have quit the app, so it is not launched again.
        engine = match finder.shared(false).await {
            Some(shared) => shared,
            None => finder.private().await?,
        };
    }
    Ok(())
}

struct EngineFinder<'a> {
    context: &'a Context,
    host: HostContext,
    private: Option<Engine>,
}

impl EngineFinder<'_> {
    async fn shared(&self, launch_app: bool) -> Option<Link> {
        let config_file = &self.context.paths.config_file;
        let mut host = self.host.clone();
        // Only here: a private engine has them already.
        host.has_variables = true;
        let attach = async || socket::attach_host(config_file, &host).await;
        match attach().await {
            Ok(link) => return Some(link),
            Err(SocketError::NoEngine) if launch_app => {
                return app::launch(config_file, async || attach().await.ok()).await;
            }
            Err(SocketError::NoEngine) => {}
            Err(error) => tracing::warn!("running a private engine, because {error}"),
        }
        None
    }

    /// It starts whatever state router.json is in, and tells the model what is wrong with it.
    async fn private(&mut self) -> Result<Link, Failure> {
        tracing::debug!("starting a private engine");
        let builder = self.context.engine().allow_missing_file();
        let engine = self.private.insert(builder.start().await?).clone();
        engine.serve_logs();
        let ((near, far), host) = (Link::pair(), self.host.clone());
        tokio::spawn(async move { engine.attach_host(far, host).await });
        Ok(near)
    }
}
