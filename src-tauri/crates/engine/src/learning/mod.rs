//! Which tools were used after which missed searches. It is kept in lessons.json, which every engine of the user shares.

mod file;

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;
use mcp_router_config::{ConfigError, EditError, ServerChanges, undone_by};
use mcp_router_routing::PastRequest;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::usage::faded;
use file::LessonFile;

const MAX_LESSONS: usize = 300;
/// However often a lesson was given, two calls to another tool undo it.
const MAX_WEIGHT: f64 = 3.0;
/// One lesson fades to this in about a month.
const LEAST_WEIGHT: f64 = 0.2;
/// What is left of a lesson when the same request is followed by another tool.
const CONTRADICTED: f64 = 0.25;

/// That a search meant a tool.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[non_exhaustive]
pub struct Learned {
    /// With known secrets masked.
    pub query: String,
    /// The name that hosts see.
    pub tool: String,
    /// How often, faded to the time of the last.
    pub weight: f64,
    #[ts(type = "string")]
    pub last: Timestamp,
}

impl Learned {
    pub(crate) fn weight_at(&self, time: Timestamp) -> f64 {
        faded(self.weight, time.as_second() - self.last.as_second())
    }

    fn is_for(&self, query: &str) -> bool {
        self.query.to_lowercase() == query.to_lowercase()
    }
}

/// A call that followed some searches, each with whether it had missed the tool.
pub(crate) struct Outcome {
    pub searches: Vec<(String, bool)>,
    pub tool: String,
    pub time: Timestamp,
}

impl Outcome {
    fn teach(&self, searches: &[&(String, bool)], lessons: &mut Vec<Learned>) {
        for (query, missed) in searches {
            let mut is_known = false;
            for lesson in lessons.iter_mut().filter(|it| it.is_for(query)) {
                if lesson.tool == self.tool {
                    lesson.weight = (lesson.weight_at(self.time) + 1.0).min(MAX_WEIGHT);
                    (lesson.last, is_known) = (self.time, true);
                } else {
                    lesson.weight *= CONTRADICTED;
                }
            }
            if *missed && !is_known {
                lessons.push(Learned {
                    query: query.clone(),
                    tool: self.tool.clone(),
                    weight: 1.0,
                    last: self.time,
                });
            }
        }
        lessons.retain(|lesson| lesson.weight_at(self.time) >= LEAST_WEIGHT);
        lessons.sort_by(|a, b| b.weight_at(self.time).total_cmp(&a.weight_at(self.time)));
        lessons.truncate(MAX_LESSONS);
    }
}

/// What routing has learned. Every method blocks on the disk.
#[derive(Clone)]
#[non_exhaustive]
pub struct Lessons(Arc<Mutex<State>>);

struct State {
    file: LessonFile,
    /// Those that were learned while no query may be stored.
    unstored: Vec<Learned>,
    /// The requests as routing has read them, by their text.
    requests: HashMap<String, Arc<PastRequest>>,
}

impl State {
    fn refresh(&mut self) {
        let cleared = self.file.stored.cleared;
        self.file.refresh();
        if self.file.stored.cleared != cleared {
            self.unstored.clear();
        }
    }

    fn all(&self) -> impl Iterator<Item = &Learned> {
        self.unstored.iter().chain(&self.file.stored.lessons)
    }
}

impl Lessons {
    pub fn in_folder(data_dir: &Path) -> Self {
        Self(Arc::new(Mutex::new(State {
            file: LessonFile::new(data_dir.join("lessons.json")),
            unstored: Vec::new(),
            requests: Default::default(),
        })))
    }

    /// The latest first.
    pub fn list(&self) -> Vec<Learned> {
        let mut state = self.0.lock();
        state.refresh();
        let holds = |it: &&Learned| it.weight_at(Timestamp::now()) >= LEAST_WEIGHT;
        let mut lessons: Vec<_> = state.all().filter(holds).cloned().collect();
        lessons.sort_by_key(|lesson| std::cmp::Reverse(lesson.last));
        lessons
    }

    /// Forgets what a query was taken to mean, or only that it meant this tool. Gives how many lessons that was.
    pub fn forget(&self, query: &str, tool: Option<&str>) -> Result<usize, EditError> {
        self.replace(|lesson| {
            let is_meant = lesson.is_for(query) && tool.is_none_or(|tool| lesson.tool == tool);
            (!is_meant).then(|| lesson.tool.clone())
        })
    }

    /// Also reaches the lessons that other engines hold only in memory.
    pub fn clear(&self) -> Result<(), EditError> {
        self.replace(|_| None)?;
        let mark = || {
            self.0
                .lock()
                .file
                .change(|it| it.cleared = Timestamp::now())
        };
        undone_by(|| Ok(mark()?), || Ok(()))
    }

