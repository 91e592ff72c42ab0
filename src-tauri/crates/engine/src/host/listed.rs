//! The tools that one host is listed, and has been offered.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use mcp_router_config::ToolList;
use mcp_router_telemetry::{Door, PickSource, RoutingEvent};
use parking_lot::Mutex;
use tokio::sync::watch;

use super::announce::Known;
use super::meta_tools::{self, MAX_LIMIT};
use super::{Connection, resources};
use crate::Engine;
use crate::backend::Kind;
use crate::catalogue::View;
use crate::pipeline::{Decision, Picker, Request};
use crate::wire::{self, Json, Object};

pub(super) struct Listed {
    state: Mutex<State>,
    /// As it was when the host attached, so that calls leave the list alone.
    most_used: Arc<[Arc<str>]>,
    /// The lists as the host last fetched them, or was last told that they changed.
    pub known: Known,
    /// Fires when a query or another workspace may have changed the list.
    pub changed: watch::Sender<()>,
}

#[derive(Default)]
struct State {
    /// The latest query, with the servers that the router model picked for it.
    query: Option<(String, Vec<String>)>,
    current: Option<Arc<ToolSet>>,
    fetched: Option<u64>,
    is_stale: bool,
    offered: HashSet<Arc<str>>,
    last_ranking: Vec<Arc<str>>,
}

pub(super) struct ToolSet {
    view: Arc<View>,
    /// In the catalogue's order, so that an equal set is an equal list.
    tools: Vec<usize>,
    /// `None` while smart routing is off, and the meta-tools are not listed.
    server_list: Option<String>,
    pub digest: u64,
    /// Recorded if the host fetches the set. One that a query shaped has been recorded already.
    event: Option<RoutingEvent>,
}

impl Listed {
    pub fn new(most_used: Arc<[Arc<str>]>) -> Self {
        Self {
            state: Mutex::default(),
            most_used,
            known: Known::default(),
            changed: watch::Sender::new(()),
        }
    }
}

impl Connection {
    /// Whether a setting or a server has changed its list since it last fetched it.
    pub fn is_stale(&self) -> bool {
        self.listed.state.lock().is_stale
    }

    /// Whether the host was ever shown a tool, and the tool's place in its last routing.
    pub(super) fn standing_of(&self, name: &Arc<str>) -> (bool, Option<u32>) {
        let state = self.listed.state.lock();
        let place = state.last_ranking.iter().position(|ranked| ranked == name);
        (
            state.offered.contains(name),
            place.map(|place| place as u32 + 1),
        )
    }

    fn follows_queries(&self, view: &View) -> bool {
        let config = &view.catalogue.settings.config;
        config.smart_routing && config.tool_list == ToolList::Dynamic && !self.is_modern()
    }

    fn is_modern(&self) -> bool {
        self.identity().is_some_and(|identity| identity.is_modern())
    }
}

impl Engine {
    /// Takes in a routing whose first `shown` results the model has seen.
    pub(crate) async fn follow_decision(
        &self,
        connection: &Connection,
        decision: &Decision,
        shown: usize,
    ) {
        let view = &decision.view;
        let best = decision
            .ranked
            .iter()
            .take(MAX_LIMIT)
            .map(|ranked| view.tool(ranked.tool).names.name.clone());
        let set = if connection.follows_queries(view) && !decision.is_narrowed {
            Some(self.tool_set_of(decision).await)
        } else {
            None
        };
        let mut state = connection.listed.state.lock();
        state.last_ranking = best.clone().collect();
        state.offered.extend(best.take(shown));
        if let Some(set) = set {
            let by_model = decision.event.pick_source == Some(PickSource::Llm);
            let picked = if by_model {
                decision.event.servers.clone()
            } else {
                Vec::new()
            };
            state.query = decision.query.clone().map(|query| (query, picked));
            state.current = Some(Arc::new(set));
            connection.listed.changed.send_replace(());
        }
    }

