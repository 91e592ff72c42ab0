//! One routing decision: rank, pick servers, select, and say what happened.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Instant;

use mcp_router_routing::{RankOptions, RankedTool, Ranking, SelectOptions, abridge};
use mcp_router_telemetry::{Door, PickSource, RoutingEvent, Timestamp};
use tokio_util::sync::CancellationToken;

use super::{Picker, Search, filters, lessons, pick, report};
use crate::catalogue::View;
use crate::limits::MAX_QUERY_CHARS;

pub(crate) struct Request {
    pub view: Arc<View>,
    pub door: Door,
    /// `None` for a list that no query has shaped.
    pub query: Option<String>,
    /// Each line of the query is a step, which is ranked by itself.
    pub has_steps: bool,
    /// Some of the view's tools, in its order, in place of all.
    pub candidates: Option<Vec<usize>>,
    /// The candidates that the query does not match are results too, after the others.
    pub browses: bool,
    /// What a list that no query has shaped starts from.
    pub most_used: Arc<[Arc<str>]>,
    pub picker: Picker,
    /// Ends the wait for the router model.
    pub cancel: CancellationToken,
}

impl Request {
    pub fn new(view: Arc<View>, door: Door, query: Option<&str>) -> Self {
        let query = query.map(|query| match query.chars().nth(MAX_QUERY_CHARS) {
            Some(_) => abridge(query, MAX_QUERY_CHARS),
            None => query.to_owned(),
        });
        let cancel = CancellationToken::new();
        Self {
            view,
            door,
            query,
            has_steps: false,
            candidates: None,
            browses: false,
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

pub(crate) async fn decide(search: &Search, mut request: Request) -> Decision {
    let (began, view, plugins) = (Instant::now(), request.view.clone(), search.plugins.chain());
    let (asked, is_narrowed) = (request.query.clone(), request.candidates.is_some());
    let mut candidates = (request.candidates.take()).unwrap_or_else(|| view.tools.clone());
    filters::before(&plugins, &mut request, &mut candidates).await;
    let mut offered = vec![false; view.snapshot.tools.len()];
    (candidates.iter()).for_each(|tool| offered[*tool] = view.offers(*tool));

    let size = (search.size_of_list)(&view);
    let cap = size.cap.unwrap_or(usize::MAX);
    let routing_ran =
        size.cap.is_some() && view.servers.len() > view.snapshot.applied.config.routing_threshold;
    let mut event = RoutingEvent {
        time: Timestamp::now(),
        door: request.door,
        routing_ran,
        bypassed_routing: !routing_ran,
        pick_source: routing_ran.then_some(PickSource::Keyword),
        ..RoutingEvent::default()
    };
    let mut ranking = match &request.query {
        Some(query) => Some(rank(search, &request, query, &offered).await),
        None => None,
    };
    let picked = match &mut ranking {
        Some(ranking) if routing_ran => pick::servers(search, &request, ranking, &mut event).await,
        // Before any query, the built-in choice is every server.
        _ => {
            event.servers = pick::names(&view, &view.servers);
            None
        }
    };
    event.selected_server_count = picked.as_ref().map_or(view.servers.len(), Vec::len) as u32;

    let mut decision = Decision {
        ranked: ranking
            .as_ref()
            .map(|it| it.tools.clone())
            .unwrap_or_default(),
        fits: ranking.as_ref().is_some_and(|ranking| ranking.fits),
        selected: Vec::new(),
        view: view.clone(),
        query: asked,
        is_narrowed,
        ranking,
        event,
    };
    let pool = Pool {
        candidates: &candidates,
        offered: &offered,
        picked: picked.as_deref(),
        cap,
    };
    select(search, &request, &pool, &mut decision).await;
    let query = request.query.as_deref().map(str::trim);
    if let Some(named) = query
        .and_then(|it| view.resolve(it))
        .filter(|it| offered[*it])
    {
        decision.put_first(named);
    }
    if request.browses {
        decision.add_unranked(offered);
        decision.fits |= query == Some("");
    }
    filters::after(&plugins, &request, &mut decision, cap, began.elapsed()).await;
    report::complete_event(&search.services, &mut decision, &size, began);
    decision
}

/// What a list is selected from.
struct Pool<'a> {
    candidates: &'a [usize],
    offered: &'a [bool],
    /// `None` for all servers.
    picked: Option<&'a [usize]>,
    cap: usize,
}

async fn select(search: &Search, request: &Request, pool: &Pool<'_>, decision: &mut Decision) {
    let view = &request.view;
    let pinned = view.pinned();
    let beyond = (pinned.iter()).filter(|tool| pool.candidates.binary_search(tool).is_err());
    let whole: Vec<_> = beyond.chain(pool.candidates).copied().collect();
    let picks_servers = decision.event.routing_ran && decision.ranking.is_some();
    if !picks_servers && whole.len() <= pool.cap {
        decision.selected = whole;
        return;
    }
    let options = SelectOptions {
        max_tools: pool.cap,
        min_per_intent: view.snapshot.applied.config.min_per_intent,
        always_include: &pinned,
    };
    let selection = match &decision.ranking {
        Some(ranking) => ranking.select(pool.picked, &options),
        None => {
            let used: Vec<_> = (request.most_used.iter())
                .filter_map(|it| view.named(it))
                .collect();
            let outline = view.snapshot.outline(&search.services).await;
            outline.select_initial(&used, Some(pool.offered), &options)
        }
    };
    (decision.selected, decision.event.capped) = (selection.tools, selection.capped);
}

async fn rank(search: &Search, request: &Request, query: &str, offered: &[bool]) -> Ranking {
    let (view, has_steps) = (request.view.clone(), request.has_steps);
    let recent: Vec<_> = (search.usage.recent().iter())
        .filter_map(|it| view.named(it))
        .collect();
    let semantic = search.semantic.index_for(&view.snapshot);
    let index = view.search_index(&search.services).await;
    let (query, offered, learned) = (query.to_owned(), offered.to_vec(), search.lessons.clone());
    let rank = move || {
        let options = RankOptions {
            semantic: semantic.as_deref(),
            semantic_threshold: view.snapshot.applied.config.semantic_threshold as f32,
            visible: Some(&offered),
            recent: &recent,
        };
        let lessons = lessons::for_view(&learned, &view);
        match has_steps {
            true => index.rank_steps(&query.lines().collect::<Vec<_>>(), &options, &lessons),
            false => index.rank_with(&query, &options, &lessons),
        }
    };
    let ranking = search.services.blocking(rank).await;
    if ranking.encoder_ran || ranking.encoder_error.is_some() {
        (search.semantic).note_query(ranking.encoder_error.as_ref().map(ToString::to_string));
    }
    ranking
}

impl Decision {
    /// What is listed: in the order of the ranking, and then what that leaves out.
    pub fn selected_best_first(&self) -> Vec<RankedTool> {
        let mut unranked: HashSet<_> = self.selected.iter().collect();
        let mut tools = self.ranked.clone();
        tools.retain(|ranked| unranked.remove(&ranked.tool));
        let rest = self.selected.iter().filter(|tool| unranked.contains(tool));
        tools.extend(rest.map(|&tool| RankedTool { tool, score: 0.0 }));
        tools
    }

    /// The first results, or those of each step. A plugin may have taken some out of the ranking.
    pub fn results(&self, limit: usize) -> Vec<Vec<usize>> {
        let all = || self.ranked.iter().map(|ranked| ranked.tool);
        if self.steps().is_empty() {
            return vec![all().take(limit).collect()];
        }
        let is_left: HashSet<_> = all().collect();
        let of_step = |step: &Ranking| {
            let tools = step.tools.iter().map(|ranked| ranked.tool);
            tools
                .filter(|it| is_left.contains(it))
                .take(limit)
                .collect()
        };
        self.steps().iter().map(of_step).collect()
    }

    /// The same as one list, best first, with each tool once.
    pub fn shown(&self, limit: usize) -> Vec<usize> {
        let shown: HashSet<_> = self.results(limit).into_iter().flatten().collect();
        let all = self.ranked.iter().map(|ranked| ranked.tool);
        let in_order = all.filter(|tool| shown.contains(tool));
        in_order.take(shown.len()).collect()
    }

    pub fn steps(&self) -> &[Ranking] {
        self.ranking.as_ref().map_or(&[], Ranking::steps)
    }

    /// Whether only a lesson brought the tool among the first results.
    pub fn owes_to_lesson(&self, tool: usize, limit: usize) -> bool {
        let place = self.ranking.as_ref().and_then(|it| it.unaided_place(tool));
        place.is_some_and(|place| place >= limit)
    }

    fn add_unranked(&mut self, mut tools: Vec<bool>) {
        (self.ranked.iter()).for_each(|ranked| tools[ranked.tool] = false);
        let unranked = (0..tools.len()).filter(|tool| tools[*tool]);
        (self.ranked).extend(unranked.map(|tool| RankedTool { tool, score: 0.0 }));
    }

    fn put_first(&mut self, tool: usize) {
        let score = self.ranked.first().map_or(0.0, |best| best.score);
        self.ranked.retain(|ranked| ranked.tool != tool);
        self.ranked.insert(0, RankedTool { tool, score });
        self.fits = true;
    }
}