    /// Moves a renamed server's lessons to its tools' new names, and forgets a removed server's.
    pub fn follow(&self, changes: &ServerChanges) -> Result<(), EditError> {
        self.replace(|lesson| changes.listed_name(&lesson.tool))
            .map(drop)
    }

    /// Gives each lesson another tool, or forgets it. Learning goes on meanwhile, so an undo changes only those back.
    fn replace(&self, tool_of: impl Fn(&Learned) -> Option<String>) -> Result<usize, EditError> {
        let changed = |lessons: &[Learned]| {
            let before = lessons
                .iter()
                .filter(|it| tool_of(it).as_ref() != Some(&it.tool));
            let after = (before.clone()).filter_map(|it| {
                let tool = tool_of(it)?;
                Some(Learned { tool, ..it.clone() })
            });
            [before.cloned().collect::<Vec<_>>(), after.collect()]
        };
        let [stored, unstored] = {
            let mut state = self.0.lock();
            state.refresh();
            [&state.file.stored.lessons, &state.unstored].map(|it| changed(it))
        };
        let count = stored[0].len() + unstored[0].len();
        let this = self.clone();
        let swap = move |out: usize| {
            let apply = |sides: &[Vec<Learned>; 2], lessons: &mut Vec<Learned>| {
                let is_out = |it: &Learned| {
                    sides[out]
                        .iter()
                        .any(|old| old.is_for(&it.query) && old.tool == it.tool)
                };
                lessons.retain(|lesson| !is_out(lesson));
                lessons.extend_from_slice(&sides[1 - out]);
            };
            let mut state = this.0.lock();
            apply(&unstored, &mut state.unstored);
            state.file.change(|it| apply(&stored, &mut it.lessons))
        };
        if count > 0 {
            let back = swap.clone();
            undone_by(|| Ok::<_, EditError>(swap(0)?), move || Ok(back(1)?))?;
        }
        Ok(count)
    }

    /// Those that hold now. One that has faded, or that was last given before `since`, is forgotten.
    pub(crate) fn current(&self, since: Timestamp) -> Vec<(Learned, Arc<PastRequest>)> {
        let (state, now) = (&mut *self.0.lock(), Timestamp::now());
        let holds = |it: &Learned| it.last >= since && it.weight_at(now) >= LEAST_WEIGHT;
        state.refresh();
        state.unstored.retain(holds);
        if !state.all().all(holds) {
            let _ = state.file.change(|it| it.lessons.retain(holds));
        }
        let lessons: Vec<_> = state.all().filter(|it| holds(it)).cloned().collect();
        let mut known = std::mem::take(&mut state.requests);
        let with_request = |lesson: Learned| {
            let read = || {
                (known.remove(&lesson.query))
                    .unwrap_or_else(|| Arc::new(PastRequest::new(&lesson.query)))
            };
            let request = state
                .requests
                .entry(lesson.query.clone())
                .or_insert_with(read)
                .clone();
            (lesson, request)
        };
        lessons.into_iter().map(with_request).collect()
    }

    /// Gives whether anything changed.
    pub(crate) fn learn(&self, outcome: &Outcome, may_store: bool) -> Result<bool, ConfigError> {
        let mut state = self.0.lock();
        state.refresh();
        let matters =
            |(query, missed): &(String, bool)| *missed || state.all().any(|it| it.is_for(query));
        if !outcome.searches.iter().any(matters) {
            return Ok(false);
        }
        // A query's lessons stay together, wherever the first of them was put.
        let has = |lessons: &[Learned], query: &str| lessons.iter().any(|it| it.is_for(query));
        let (stored, unstored): (Vec<_>, Vec<_>) =
            outcome.searches.iter().partition(|(query, _)| {
                has(&state.file.stored.lessons, query) || may_store && !has(&state.unstored, query)
            });
        outcome.teach(&unstored, &mut state.unstored);
        if !stored.is_empty() {
            (state.file).change(|it| outcome.teach(&stored, &mut it.lessons))?;
        }
        Ok(true)
    }

    /// Undoes one giving of a lesson.
    pub(crate) fn take_back(&self, query: &str, tool: &str) -> Result<(), ConfigError> {
        let weaken = |lessons: &mut Vec<Learned>| {
            let given = |it: &&mut Learned| it.is_for(query) && it.tool == tool;
            (lessons.iter_mut().filter(given)).for_each(|it| it.weight -= 1.0);
            lessons.retain(|it| it.weight >= LEAST_WEIGHT);
        };
        let mut state = self.0.lock();
        weaken(&mut state.unstored);
        state.file.change(|it| weaken(&mut it.lessons))
    }
}

#[cfg(test)]
mod tests;
