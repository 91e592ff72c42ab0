//! How often and how lately each tool was called. It shapes lists and rankings, and survives a restart.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use mcp_router_config::{lock_file, write_atomically};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::sync::Notify;

use crate::services::Services;

const FORMAT_VERSION: u32 = 1;
const SAVE_DELAY: Duration = Duration::from_millis(500);
/// Old habits fade: a call counts half after this many seconds.
const HALF_LIFE: f64 = 14.0 * 24.0 * 3600.0;
const RECENT_SECONDS: i64 = 24 * 3600;
const RECENT_TOOLS: usize = 10;
const KEPT_TOOLS: usize = 1_000;

/// By the name that hosts see.
type Tallies = HashMap<Arc<str>, Tally>;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Tally {
    /// Calls, faded to the time of the last.
    weight: f64,
    /// Seconds since 1970.
    last: i64,
}

impl Tally {
    fn weight_at(self, time: i64) -> f64 {
        self.weight * 0.5f64.powf((time - self.last).max(0) as f64 / HALF_LIFE)
    }

    fn add(&mut self, other: Self) {
        let last = self.last.max(other.last);
        *self = Self {
            weight: self.weight_at(last) + other.weight_at(last),
            last,
        };
    }
}

#[derive(Default, Serialize, Deserialize)]
struct Stored {
    version: u32,
    tools: Tallies,
}

pub(crate) struct Usage {
    pub most_used_at_start: Arc<[Arc<str>]>,
    file: PathBuf,
    all: Mutex<Tallies>,
    /// Other engines write the same file, so only what is new here is added to it.
    unsaved: Mutex<Tallies>,
    dirty: Notify,
}

impl Usage {
    pub fn load(data_dir: &Path) -> Self {
        let file = data_dir.join("usage.json");
        let all = read(&file).tools;
        Self {
            most_used_at_start: heaviest_first(&all).into(),
            all: Mutex::new(all),
            unsaved: Mutex::default(),
            dirty: Notify::new(),
            file,
        }
    }

    pub fn count(&self, name: &Arc<str>, time: Timestamp) {
        let call = Tally {
            weight: 1.0,
            last: time.as_second(),
        };
        self.all.lock().entry(name.clone()).or_default().add(call);
        self.unsaved
            .lock()
            .entry(name.clone())
            .or_default()
            .add(call);
        self.dirty.notify_one();
    }

    pub fn most_used(&self) -> Arc<[Arc<str>]> {
        heaviest_first(&self.all.lock()).into()
    }

    pub fn recent(&self) -> Vec<Arc<str>> {
        let (all, since) = (
            self.all.lock(),
            Timestamp::now().as_second() - RECENT_SECONDS,
        );
        let mut recent: Vec<_> = all.iter().filter(|(_, tally)| tally.last > since).collect();
        recent.sort_by_key(|(name, tally)| (-tally.last, *name));
        recent
            .into_iter()
            .take(RECENT_TOOLS)
            .map(|(name, _)| name.clone())
            .collect()
    }

    /// Never returns.
    pub async fn keep_saved(self: &Arc<Self>, services: &Services) {
        loop {
            self.dirty.notified().await;
            tokio::time::sleep(SAVE_DELAY).await;
            let usage = self.clone();
            let _ = services
                .background
                .spawn_blocking(move || usage.save())
                .await;
        }
    }

    pub fn save(&self) {
        let unsaved = std::mem::take(&mut *self.unsaved.lock());
        if !unsaved.is_empty()
            && let Err(error) = self.merge_into_file(unsaved)
        {
            tracing::debug!("cannot save {}: {error}", self.file.display());
        }
    }

    fn merge_into_file(&self, unsaved: Tallies) -> io::Result<()> {
        let _lock = lock_file(&self.file.with_extension("lock"))?;
        let mut tools = read(&self.file).tools;
        for (name, tally) in unsaved {
            tools.entry(name).or_default().add(tally);
        }
        for forgotten in heaviest_first(&tools).iter().skip(KEPT_TOOLS) {
            tools.remove(forgotten);
        }
        write_atomically(
            &self.file,
            &serde_json::to_vec(&Stored {
                version: FORMAT_VERSION,
                tools,
            })?,
        )
    }
}

fn read(file: &Path) -> Stored {
    std::fs::read(file)
        .ok()
        .and_then(|bytes| serde_json::from_slice(&bytes).ok())
        .unwrap_or_default()
}

fn heaviest_first(tallies: &Tallies) -> Vec<Arc<str>> {
    let now = Timestamp::now().as_second();
    let mut weighed: Vec<_> = tallies
        .iter()
        .map(|(name, tally)| (tally.weight_at(now), name))
        .collect();
    weighed.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
    weighed.into_iter().map(|(_, name)| name.clone()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_engines_add_up_and_old_calls_fade() {
        let folder = tempfile::tempdir().unwrap();
        let (first, second) = (Usage::load(folder.path()), Usage::load(folder.path()));
        let (now, [both, one, old]) = (
            Timestamp::now(),
            ["both", "one", "old"].map(Arc::<str>::from),
        );
        let long_ago = Timestamp::from_second(now.as_second() - 100 * 24 * 3600).unwrap();
        (0..20).for_each(|_| first.count(&old, long_ago));
        (0..3).for_each(|_| first.count(&one, now));
        for engine in [first, second] {
            (0..2).for_each(|_| engine.count(&both, now));
            engine.save();
        }
        let restarted = Usage::load(folder.path());
        assert_eq!(*restarted.most_used(), [both.clone(), one.clone(), old]);
        assert_eq!(restarted.recent(), [both, one]);
    }
}
