//! Making, changing, renaming and removing a profile, with `activeProfile` following.

use serde::Deserialize;
use serde_json::{Map, Value};
use ts_rs::TS;

use super::{EditError, set_setting};
use crate::jsonc::Document;
use crate::{ConfigFile, EntryError};

const ACTIVE: [&str; 1] = ["activeProfile"];
const MAX_NAME_CHARS: usize = 100;

#[derive(Clone, Debug, Deserialize, TS)]
#[non_exhaustive]
pub struct ProfileForm {
    pub name: String,
    /// Its name so far. `None` for a new profile.
    pub replaces: Option<String>,
    /// Only the keys that change. `null` removes one.
    pub changes: Map<String, Value>,
}

impl ConfigFile {
    pub fn save_profile(&self, form: &ProfileForm) -> Result<(), EditError> {
        let name = form.name.as_str();
        self.change(|document| {
            match form.replaces.as_deref() {
                Some(old) if !has_profile(document, old) => return Err(EditError::Conflict),
                Some(old) if old == name => {}
                Some(old) => {
                    check_new_name(document, name)?;
                    document.rename(&["profiles", old], name);
                    if is_active(document, old) {
                        document.set(&ACTIVE, &name.into());
                    }
                }
                None => {
                    check_new_name(document, name)?;
                    document.set(&["profiles", name], &Map::new().into());
                }
            }
            form.changes.iter().try_for_each(|(key, value)| {
                set_setting(document, &["profiles", name, key].map(String::from), value)
            })
        })
    }

    pub fn remove_profile(&self, name: &str) -> Result<(), EditError> {
        self.change(|document| {
            if is_active(document, name) {
                document.remove(&ACTIVE);
            }
            set_setting(
                document,
                &["profiles", name].map(String::from),
                &Value::Null,
            )
        })
    }
}

fn has_profile(document: &Document, name: &str) -> bool {
    (document.get(&["profiles", name])).is_some_and(Value::is_object)
}

fn is_active(document: &Document, name: &str) -> bool {
    document.get(&ACTIVE).and_then(Value::as_str) == Some(name)
}

fn check_new_name(document: &Document, name: &str) -> Result<(), EntryError> {
    let is_one_line = !name.trim().is_empty() && !name.contains(char::is_control);
    let message = if !is_one_line || name.chars().count() > MAX_NAME_CHARS {
        format!("a profile's name must be one line of 1 to {MAX_NAME_CHARS} characters")
    } else if has_profile(document, name) {
        format!("there is already a profile called {name:?}; choose another name")
    } else {
        return Ok(());
    };
    Err(EntryError::new(&["profiles"], message))
}
