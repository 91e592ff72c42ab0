//! Edits to servers' entries, whether they stand in a list or under their names.

use serde_json::{Map, Value};

use super::{EditError, check_depth};
use crate::jsonc::Document;
use crate::model::sections::{Located, SERVER_SECTIONS, entries};
use crate::{Backend, Entry, Settings};

/// Where an entry stands in the document.
pub(super) struct Place {
    section: &'static str,
    step: String,
    in_list: bool,
}

impl Place {
    pub fn of(document: &Document, name: &str) -> Result<Self, EditError> {
        let found = located(document)
            .into_iter()
            .find(|entry| entry.name == name);
        let Located { section, step, .. } = found.ok_or_else(|| EditError::NoSuchBackend {
            name: name.to_owned(),
        })?;
        let in_list = document.get(&[section]).is_some_and(Value::is_array);
        Ok(Self {
            section,
            step,
            in_list,
        })
    }

    pub fn path(&self) -> [&str; 2] {
        [self.section, &self.step]
    }

    pub fn key<'a>(&'a self, key: &'a str) -> [&'a str; 3] {
        [self.section, &self.step, key]
    }
}

pub(super) fn located(document: &Document) -> Vec<Located<'_>> {
    document
        .get(&[])
        .and_then(Value::as_object)
        .map(entries)
        .unwrap_or_default()
}

pub(super) fn names(document: &Document) -> Vec<String> {
    located(document)
        .into_iter()
        .map(|entry| entry.name.to_owned())
        .filter(|name| !name.is_empty())
        .collect()
}

pub(super) fn entry(document: &Document, name: &str) -> Result<Value, EditError> {
    let entry = document.get(&Place::of(document, name)?.path());
    Ok(named(None, entry.unwrap_or(&Value::Null)))
}

/// The servers as the engine will see them. One whose entry is not valid has only its name.
pub(super) fn all(document: &Document) -> Vec<Backend> {
    let mut all: Vec<_> = valid(document)
        .iter()
        .map(Entry::backend)
        .cloned()
        .collect();
    for name in names(document) {
        if all.iter().all(|backend| backend.name != name) {
            all.extend(Backend::from_entry(&name, &serde_json::json!({ "command": "-" })).ok());
        }
    }
    all
}

pub(super) fn valid(document: &Document) -> Vec<Entry> {
    let loaded = Settings::parse(&document.text()).unwrap_or_default();
    loaded.settings.entries().to_vec()
}

/// The entry with this name as its first key, or with no name.
fn named(name: Option<&str>, entry: &Value) -> Value {
    let Some(entry) = entry.as_object() else {
        return entry.clone();
    };
    let name = name.map(|name| ("name".to_owned(), name.into()));
    let rest = entry.clone().into_iter().filter(|(key, _)| key != "name");
    Map::from_iter(name.into_iter().chain(rest)).into()
}

pub(super) fn check(name: &str, entry: &Value) -> Result<(), EditError> {
    check_depth(entry, 0)?;
    Entry::from_json(name, entry)?;
    Ok(())
}

pub(super) fn check_free(document: &Document, name: &str) -> Result<(), EditError> {
    match Place::of(document, name) {
        Ok(_) => Err(EditError::NameTaken {
            name: name.to_owned(),
        }),
        Err(_) => Ok(()),
    }
}

pub(super) fn add(document: &mut Document, name: &str, entry: &Value) -> Result<(), EditError> {
    check(name, entry)?;
    check_free(document, name)?;
    let section = (located(document).last().map(|last| last.section))
        .or_else(|| {
            SERVER_SECTIONS
                .into_iter()
                .find(|section| document.get(&[section]).is_some())
        })
        .unwrap_or("backends");
    if document.get(&[section]).is_some_and(Value::is_object) {
        document.set(&[section, name], &named(None, entry));
    } else {
        document.push(&[section], &named(Some(name), entry));
    }
    Ok(())
}

pub(super) fn replace(document: &mut Document, name: &str, entry: &Value) -> Result<(), EditError> {
    check(name, entry)?;
    let place = Place::of(document, name)?;
    let written_name = document
        .get(&place.key("name"))
        .and_then(Value::as_str)
        .map(str::to_owned);
    document.set(&place.path(), &named(written_name.as_deref(), entry));
    Ok(())
}

pub(super) fn rename(document: &mut Document, name: &str, new_name: &str) -> Result<(), EditError> {
    let place = Place::of(document, name)?;
    if name == new_name {
        return Ok(());
    }
    crate::model::written::check_name(new_name)?;
    check_free(document, new_name)?;
    if place.in_list {
        document.set(&place.key("name"), &new_name.into());
    } else {
        document.rename(&place.path(), new_name);
    }
    Ok(())
}

pub(super) fn remove(document: &mut Document, name: &str) -> Result<(), EditError> {
    document.remove(&Place::of(document, name)?.path());
    Ok(())
}

pub(super) fn switch(document: &mut Document, name: &str, enabled: bool) -> Result<(), EditError> {
    let place = Place::of(document, name)?;
    if !document.get(&place.path()).is_some_and(Value::is_object) {
        return check(name, &Value::Null);
    }
    let mut spelt = false;
    for (key, value) in [("enabled", enabled), ("disabled", !enabled)] {
        if document.get(&place.key(key)).is_some() {
            document.set(&place.key(key), &value.into());
            spelt = true;
        }
    }
    if !spelt && !enabled {
        document.set(&place.key("enabled"), &false.into());
    }
    Ok(())
}

pub(super) fn set_key(
    document: &mut Document,
    name: &str,
    key: &str,
    value: &Value,
) -> Result<(), EditError> {
    let mut entry = entry(document, name)?;
    if let Some(entry) = entry.as_object_mut() {
        match value {
            Value::Null => entry.shift_remove(key),
            value => entry.insert(key.to_owned(), value.clone()),
        };
    }
    replace(document, name, &entry)
}
