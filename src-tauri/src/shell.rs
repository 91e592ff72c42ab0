//! The engine and the user's files, as every command and menu item gets them.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use mcp_router_config::{ConfigFile, Environment, Keyring, Paths, Settings};
use mcp_router_editor::Editor;
use mcp_router_engine::socket::{EngineLock, Listening};
use mcp_router_engine::{Engine, limits, logging};
use mcp_router_hosts::{Hosts, router_binary};
use mcp_router_registry::Registry;
use tokio::sync::Notify;
use tokio::task::AbortHandle;

use crate::failure::Failure;
use crate::opener;

#[derive(Clone)]
pub struct Shell {
    pub engine: Engine,
    pub editor: Arc<Editor>,
    pub paths: Paths,
    pub file: ConfigFile,
    pub keyring: Keyring,
    environment: Environment,
    own_change: Arc<Notify>,
    sign_ins: Arc<Mutex<HashMap<String, AbortHandle>>>,
}

impl Shell {
    /// Starts the shared engine, on a thread of its own: relaying is fastest on just one.
    pub fn start(paths: Paths, debug: bool) -> Result<Self, Failure> {
        logging::start(&paths, debug);
        let lock = EngineLock::take(&paths.config_file)?;
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
        let (engine, environment) = runtime.block_on(async {
            // The login shell may take longer than the shim that launched the app will wait.
            let listening = Listening::start(lock)?;
            let environment = tokio::task::spawn_blocking(Environment::from_login_shell)
                .await
                .map_err(std::io::Error::from)?;
            limits::raise_open_file_limit();
            let builder = Engine::builder(paths.clone())
                .environment(environment.clone())
                .allow_missing_file()
                .asks_user();
            let engine = builder.start().await?;
            engine.serve_on(listening);
            Ok::<_, Failure>((engine, environment))
        })?;
        std::thread::Builder::new()
            .name("engine".to_owned())
            .spawn(move || runtime.block_on(std::future::pending::<()>()))?;
        let keyring = engine.keyring();
        let editor = Editor::new(&paths, &environment, &keyring, Some(engine.clone()));
        Ok(Self {
            engine,
            editor: Arc::new(editor),
            file: ConfigFile::new(&paths.config_file),
            keyring,
            paths,
            environment,
            own_change: Arc::default(),
            sign_ins: Arc::default(),
        })
    }

    pub fn hosts(&self) -> Result<Hosts, Failure> {
        let binary = router_binary()?;
        Ok(Hosts::new(
            &self.paths,
            &self.environment,
            &self.keyring,
            binary,
        ))
    }

    /// Reads the file, so that a broken one never sends a private Registry's search to the public one.
    pub fn registry(&self) -> Result<Registry, Failure> {
        let settings = match self.editor.is_file_gone() {
            true => Settings::clone(&self.engine.settings()),
            false => self.file.load_settings_or_default()?.settings,
        };
        Ok(Registry::new(&settings, &self.environment, &self.keyring)?)
    }

    /// Runs work that waits for files or the keyring.
    pub async fn blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Self) -> Result<T, Failure> + Send + 'static,
    ) -> Result<T, Failure> {
        let shell = self.clone();
        tauri::async_runtime::spawn_blocking(move || work(&shell)).await?
    }

    /// Makes an edit, and returns once the engine has taken it in.
    pub async fn change<T: Send + 'static, E: Into<Failure>>(
        &self,
        work: impl FnOnce(&Self) -> Result<T, E> + Send + 'static,
    ) -> Result<T, Failure> {
        let outcome = self.blocking(|shell| work(shell).map_err(Into::into)).await;
        self.engine.reload().await;
        self.announce_change();
        outcome
    }

    /// Brings the menu and the window up to date after something that the engine does not see.
    pub fn announce_change(&self) {
        self.own_change.notify_one();
    }

    pub async fn announced_change(&self) {
        self.own_change.notified().await;
    }

    /// Announced, since the engine tells of nothing while a command keeps the recording on.
    pub fn record_calls(&self, on: bool) {
        self.engine.record_calls(on);
        self.announce_change();
    }

    /// Opens a server's sign-in page, and waits for the user. Asking again replaces the attempt,
    /// which then gives `false`.
    pub async fn sign_in(&self, server: &str) -> Result<bool, Failure> {
        let attempts = || self.sign_ins.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(earlier) = attempts().remove(server) {
            earlier.abort();
        }
        let (url, done) = self.engine.sign_in(server).await?;
        opener::open(url)?;
        let attempt = tokio::spawn(done);
        attempts().insert(server.to_owned(), attempt.abort_handle());
        Ok(attempt.await.ok().transpose()?.is_some())
    }
}
