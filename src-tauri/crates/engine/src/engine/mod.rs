//! The engine's public face. Each method hands its work to one of the parts.

mod builder;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use mcp_router_config::{
    Backend, Config, Entry, EntryError, NewEntry, Paths, RouterModel, Settings,
};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

pub use builder::EngineBuilder;

use crate::control::{Control, checks, command, route, sign_in, status};
use crate::http_server::{HttpServer, Token};
use crate::remote::RemoteError;
use crate::socket::{Command, EngineLock, Listening, SocketError};
use crate::wire::{Json, Link};
use crate::{
    Attachment, BackendError, Checked, Explanation, HostContext, ModelTrial, RelevantTool, Status,
    ToolInfo, host,
};

/// Longer than it takes to kill a backend that ignores every request to stop.
const SHUTDOWN_WAIT: Duration = Duration::from_secs(6);

/// A running router. Clones share it, and it runs until [`shutdown`](Self::shutdown).
///
/// Its tasks run on the Tokio runtime that started it. Its methods may be awaited on any.
#[derive(Clone)]
pub struct Engine {
    control: Arc<Control>,
    telemetry_written: watch::Sender<()>,
}

impl Engine {
    /// An engine that follows `paths.config_file`, and keeps its caches and history in the other paths.
    pub fn builder(paths: Paths) -> EngineBuilder {
        EngineBuilder::new(paths)
    }

    /// All that is in force.
    pub fn settings(&self) -> Arc<Settings> {
        self.control.services.applied().config.clone()
    }

    /// The part of [`settings`](Self::settings) that a [`Config`] can hold.
    pub fn config(&self) -> Arc<Config> {
        Arc::new(self.settings().config().clone())
    }

    pub fn paths(&self) -> &Paths {
        &self.control.services.paths
    }

    /// The secrets, in the store that is in force.
    pub fn keyring(&self) -> mcp_router_config::Keyring {
        self.control.services.keyring.clone()
    }

    /// Reads router.json and the list of secrets now, without waiting for the watcher to see a change.
    pub async fn reload(&self) {
        self.control.reloader.reload().await;
    }

    /// The text of router.json that is in force, from which a deleted file can be restored.
    pub fn last_good_text(&self) -> Option<String> {
        self.control.reloader.last_good_text.lock().clone()
    }

    /// Saves this engine's use counts, and takes in what others did to theirs. Blocks on the disk.
    pub fn sync_use_counts(&self) {
        self.control.search.usage.save();
    }

    /// What routing has learned, with the lessons that only this engine holds.
    pub fn lessons(&self) -> crate::Lessons {
        self.control.search.lessons.clone()
    }

    /// Serves a host until its link ends or the engine shuts down, then cancels its requests.
    pub async fn attach(&self, link: Link, attachment: Attachment) {
        self.attach_host(link, attachment.into()).await;
    }

    /// The same, with all that a shim knows of its host.
    pub async fn attach_host(&self, link: Link, context: HostContext) {
        host::attach(&self.control.hosts, link, context).await;
    }

    /// Serves shims and commands in the background, until the engine shuts down.
    pub fn serve(&self, lock: EngineLock) -> Result<(), SocketError> {
        let _runtime = self.control.services.runtime.enter();
        Listening::start(lock).map(|socket| self.serve_on(socket))
    }

    /// The same on a socket that was opened before the engine started.
    pub fn serve_on(&self, socket: Listening) {
        socket.hand_to(&self.control);
    }

    /// Does what a command asks, as it does for one that comes over the socket.
    pub async fn execute(&self, command: &Command) -> Json {
        command::execute(&self.control, command).await
    }

    /// The same for the requests that came after [`Command`].
    pub async fn answer(&self, request: &crate::socket::Request) -> Json {
        crate::control::request::answer(&self.control, request).await
    }

    /// Lets `mcp-router logs` reach an engine that is not the shared one, until it shuts down.
    pub fn serve_logs(&self) {
        crate::socket::serve_logs(&self.control);
    }

    /// How a backend last failed in any engine, unless it has started or changed since. Blocks on the disk.
    pub fn last_failure(&self, name: &str) -> Option<BackendError> {
        crate::backend::LastFailure::read(&self.control.services, name)
    }

