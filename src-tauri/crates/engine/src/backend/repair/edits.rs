//! Changes that are found in a parsed item and made to its text, so that the rest keeps its bytes.

use indexmap::IndexSet;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::wire::{Json, Object, json};

#[derive(Default)]
pub(super) struct Edits {
    /// The keys and indexes that lead to the value that is being checked.
    pub at: Vec<String>,
    changes: Vec<Change>,
    notes: Vec<String>,
}

struct Change {
    path: Vec<String>,
    /// `None` removes it.
    value: Option<Value>,
}

impl Edits {
    /// Checks a part of the current value. If that fails, the changes made within it are forgotten.
    pub fn within<T>(
        &mut self,
        key: impl ToString,
        check: impl FnOnce(&mut Self) -> Result<T, String>,
    ) -> Result<T, String> {
        let (changes, notes) = (self.changes.len(), self.notes.len());
        self.at.push(key.to_string());
        let checked = check(self);
        self.at.pop();
        if checked.is_err() {
            self.changes.truncate(changes);
            self.notes.truncate(notes);
        }
        checked
    }

    /// The place of the current value, or of its member `key`, in words.
    pub fn place(&self, key: Option<&str>) -> String {
        let keys: Vec<_> = self.at.iter().map(String::as_str).chain(key).collect();
        format!("{:?}", keys.join("."))
    }

    pub fn set(&mut self, key: &str, value: Value) {
        self.note(format!("{} is written as {value}", self.place(Some(key))));
        self.change(key, Some(value));
    }

    pub fn remove(&mut self, key: &str, reason: &str) {
        self.note(format!("{} is dropped: {reason}", self.place(Some(key))));
        self.change(key, None);
    }

    pub fn change(&mut self, key: &str, value: Option<Value>) {
        let path = self.at.iter().cloned().chain([key.to_owned()]).collect();
        self.changes.push(Change { path, value });
    }

    pub fn note(&mut self, note: String) {
        self.notes.push(note);
    }

    pub fn into_notes(self) -> Vec<String> {
        IndexSet::<String>::from_iter(self.notes)
            .into_iter()
            .collect()
    }

    /// `None` if there is nothing to change.
    pub fn apply_to(&self, item: &RawValue) -> Option<Json> {
        let changes: Vec<_> = self.changes.iter().collect();
        (!changes.is_empty()).then(|| apply(item, changes, 0))
    }
}

/// `raw` is the array or object that lies `depth` keys down the path of each change.
fn apply(raw: &RawValue, changes: Vec<&Change>, depth: usize) -> Json {
    let mut by_key = indexmap::IndexMap::<&str, Vec<&Change>>::new();
    for change in changes {
        by_key.entry(&change.path[depth]).or_default().push(change);
    }
    let changed = |old: Option<&RawValue>, changes: Vec<&Change>| match changes
        .iter()
        .find(|change| change.path.len() == depth + 1)
    {
        Some(change) => change.value.as_ref().map(json),
        None => old.map(|old| apply(old, changes, depth + 1)),
    };
    if let Ok(items) = serde_json::from_str::<Vec<Json>>(raw.get()) {
        let items = items.into_iter().enumerate().filter_map(|(index, item)| {
            match by_key.swap_remove(index.to_string().as_str()) {
                Some(changes) => changed(Some(&item), changes),
                None => Some(item),
            }
        });
        return json(&items.collect::<Vec<_>>());
    }
    let mut members = Object::of(Some(raw));
    for (key, changes) in by_key {
        match changed(members.raw(key), changes) {
            Some(value) => members.set_raw(key, value),
            None => drop(members.take(key)),
        }
    }
    members.to_json()
}
