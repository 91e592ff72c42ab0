//! Which meanings of each tool the user has accepted, and which wait for them.

mod difference;
mod file;
mod meaning;
mod records;

use std::sync::Arc;

use mcp_router_config::{ChangePolicy, Entry};
use parking_lot::Mutex;

pub use difference::{ChangedPart, ToolChange, Words, WordsKind};
pub use file::ToolChanges;
pub(crate) use meaning::Digest;
pub(crate) use records::{Record, Seen, Source, Standing};

use crate::services::Services;
use records::{Records, Sighting};

/// One engine's copy of the records. What it sees holds at once, and reaches the disk soon after.
pub(crate) struct ChangeWatch {
    services: Arc<Services>,
    file: ToolChanges,
    state: Mutex<State>,
    syncing: Mutex<()>,
}

#[derive(Default)]
struct State {
    records: Records,
    unsaved: Vec<Arc<Sighting>>,
    /// Why the records cannot be read or saved.
    fault: Option<String>,
}

impl ChangeWatch {
    pub fn new(services: &Arc<Services>) -> Arc<Self> {
        Arc::new(Self {
            file: ToolChanges::new(&services.paths),
            services: services.clone(),
            state: Mutex::default(),
            syncing: Mutex::default(),
        })
    }

    /// Compares a list with what was accepted. `None` if all of it is trusted.
    pub fn notice<'a>(
        self: &Arc<Self>,
        entry: &Entry,
        instructions: &str,
        tools: impl Iterator<Item = Seen<'a>> + Clone,
        source: Source,
    ) -> Option<Arc<Record>> {
        let policy = self.services.applied().config.tool_changes();
        if policy == ChangePolicy::Off {
            return None;
        }
        let (name, (digest, definition)) =
            (records::INSTRUCTIONS, meaning::as_definition(instructions));
        let items = || {
            let own = Seen {
                name,
                digest,
                definition: &definition,
            };
            std::iter::once(own).chain(tools.clone().map(|seen| Seen { ..seen }))
        };
        let mut state = self.state.lock();
        if state.records.would_change(entry, items(), source) {
            let sighting = Arc::new(Sighting::new(entry, items(), source));
            state.records.take_in(&sighting);
            state.unsaved.push(sighting);
            let (this, services) = (self.clone(), &self.services);
            let save = move || this.sync().then(|| this.services.lists_changed());
            (services.background).spawn_blocking_on(save, &services.runtime);
        }
        match state.fault.is_some() && policy == ChangePolicy::Hold {
            true => Some(Arc::default()),
            false => state.records.of(entry).cloned(),
        }
    }

    /// Why everything is held, if it is.
    pub fn fault(&self) -> Option<String> {
        let holds = self.services.applied().config.tool_changes() == ChangePolicy::Hold;
        self.state.lock().fault.clone().filter(|_| holds)
    }

    /// Saves what this engine has seen, and takes in what others saw or the user accepted. Returns
    /// whether that made a difference here. Blocks on the disk.
    pub fn sync(&self) -> bool {
        let _syncing = self.syncing.lock();
        let sightings = self.state.lock().unsaved.clone();
        let outcome = self.file.add(&sightings, &self.services.redactor);
        let mut state = self.state.lock();
        let fault = outcome.as_ref().err().map(ToString::to_string);
        let is_news = std::mem::replace(&mut state.fault, fault.clone()) != fault;
        let Ok(mut records) = outcome else {
            if let Some(fault) = fault.filter(|_| is_news) {
                tracing::warn!("changes to tools cannot be told: {fault}");
            }
            return is_news;
        };
        state.unsaved.drain(..sightings.len());
        (state.unsaved.iter()).for_each(|later| records.take_in(later));
        let differs = std::mem::replace(&mut state.records, records) != state.records;
        drop(state);
        if !sightings.is_empty() {
            self.services.status_changed();
        }
        differs || is_news
    }

    /// How many changes of these servers wait.
    pub fn count<'a>(&self, entries: impl Iterator<Item = &'a Entry>) -> usize {
        let records = &self.state.lock().records;
        let waiting = entries.filter_map(|entry| Some(records.of(entry)?.waiting.len()));
        waiting.sum()
    }
}

impl Record {
    pub fn standing_of_instructions(&self, text: &str) -> Standing {
        self.standing_of(records::INSTRUCTIONS, meaning::as_definition(text).0)
    }
}
