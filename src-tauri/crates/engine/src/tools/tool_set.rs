//! One list of tools, as a host gets it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use mcp_router_telemetry::RoutingEvent;

use super::mode::host_searches;
use super::{Mode, ToolSession, instructions, own, shape};
use crate::catalogue::{ListedTool, View};
use crate::search::Decision;
use crate::wire::{self, Json, Object};

pub(super) struct ToolSet {
    pub view: Arc<View>,
    pub digest: u64,
    /// Recorded if the host fetches the set. One that a query shaped has been recorded already.
    pub event: Option<RoutingEvent>,
    mode: Mode,
    /// In the snapshot's order, so that an equal set is an equal list.
    tools: Vec<usize>,
    server_list: String,
}

impl ToolSet {
    pub async fn new(
        session: &ToolSession,
        decision: &Decision,
        event: Option<RoutingEvent>,
    ) -> Self {
        let (view, mut tools) = (decision.view.clone(), decision.selected.clone());
        tools.sort_unstable();
        let mode = Mode::of(&view);
        let server_list = match mode {
            Mode::Routed => {
                let outline = view.snapshot.outline(&session.search.services).await;
                own::server_list(&view, Some(&outline))
            }
            Mode::All => own::server_list(&view, None),
            Mode::Plain => String::new(),
        };
        let mut digest = DefaultHasher::new();
        (mode, &server_list, own::listed_in(mode, &view).count()).hash(&mut digest);
        for listed in tools.iter().map(|tool| view.tool(*tool)) {
            (&listed.names.name, listed.tool.digest).hash(&mut digest);
        }
        Self {
            digest: digest.finish(),
            view,
            event,
            mode,
            tools,
            server_list,
        }
    }

    pub fn tools(&self) -> impl Iterator<Item = &ListedTool> {
        self.tools.iter().map(|tool| self.view.tool(*tool))
    }

    pub fn to_json(&self, session: &ToolSession) -> Json {
        let (view, mode) = (&self.view, self.mode);
        let own = own::listed_in(mode, view)
            .map(|tool| wire::json(&(tool.definition)(mode, &self.server_list)));
        // With every tool at hand the model never searches, so instructions have to come with the tools.
        let mut unsaid = match mode {
            Mode::All => session.instructions.left_out(view),
            _ => Vec::new(),
        };
        let loads_one_by_one = host_searches(view);
        let renamed = self.tools().map(|listed| {
            let mut definition = listed.tool.members().with("name", &listed.names.name);
            shape::definition(session, view, &listed.names.server, &mut definition);
            if unsaid.contains(&listed.server) && !listed.tool.marks.is_app_only {
                let section = instructions::section(view.server(listed.server));
                definition.set(
                    "description",
                    &format!("{}\n\n{section}", listed.tool.description),
                );
                unsaid.retain(|server| loads_one_by_one || *server != listed.server);
            }
            definition.to_json()
        });
        Object::default()
            .with("tools", &own.chain(renamed).collect::<Vec<_>>())
            .to_json()
    }
}
