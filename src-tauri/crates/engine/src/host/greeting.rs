//! The start of a connection: who the host is, where it works, and what the router tells it.

use std::sync::Arc;
use std::time::Duration;

use serde_json::json;
use tokio::time::{Instant, timeout};

use super::identity::Identity;
use super::{Caller, Connection};
use crate::Engine;
use crate::backend::Kind;
use crate::catalogue::View;
use crate::wire::revision::{self, SERVER_INFO_KEY, VERSION_KEY};
use crate::wire::{Object, Outcome, RpcError};
use crate::workspace::Workspace;

/// A host's first lists wait this long for those that are unknown, counted from when it attached.
pub(crate) const FIRST_LIST_WAIT: Duration = Duration::from_secs(3);
/// The part of that which the greeting waits, since instructions cannot be sent later.
const GREETING_WAIT: Duration = Duration::from_millis(1500);
const ROOTS_WAIT: Duration = Duration::from_secs(2);
/// Instructions past this are given by `find_tools`, with their server's first tool.
const MAX_INSTRUCTION_BYTES: usize = 16 << 10;

const RELAYED_EXTENSIONS: [&str; 2] = [
    "io.modelcontextprotocol/tasks",
    "io.modelcontextprotocol/ui",
];

const INSTRUCTIONS: &str = "MCP Router stands in front of several MCP servers and lists only some of their tools. \
    When you need a tool that is not listed, call find_tools with what you want to do, in plain words, before you \
    conclude that there is none. Run what it finds with call_tool, or with call_read_tool if it is read-only. \
    A listed tool can also be called by its name.";

impl Engine {
    /// Whose request this is: by its `_meta` in 2026-07-28, and otherwise by the handshake.
    pub(super) fn identify(
        &self,
        connection: &Connection,
        method: &str,
        params: &Object,
        meta: &mut Object,
    ) -> Result<Arc<Identity>, RpcError> {
        let known = connection.identity();
        let identity = match &known {
            _ if method == "initialize" => Arc::new(Identity::from_initialize(params)),
            Some(known) if !known.is_modern() && !meta.has(VERSION_KEY) => return Ok(known.clone()),
            None if method == "ping" && !meta.has(VERSION_KEY) => {
                return Ok(Arc::new(Identity::of_user()));
            }
            _ => Arc::new(Identity::take_from_meta(meta)?),
        };
        if known.is_none() || method == "initialize" {
            connection.state.lock().identity = Some(identity.clone());
            let gives_roots = !identity.is_modern() && identity.can_answer("roots/list", params);
            self.move_host(
                connection,
                (!gives_roots).then(|| connection.launch_workspace.clone()),
            );
        }
        Ok(identity)
    }

    /// Asks a host of an older revision for its roots. An answer counts however late it comes.
    pub(super) async fn learn_roots(self, connection: Arc<Connection>) {
        if let Some(caller) = Caller::between_requests(&connection) {
            self.adopt_roots(
                &connection,
                caller.ask("roots/list", Object::default()).await,
            );
        }
    }

    /// A 2026-07-28 host can be asked only within a call, so it is asked once, and only if a backend depends on it.
    pub(super) async fn learn_roots_within(&self, connection: &Connection, caller: &Caller) {
        let depends = || {
            self.catalogue()
                .backends
                .iter()
                .any(|backend| backend.depends_on_workspace())
        };
        if caller.identity.can_answer("roots/list", &Object::default())
            && depends()
            && !std::mem::replace(&mut connection.state.lock().was_asked_for_roots, true)
        {
            self.adopt_roots(
                connection,
                caller.ask("roots/list", Object::default()).await,
            );
        }
    }

    fn adopt_roots(&self, connection: &Connection, answer: Outcome) {
        let roots = Object::of(answer.ok().as_deref())
            .get::<Workspace>("roots")
            .filter(|roots| !roots.is_empty());
        self.move_host(
            connection,
            Some(roots.unwrap_or_else(|| connection.launch_workspace.clone())),
        );
    }

    fn move_host(&self, connection: &Connection, workspace: Option<Workspace>) {
        let before = connection.workspace.send_replace(workspace.clone());
        let mut state = connection.state.lock();
        state.view = None;
        if before.is_some() && before != workspace {
            state.subscriptions.clear();
        }
        drop(state);
        connection.listed.changed.send_replace(());
        self.hosts_changed();
    }

