//! One routing decision, whichever door it came by: rank, pick servers, select, and say what happened.

mod filters;
mod pick;
mod report;
pub(crate) mod router_model;
mod semantic;

use std::sync::Arc;
use std::time::Instant;

use mcp_router_routing::{RankOptions, RankedTool, Ranking, SelectOptions};
use mcp_router_telemetry::{Door, PickSource, RoutingEvent, Timestamp};
use tokio_util::sync::CancellationToken;

pub(crate) use pick::Picker;
pub(crate) use semantic::Semantic;
pub use semantic::model_hub;

use crate::Engine;
use crate::catalogue::View;
use crate::host::META_TOOLS;
use crate::limits::MAX_QUERY_CHARS;

pub(crate) struct Request {
    pub view: Arc<View>,
    pub door: Door,
    /// `None` for a list that no query has shaped.
    pub query: Option<String>,
    /// Some of the view's tools, in place of all.
    pub candidates: Option<Vec<usize>>,
    /// What such a list starts from.
    pub most_used: Arc<[Arc<str>]>,
    pub picker: Picker,
    /// Ends the wait for the router model.
    pub cancel: CancellationToken,
}

impl Request {
    pub fn new(view: Arc<View>, door: Door, query: Option<&str>) -> Self {
        let query = query.map(|query| query.chars().take(MAX_QUERY_CHARS).collect());
        let cancel = CancellationToken::new();
        Self {
            view,
            door,
            query,
            candidates: None,
            most_used: Arc::default(),
            picker: Picker::Model,
            cancel,
        }
    }
}

pub(crate) struct Decision {
    pub view: Arc<View>,
    pub query: Option<String>,
    /// Only some of the view's tools were candidates, so `selected` is no list for a host.
    pub is_narrowed: bool,
    pub ranking: Option<Ranking>,
    /// What a search returns, best first.
    pub ranked: Vec<RankedTool>,
    /// Whether the best of them fit the query well.
    pub fits: bool,
    /// What a host is listed, best first.
    pub selected: Vec<usize>,
    pub event: RoutingEvent,
}

impl Engine {
    /// Decides and records. If the caller goes away, the router model is given up on and the event is still recorded.
    pub(crate) async fn route(&self, mut request: Request) -> Decision {
        request.cancel = request.cancel.child_token();
        let _abandoned = request.cancel.clone().drop_guard();
        let engine = self.clone();
        self.run(async move {
            let decision = engine.decide(request).await;
            engine.record_routing(decision.event.clone());
            decision
        })
        .await
    }

    pub(crate) async fn decide(&self, mut request: Request) -> Decision {
        let (began, view) = (Instant::now(), request.view.clone());
        let config = &view.catalogue.settings.config;
        let is_narrowed = request.candidates.is_some();
        let mut candidates = request
            .candidates
            .take()
            .unwrap_or_else(|| view.tools.clone());
        let asked = request.query.clone();
        filters::before(&mut request, &mut candidates).await;
        let mut visible = vec![false; view.visible.len()];
        candidates.iter().for_each(|tool| visible[*tool] = true);

        let mut event = RoutingEvent {
            time: Timestamp::now(),
            door: request.door,
            ..RoutingEvent::default()
        };
        let cap = if config.smart_routing {
            config.max_tools.saturating_sub(META_TOOLS.len())
        } else {
            usize::MAX
        };
        event.routing_ran = config.smart_routing && view.servers.len() > config.routing_threshold;
        event.bypassed_routing = !event.routing_ran;
        event.pick_source = event.routing_ran.then_some(PickSource::Keyword);
        // Before any query, the built-in choice is every server.
        let picks_servers = event.routing_ran && request.query.is_some();
        let pinned: Vec<_> = view
            .tools
            .iter()
            .copied()
            .filter(|tool| view.tool(*tool).always_include)
            .collect();
        let options = SelectOptions {
            max_tools: cap,
            min_per_intent: config.min_per_intent,
            always_include: &pinned,
        };
        let mut ranking = match &request.query {
            Some(query) => Some(self.rank(&view, query, &visible).await),
            None => None,
        };

        let picked = match &mut ranking {
            Some(ranking) if picks_servers => self.pick(&request, ranking, &mut event).await,
            _ => {
                event.servers = pick::names(&view, &view.servers);
                None
            }
        };
        event.selected_server_count = picked.as_ref().map_or(view.servers.len(), Vec::len) as u32;
        let whole = pinned
            .iter()
            .filter(|tool| !visible[**tool])
            .chain(&candidates)
            .copied()
            .collect::<Vec<_>>();
        let selected = if !picks_servers && whole.len() <= cap {
            whole
        } else {
            let selection = match &ranking {
                Some(ranking) => ranking.select(picked.as_deref(), &options),
                None => {
                    let used: Vec<_> = request
                        .most_used
                        .iter()
                        .filter_map(|name| view.named(name))
                        .collect();
                    let outline = view.catalogue.outline(self.services()).await;
                    outline.select_initial(&used, Some(&visible), &options)
                }
            };
            event.capped = selection.capped;
            selection.tools
        };

        let ranked = ranking
            .as_ref()
            .map(|ranking| ranking.tools.clone())
            .unwrap_or_default();
        let fits = ranking.as_ref().is_some_and(|ranking| ranking.fits);
        let mut decision = Decision {
            view: view.clone(),
            query: asked,
            is_narrowed,
            ranking,
            ranked,
            fits,
            selected,
            event,
        };
        if let Some(named) = request
            .query
            .as_ref()
            .and_then(|query| view.resolve(query.trim()))
            .filter(|tool| visible[*tool])
        {
            decision.put_first(named);
        }
        filters::after(&request, &mut decision, cap, began.elapsed()).await;
        self.complete_event(&mut decision, began);
        decision
    }

    async fn rank(&self, view: &View, query: &str, visible: &[bool]) -> Ranking {
        let recent: Vec<_> = self
            .0
            .usage
            .recent()
            .iter()
            .filter_map(|name| view.named(name))
            .collect();
        let semantic = self.0.semantic.index_for(&view.catalogue);
        let semantic_threshold = view.catalogue.settings.config.semantic_threshold as f32;
        let may_encode = semantic.is_some();
        let index = view.catalogue.search_index(self.services()).await;
        let (query, visible) = (query.to_owned(), visible.to_vec());
        let rank = move || {
            let options = RankOptions {
                semantic: semantic.as_deref(),
                semantic_threshold,
                visible: Some(&visible),
                recent: &recent,
            };
            index.rank(&query, &options)
        };
        if !may_encode {
            return rank();
        }
        let ranking = self.services().blocking(rank).await;
        if ranking.encoder_ran || ranking.encoder_error.is_some() {
            self.0.semantic.note_query(
                ranking.encoder_error.as_ref().map(ToString::to_string),
                self.services(),
            );
        }
        ranking
    }
}

impl Decision {
    fn put_first(&mut self, tool: usize) {
        let score = self.ranked.first().map_or(0.0, |best| best.score);
        self.ranked.retain(|ranked| ranked.tool != tool);
        self.ranked.insert(0, RankedTool { tool, score });
        self.fits = true;
    }
}
