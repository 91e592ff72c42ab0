//! What the tray says while changes to tools wait, or calls are recorded.

use super::action::Action;
use super::view::{Item, Mood, View, open};
use crate::calls::Recording;

impl View {
    pub fn with_waiting_changes(mut self, count: usize) -> Self {
        let label = match count {
            0 => return self,
            1 => "1 change to a tool waits for you…".to_owned(),
            _ => format!("{count} changes to tools wait for you…"),
        };
        self.mood = Mood::Attention;
        self.with_news([Item::Button(label, open("changes"))])
    }

    /// Its icon goes before any other, since a recording must never be overlooked.
    pub fn with_recording(mut self, recording: Recording) -> Self {
        let end = match recording {
            Recording::Off => return self,
            Recording::On => Item::Button("Stop recording".into(), Action::StopRecording),
            Recording::Followed => Item::Text("Until “mcp-router calls --follow” ends".into()),
        };
        self.mood = Mood::Recording;
        self.summary.insert_str(0, "recording calls; ");
        self.with_news([Item::Button("Recording calls…".into(), open("calls")), end])
    }

    /// Below the summary.
    fn with_news(mut self, news: impl IntoIterator<Item = Item>) -> Self {
        self.items.splice(1..1, news);
        self
    }
}