    pub(super) async fn await_workspace(&self, connection: &Connection) {
        if connection.workspace.borrow().is_some() {
            return;
        }
        let mut workspace = connection.workspace.subscribe();
        if timeout(ROOTS_WAIT, workspace.wait_for(Option::is_some))
            .await
            .is_err()
        {
            self.move_host(connection, Some(connection.launch_workspace.clone()));
        }
    }

    /// What the host may see now.
    pub(crate) fn view(&self, connection: &Connection) -> Arc<View> {
        let catalogue = self.catalogue();
        let cached = connection
            .state
            .lock()
            .view
            .clone()
            .filter(|view| Arc::ptr_eq(&view.catalogue, &catalogue));
        cached.unwrap_or_else(|| {
            let view = Arc::new(View::new(catalogue, connection.viewer()));
            connection.state.lock().view.insert(view).clone()
        })
    }

    /// The view once its unknown lists have come, or the host has waited long enough.
    pub(super) async fn first_view(&self, connection: &Connection, kind: Kind) -> Arc<View> {
        self.view_by(connection, kind, connection.attached_at + FIRST_LIST_WAIT)
            .await
    }

    async fn view_by(&self, connection: &Connection, kind: Kind, deadline: Instant) -> Arc<View> {
        let viewer = connection.viewer();
        let is_loaded = || {
            !self
                .backends()
                .iter()
                .any(|backend| backend.is_loading(&viewer, kind) && backend.admits(&viewer))
        };
        if Instant::now() < deadline {
            self.services().wait_until(deadline, is_loaded).await;
        }
        self.view(connection)
    }

    /// The answer to `initialize` and to `server/discover`.
    pub(super) async fn greet(&self, connection: &Connection, identity: &Identity) -> Object {
        let view = self
            .view_by(
                connection,
                Kind::Tools,
                connection.attached_at + GREETING_WAIT,
            )
            .await;
        let mut instructions = INSTRUCTIONS.to_owned();
        for server in &view.servers {
            if let Some(briefing) = connection.briefing(
                &view,
                *server,
                MAX_INSTRUCTION_BYTES.saturating_sub(instructions.len()),
            ) {
                instructions += &briefing;
            }
        }
        // All of them always, since a backend that has one may be added later.
        let mut capabilities = json!({
            "tools": { "listChanged": true },
            "prompts": { "listChanged": true },
            "resources": { "listChanged": true, "subscribe": true },
            "completions": {},
            "logging": {},
        });
        if identity.is_modern() {
            let extensions = view.servers.iter().filter_map(|server| {
                view.server(*server).listing.greeting.capabilities["extensions"].as_object()
            });
            let relayed = extensions
                .flatten()
                .filter(|(name, _)| RELAYED_EXTENSIONS.contains(&name.as_str()));
            capabilities["extensions"] = relayed
                .map(|(name, settings)| (name.clone(), settings.clone()))
                .collect();
        } else if identity.revision == revision::LEGACY[0] {
            capabilities["tasks"] =
                json!({ "list": {}, "cancel": {}, "requests": { "tools": { "call": {} } } });
        }
        let greeting = Object::default()
            .with("capabilities", &capabilities)
            .with("instructions", &instructions);
        if identity.is_modern() {
            let meta = Object::default().with(SERVER_INFO_KEY, &revision::implementation());
            greeting
                .with("supportedVersions", &revision::supported())
                .with("_meta", &meta)
        } else {
            greeting
                .with("protocolVersion", identity.revision)
                .with("serverInfo", &revision::implementation())
        }
    }
}

impl Connection {
    /// A server's own instructions, if they fit and this host has not had them.
    pub(super) fn briefing(&self, view: &View, server: usize, room: usize) -> Option<String> {
        let server = view.server(server);
        let instructions = server.listing.greeting.instructions.trim();
        let is_due = !instructions.is_empty()
            && instructions.len() <= room
            && self
                .state
                .lock()
                .briefed
                .insert(server.backend.name.clone());
        is_due.then(|| {
            format!(
                "\n\n## Instructions of the server \"{}\"\n{instructions}",
                server.backend.name
            )
        })
    }
}
