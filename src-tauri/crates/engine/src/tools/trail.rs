//! The searches that one connection made since its last call, and what the next call teaches about them.

use std::sync::Arc;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use mcp_router_routing::abridge;
use parking_lot::Mutex;

use super::ToolSession;
use super::find::RESULTS_WITH_SCHEMA;
use crate::learning::Outcome;
use crate::search::Decision;

const MAX_SEARCHES: usize = 4;
/// An older search was for something else.
const MAX_AGE: Duration = Duration::from_secs(10 * 60);
const MAX_QUERY_BYTES: usize = 1000;

#[derive(Clone)]
pub(super) struct Searched {
    /// `None` where it cannot stand for one tool: it had no step or several, or was kept to one server.
    query: Option<String>,
    at: Instant,
    shown: Vec<Arc<str>>,
    /// Those that it would have put first without any lesson.
    hits: Vec<Arc<str>>,
}

#[derive(Default)]
pub(super) struct Trail(Mutex<State>);

#[derive(Default)]
struct State {
    searches: Vec<Searched>,
    /// The tool that they led to, whose call failed. They still count if it is tried again.
    failed: Option<Arc<str>>,
    /// The first tools that were called since the last search.
    called: Vec<Arc<str>>,
    /// The searches that the last lesson was drawn from, and its tool. The next search settles them.
    unsettled: Vec<(Searched, Arc<str>)>,
}

impl Trail {
    /// `None` if a call to this tool can teach nothing, as most cannot.
    pub fn take_for(&self, tool: &Arc<str>) -> Option<Vec<Searched>> {
        let mut state = self.0.lock();
        if state.called.len() < MAX_SEARCHES {
            state.called.push(tool.clone());
        }
        let mut searches = std::mem::take(&mut state.searches);
        let is_same_need = state.failed.take().is_none_or(|failed| failed == *tool);
        searches.retain(|search| is_same_need && search.at.elapsed() < MAX_AGE);
        // What was searched once the tool had been found was for the next need.
        if let Some(last) = searches.iter().rposition(|it| it.shown.contains(tool)) {
            searches.truncate(last + 1);
        }
        state.unsettled.retain(|(it, _)| it.at.elapsed() < MAX_AGE);
        let corrects = state.unsettled.iter().any(|(it, _)| it.hits.contains(tool));
        (corrects || !searches.is_empty()).then_some(searches)
    }
}

impl ToolSession {
    pub(super) fn note_search(&self, decision: &Decision, limit: usize) {
        let view = &decision.view;
        // Requests without a connection may come from anyone.
        if !view.snapshot.applied.config.learning() || view.viewer.connection.is_none() {
            return;
        }
        let name = |tool: usize| view.tool(tool).names.name.clone();
        let is_one_need = decision.ranking.as_ref().is_some_and(|it| it.is_one_need());
        let query = decision.query.as_deref().map(str::trim);
        let query =
            query.filter(|it| is_one_need && !decision.is_narrowed && view.resolve(it).is_none());
        let best = decision.shown(RESULTS_WITH_SCHEMA).into_iter();
        let search = Searched {
            query: query
                .map(|it| abridge(&self.search.services.redactor.mask(it), MAX_QUERY_BYTES)),
            at: Instant::now(),
            shown: decision.shown(limit).into_iter().map(name).collect(),
            hits: (best.filter(|tool| !decision.owes_to_lesson(*tool, RESULTS_WITH_SCHEMA)))
                .map(name)
                .collect(),
        };
        let mut state = self.trail.0.lock();
        if state.failed.take().is_some() {
            state.searches.clear();
        }
        if state.searches.len() == MAX_SEARCHES {
            state.searches.remove(0);
        }
        state.searches.push(search);
        state.called.clear();
        state.unsettled.clear();
    }

    pub(super) async fn learn(
        &self,
        mut searches: Vec<Searched>,
        tool: &Arc<str>,
        succeeded: bool,
    ) {
        if !succeeded {
            let mut state = self.trail.0.lock();
            if state.searches.is_empty() {
                (state.searches, state.failed) = (searches, Some(tool.clone()));
            }
            return;
        }
        if searches.is_empty() {
            return self.take_back(tool).await;
        }
        // Other calls may have begun while this one ran.
        let called = self.trail.0.lock().called.clone();
        searches.retain(|it| {
            it.hits.contains(tool) || !called.iter().any(|other| it.hits.contains(other))
        });
        let judged = |it: &Searched| Some((it.query.clone()?, !it.hits.contains(tool)));
        let outcome = Outcome {
            searches: searches.iter().filter_map(judged).collect(),
            tool: tool.to_string(),
            time: Timestamp::now(),
        };
        let misses = searches.into_iter().filter(|it| !it.hits.contains(tool));
        self.trail.0.lock().unsettled = misses.map(|it| (it, tool.clone())).collect();
        if !outcome.searches.is_empty() {
            self.search.learn(outcome).await;
        }
    }

    /// A model may search for two things, and then call both. So a search whose best result is used was no miss.
    async fn take_back(&self, used: &Arc<str>) {
        let is_wrong = |(search, _): &mut (Searched, _)| search.hits.contains(used);
        let wrong: Vec<_> = self
            .trail
            .0
            .lock()
            .unsettled
            .extract_if(.., is_wrong)
            .collect();
        let lessons = self.search.lessons.clone();
        let forget = move || {
            for (query, tool) in wrong
                .iter()
                .filter_map(|(it, tool)| Some((it.query.as_ref()?, tool)))
            {
                let _ = lessons.take_back(query, tool);
            }
        };
        self.search.services.blocking(forget).await;
        self.search.services.status_changed();
    }
}
