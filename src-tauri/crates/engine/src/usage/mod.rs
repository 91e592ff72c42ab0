//! How often and how lately each tool was called. It shapes lists and rankings, and survives a restart.

mod file;

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::sync::Notify;

use crate::services::Services;
pub use file::UseCounts;

const SAVE_DELAY: Duration = Duration::from_millis(500);
/// Old habits fade: a call counts half after this many seconds.
const HALF_LIFE: f64 = 14.0 * 24.0 * 3600.0;
const RECENT_SECONDS: i64 = 24 * 3600;
const RECENT_TOOLS: usize = 10;

/// By the name that hosts see.
type Tallies = HashMap<Arc<str>, Tally>;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Tally {
    /// Calls, faded to the time of the last.
    weight: f64,
    /// Seconds since 1970.
    last: i64,
}

pub(crate) fn faded(weight: f64, seconds: i64) -> f64 {
    weight * 0.5f64.powf(seconds.max(0) as f64 / HALF_LIFE)
}

impl Tally {
    fn weight_at(self, time: i64) -> f64 {
        faded(self.weight, time - self.last)
    }

    fn add(&mut self, other: Self) {
        let last = self.last.max(other.last);
        *self = Self {
            weight: self.weight_at(last) + other.weight_at(last),
            last,
        };
    }
}

pub(crate) struct Usage {
    pub most_used_at_start: Arc<[Arc<str>]>,
    file: UseCounts,
    all: Mutex<Tallies>,
    /// Other engines write the same file, so only what is new here is added to it.
    unsaved: Mutex<Tallies>,
    saving: Mutex<()>,
    dirty: Notify,
}

impl Usage {
    pub fn load(data_dir: &Path) -> Self {
        let file = UseCounts::in_folder(data_dir);
        let all = file.read();
        Self {
            most_used_at_start: heaviest_first(&all).into(),
            all: Mutex::new(all),
            unsaved: Mutex::default(),
            saving: Mutex::default(),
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

    /// Also takes in what has happened to the file, such as a cleared history.
    pub fn save(&self) {
        let _saving = self.saving.lock();
        let unsaved = std::mem::take(&mut *self.unsaved.lock());
        let saved = match unsaved.is_empty() {
            true => Ok(self.file.read()),
            false => self.file.change(|tools| add_all(tools, &unsaved)),
        };
        match saved {
            Ok(mut tools) => {
                let mut all = self.all.lock();
                add_all(&mut tools, &self.unsaved.lock());
                *all = tools;
            }
            Err(error) => tracing::debug!("the use counts are not saved: {error}"),
        }
    }
}

fn add_all(tallies: &mut Tallies, more: &Tallies) {
    for (name, &tally) in more {
        tallies.entry(name.clone()).or_default().add(tally);
    }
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