    pub fn status(&self) -> Status {
        status::status(&self.control)
    }

    /// The `.mcp-router.json` of each folder that an attached host has open, allowed or not.
    pub fn open_projects(&self) -> Vec<crate::OpenProject> {
        crate::control::projects::open_projects(&self.control)
    }

    /// How many changed or new tools wait for the user. [`ToolChanges`](crate::ToolChanges) has them.
    pub fn waiting_changes(&self) -> usize {
        status::waiting_changes(&self.control)
    }

    /// Starts to keep the latest calls in memory, or stops and forgets them.
    pub fn record_calls(&self, on: bool) {
        self.control.hosts.dispatcher.recent.switch(on);
    }

    /// By [`record_calls`](Self::record_calls).
    pub fn is_told_to_record_calls(&self) -> bool {
        self.control.hosts.dispatcher.recent.is_switched_on()
    }

    /// Also while a command follows the calls.
    pub fn is_recording_calls(&self) -> bool {
        self.control.hosts.dispatcher.recent.is_on()
    }

    /// Those with a higher id than `after`, oldest first.
    pub fn recent_calls(&self, after: u32) -> Vec<crate::RecentCall> {
        self.control.hosts.dispatcher.recent.since(after)
    }

    /// Fires when a recorded call begins or ends.
    pub fn call_changes(&self) -> watch::Receiver<()> {
        self.control.hosts.dispatcher.recent.changed.subscribe()
    }

    /// Why the export to `telemetry.otlp` fails. It is among the status's problems too.
    pub fn otlp_trouble(&self) -> Option<String> {
        self.control.services.otlp.trouble()
    }

    /// Fires when the status, the tools or the text of router.json may have changed.
    pub fn changes(&self) -> watch::Receiver<()> {
        self.control.services.changes.subscribe()
    }

    /// Fires when this engine has stored events.
    pub fn telemetry_changes(&self) -> watch::Receiver<()> {
        self.telemetry_written.subscribe()
    }

    /// The known tools of every enabled backend, those in `disabledTools` included.
    pub fn tools(&self) -> Vec<ToolInfo> {
        status::tools(&self.control.catalogue)
    }

    /// A tool's definition as its backend gave it, by the name in [`tools`](Self::tools).
    pub fn tool_definition(&self, name: &str) -> Option<Json> {
        status::tool_definition(&self.control.catalogue, name)
    }

    /// The last lines that a backend printed, with known secrets masked.
    pub fn backend_log(&self, name: &str) -> Vec<String> {
        let backend = self.control.backends.get(name);
        backend.map(|it| it.log.lines()).unwrap_or_default()
    }

    /// Tries a failed encoder again now.
    pub fn retry_encoder(&self) {
        self.control.search.semantic.retry.notify_waiters();
    }

    /// Allows or refuses a call in [`Status::confirmations`].
    pub fn answer_confirmation(&self, id: u32, allow: bool) {
        let open = self.control.hosts.dispatcher.confirmations.iter();
        open.for_each(|open| open.answer(id, allow));
    }

    /// The tools that a host would be listed for this message, best first.
    ///
    /// `exclude` names tools as router.json does. Cancelling ends the wait for backends that are
    /// starting and for the router model; the built-in choice is then returned.
    pub async fn relevant_tools(
        &self,
        message: &str,
        exclude: &[&str],
        cancel: &CancellationToken,
    ) -> Vec<RelevantTool> {
        route::relevant_tools(&self.control.search, message, exclude, cancel).await
    }

    /// Routes a query over all servers, and gives the reasons for `limit` tools: those that a host
    /// would be listed, and the runners-up.
    pub async fn explain(&self, query: &str, limit: usize) -> Explanation {
        route::explain(&self.control.search, query, limit).await
    }

    /// The first `limit` of the ranking alone, without a trace in telemetry, for measuring.
    pub async fn explain_unrecorded(&self, query: &str, limit: usize) -> Explanation {
        route::explain_unrecorded(&self.control.search, query, limit).await
    }