    /// Made again only when the host's view has changed.
    pub(super) async fn tool_set(&self, connection: &Connection) -> Arc<ToolSet> {
        loop {
            let view = self.view(connection);
            let (before, query) = {
                let state = connection.listed.state.lock();
                (
                    state.current.clone(),
                    state
                        .query
                        .clone()
                        .filter(|_| connection.follows_queries(&view)),
                )
            };
            if let Some(current) = before
                .as_ref()
                .filter(|current| Arc::ptr_eq(&current.view, &view))
            {
                return current.clone();
            }
            let mut request = Request::new(
                view,
                Door::List,
                query.as_ref().map(|(query, _)| query.as_str()),
            );
            request.picker = Picker::Earlier(query.map(|(_, picked)| picked).unwrap_or_default());
            // In 2026-07-28 the list must be the same for every connection.
            request.most_used = if connection.is_modern() {
                &self.0.most_used_at_start
            } else {
                &connection.listed.most_used
            }
            .clone();
            let decision = self.decide(request).await;
            // The query may have been a hook's prompt.
            let event = Some(RoutingEvent {
                query: None,
                ..decision.event.clone()
            });
            let set = Arc::new(ToolSet {
                event,
                ..self.tool_set_of(&decision).await
            });
            let mut state = connection.listed.state.lock();
            if state.current.as_ref().map(Arc::as_ptr) != before.as_ref().map(Arc::as_ptr) {
                continue; // A query came in meanwhile.
            }
            if before.is_some_and(|before| before.digest != set.digest) {
                state.is_stale = state.fetched.is_some_and(|fetched| fetched != set.digest);
                self.services().status_changed();
            }
            return state.current.insert(set).clone();
        }
    }

    async fn tool_set_of(&self, decision: &Decision) -> ToolSet {
        let (view, mut tools) = (decision.view.clone(), decision.selected.clone());
        tools.sort_unstable();
        let outline = view.catalogue.outline(self.services()).await;
        let server_list = view
            .catalogue
            .settings
            .config
            .smart_routing
            .then(|| meta_tools::server_list(&view, &outline));
        let mut digest = DefaultHasher::new();
        server_list.hash(&mut digest);
        tools
            .iter()
            .map(|tool| view.tool(*tool))
            .for_each(|listed| (&listed.names.name, listed.tool.digest).hash(&mut digest));
        ToolSet {
            view,
            tools,
            server_list,
            digest: digest.finish(),
            event: None,
        }
    }

    pub(super) async fn list_tools(&self, connection: &Connection) -> Json {
        self.first_view(connection, Kind::Tools).await;
        let set = self.tool_set(connection).await;
        let tools = || set.tools.iter().map(|tool| set.view.tool(*tool));
        // A host that fetches before it was told is told all the same: another part of it may hold the old list.
        let was_known = connection.listed.known.has(Kind::Tools);
        if connection.listed.known.set(Kind::Tools, set.digest)
            && was_known
            && !connection.is_modern()
        {
            connection.announce_change(Kind::Tools, None).await;
        }
        let mut state = connection.listed.state.lock();
        state
            .offered
            .extend(tools().map(|listed| listed.names.name.clone()));
        let is_new = state.fetched.replace(set.digest) != Some(set.digest);
        let was_stale = std::mem::take(&mut state.is_stale);
        drop(state);
        if was_stale {
            self.services().status_changed();
        }
        if let Some(event) = set.event.clone().filter(|_| is_new) {
            self.record_routing(event);
        }
        let meta_tools = set
            .server_list
            .iter()
            .flat_map(|servers| meta_tools::definitions(servers))
            .map(|tool| wire::json(&tool));
        let renamed = tools().map(|listed| {
            let mut definition = listed.tool.members().with("name", &listed.names.name);
            resources::expose_app(connection, &set.view, &listed.names.server, &mut definition);
            definition.to_json()
        });
        Object::default()
            .with("tools", &meta_tools.chain(renamed).collect::<Vec<_>>())
            .to_json()
    }
}
