//! Raw JSON, and objects opened one level deep so that a key can change while the rest stays as it was.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::lenient;

/// JSON text, exactly as its sender wrote it.
pub type Json = Box<RawValue>;

/// Serialises a value that has string keys only, as all of the engine's do.
pub fn json(value: &(impl Serialize + ?Sized)) -> Json {
    serde_json::value::to_raw_value(value).expect("a value with string keys is valid JSON")
}

/// A JSON object whose values stay raw, in their order.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Object(IndexMap<String, Json>);

impl Object {
    /// `None` for anything but an object.
    pub fn parse(raw: &RawValue) -> Option<Self> {
        lenient::read(raw.get()).ok()
    }

    /// The members of a message's `params`; none if they are absent or no object.
    pub fn of(params: Option<&RawValue>) -> Self {
        params.and_then(Self::parse).unwrap_or_default()
    }

    pub fn raw(&self, key: &str) -> Option<&RawValue> {
        self.0.get(key).map(AsRef::as_ref)
    }

    /// `None` if the key is absent or of another type. Half a surrogate pair reads as U+FFFD.
    pub fn get<'a, T: Deserialize<'a>>(&'a self, key: &str) -> Option<T> {
        lenient::read(self.0.get(key)?.get()).ok()
    }

    pub fn text(&self, key: &str) -> Option<String> {
        self.get(key)
    }

    pub fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn set(&mut self, key: &str, value: &(impl Serialize + ?Sized)) {
        self.set_raw(key, json(value));
    }

    pub fn set_raw(&mut self, key: &str, value: Json) {
        self.0.insert(key.to_owned(), value);
    }

    pub fn with(mut self, key: &str, value: &(impl Serialize + ?Sized)) -> Self {
        self.set(key, value);
        self
    }

    pub fn take(&mut self, key: &str) -> Option<Json> {
        self.0.shift_remove(key)
    }

    /// Removes a member and opens it; empty if it is absent or no object.
    pub fn take_object(&mut self, key: &str) -> Self {
        Self::of(self.take(key).as_deref())
    }

    /// Edits a member that is an object. `edit` says whether it changed anything, and so does this.
    pub fn edit(&mut self, key: &str, edit: impl FnOnce(&mut Self) -> bool) -> bool {
        let Some(mut member) = self.get::<Self>(key) else {
            return false;
        };
        let changed = edit(&mut member);
        if changed {
            self.set(key, &member);
        }
        changed
    }

    /// The same for each object of a member that is an array of them.
    pub fn edit_each(&mut self, key: &str, mut edit: impl FnMut(&mut Self) -> bool) -> bool {
        let mut items = self.get::<Vec<Self>>(key).unwrap_or_default();
        let changed = items
            .iter_mut()
            .fold(false, |changed, item| edit(item) | changed);
        if changed {
            self.set(key, &items);
        }
        changed
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &RawValue)> {
        self.0
            .iter()
            .map(|(key, value)| (key.as_str(), value.as_ref()))
    }

    pub fn to_json(&self) -> Json {
        json(self)
    }
}
