//! Edits to `listing`, `profiles` and the later keys of an entry.

use serde_json::Value;

use super::Edit;
use super::tool_lists::{keys, strings};
use crate::jsonc::Document;
use crate::model::{keys_in_use, list_allows, rule_for};
use crate::{ListingMode, Profile};

impl Edit {
    /// `None` removes the host's key.
    pub fn set_listing(host: &str, mode: Option<ListingMode>) -> Self {
        Self::SetSetting {
            path: vec!["listing".to_owned(), host.to_owned()],
            value: serde_json::to_value(mode).unwrap_or_default(),
        }
    }

    /// Adds or replaces a profile, and writes only the keys that it uses.
    pub fn set_profile(name: &str, profile: &Profile) -> Self {
        Self::SetSetting {
            path: vec!["profiles".to_owned(), name.to_owned()],
            value: keys_in_use(profile).into(),
        }
    }

    /// Is refused while `activeProfile` names the profile.
    pub fn remove_profile(name: &str) -> Self {
        Self::SetSetting {
            path: vec!["profiles".to_owned(), name.to_owned()],
            value: Value::Null,
        }
    }

    pub fn set_in_workspace(backend: &str, on: bool) -> Self {
        Self::SetBackendKey {
            name: backend.to_owned(),
            key: "inWorkspace".to_owned(),
            value: on.then_some(true).into(),
        }
    }
}

/// Leaves no empty `listing` or `profiles` behind when its last member goes.
pub(super) fn tidy_after_removal(document: &mut Document, path: &[&str]) {
    if let [section @ ("listing" | "profiles"), _] = path
        && keys(document, &[section]).is_empty()
    {
        document.remove_keeping_comments(&[section]);
    }
}

/// After a server is renamed, each profile leaves it exactly if it did before.
pub(super) fn rename_in_profiles(document: &mut Document, old_name: &str, new_name: &str) {
    let rule = |allows| format!("{}{new_name}", if allows { "" } else { "!" });
    change_backends(document, |list| {
        let was_allowed = list_allows(list, old_name);
        for entry in list.iter_mut() {
            let (allows, pattern) = rule_for(entry, old_name);
            if pattern == old_name.trim() {
                *entry = rule(allows);
            }
        }
        if list_allows(list, new_name) != was_allowed {
            list.push(rule(was_allowed));
        }
    });
}

/// A later server of the same name inherits nothing.
pub(super) fn remove_from_profiles(document: &mut Document, name: &str) {
    change_backends(document, |list| {
        list.retain(|entry| rule_for(entry, name).1 != name.trim());
    });
}

fn change_backends(document: &mut Document, change: impl Fn(&mut Vec<String>)) {
    for profile in keys(document, &["profiles"]) {
        let path = ["profiles", &profile, "backends"];
        // Without the key, a profile leaves every server.
        if document.get(&path).is_none_or(Value::is_null) {
            continue;
        }
        let before = strings(document, &path);
        let mut after = before.clone();
        change(&mut after);
        if after != before {
            document.set(&path, &after.into());
        }
    }
}