    /// Waits for unknown lists and for the semantic index, and returns what is still loading after `patience`.
    pub async fn settle(&self, patience: Duration) -> Vec<String> {
        route::settle(&self.control.search, patience).await
    }

    /// Starts a backend afresh, whatever state it is in.
    pub fn restart(&self, name: &str) -> Result<(), BackendError> {
        self.control.backends.restart(name)
    }

    /// Whether a backend of router.json, as the file is now, answers. It is started if need be.
    pub async fn check_backend(&self, name: &str) -> Result<Checked, BackendError> {
        checks::check_backend(&self.control, name).await
    }

    /// Starts an entry that need not be saved, lists its tools, and stops it.
    ///
    /// `${workspaceFolder}` is the first of its `workspaces` that is a folder, or else an empty temporary one.
    pub async fn test_entry(&self, entry: Entry) -> Result<Checked, BackendError> {
        checks::test_entry(&self.control, entry).await
    }

    /// Like [`test_entry`](Self::test_entry), with the entry's secrets masked in all that the server says.
    pub async fn test_new_entry(&self, new: &NewEntry) -> Result<Checked, BackendError> {
        let entry = new.for_test(&self.control.services.redactor);
        let invalid = |error: EntryError| BackendError::new(error.code(), error.to_string());
        self.test_entry(entry.map_err(invalid)?).await
    }

    /// Like [`test_entry`](Self::test_entry), but as for a host with this workspace and these variables.
    ///
    /// Its lists go to the cache, so that once the entry is saved no engine starts it only to list it.
    pub async fn check_entry(
        &self,
        entry: Entry,
        workspace: Option<PathBuf>,
        variables: impl IntoIterator<Item = (String, String)>,
    ) -> Result<Checked, BackendError> {
        checks::check_entry(
            &self.control,
            entry,
            workspace,
            variables.into_iter().collect(),
        )
        .await
    }

    /// Like [`test_entry`](Self::test_entry), for an entry without later keys.
    pub async fn test_backend(&self, entry: Backend) -> Result<Checked, BackendError> {
        self.test_entry(entry.into()).await
    }

    /// Calls an enabled tool for the user. Any failure is a result with `isError`, and known secrets are masked.
    pub async fn try_tool(&self, name: &str, arguments: Json) -> Json {
        checks::try_tool(&self.control, name, arguments).await
    }

    /// Asks a model, which need not be the configured one, to choose between two made-up servers.
    pub async fn test_router_model(&self, model: RouterModel) -> ModelTrial {
        checks::test_router_model(&self.control.services, model).await
    }

    /// Gives the page for the user to open, and a future that completes once they have signed in there.
    ///
    /// The backend then starts afresh. Dropping the future gives up.
    pub async fn sign_in(
        &self,
        name: &str,
    ) -> Result<
        (
            String,
            impl Future<Output = Result<(), RemoteError>> + Send + use<>,
        ),
        RemoteError,
    > {
        sign_in::sign_in(self.control.backends.clone(), name).await
    }

    /// Forgets the backend's tokens, in every engine.
    pub async fn sign_out(&self, name: &str) -> Result<(), RemoteError> {
        sign_in::sign_out(&self.control.backends, name).await
    }

    /// Detaches the hosts, stops the backends, and saves what is not yet saved.
    pub async fn shutdown(&self) {
        self.control
            .services
            .run(shut_down(self.control.clone()))
            .await;
    }

    #[cfg(test)]
    pub(crate) fn into_control(self) -> Arc<Control> {
        self.control
    }
}

async fn shut_down(control: Arc<Control>) {
    let (services, search) = (&control.services, control.search.clone());
    services.closing.cancel();
    control.backends.close();
    services.background.close();
    let _ = tokio::time::timeout(SHUTDOWN_WAIT, services.background.wait()).await;
    let save = move || {
        search.usage.save();
        search.recorder.flush();
        search.services.otlp.finish();
    };
    services.blocking(save).await;
}

impl HttpServer {
    /// Serves until it is dropped. Without a token, every program on this computer may connect.
    pub async fn serve(self, engine: Engine, token: Option<Token>) {
        self.serve_hosts(engine.control.hosts.clone(), token).await;
    }
}
