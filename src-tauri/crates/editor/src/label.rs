//! What an edit is called where the user can undo it.

use mcp_router_config::{Edit, Feature};

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Label {
    pub(crate) text: String,
    pub(crate) is_announced: bool,
}

impl Label {
    /// For an edit that removes or replaces something.
    pub fn announced(text: impl Into<String>) -> Self {
        Self {
            is_announced: true,
            ..Self::quiet(text)
        }
    }

    /// For one that its own control takes back, such as a switch.
    pub fn quiet(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            is_announced: false,
        }
    }

    pub(crate) fn of_feature(feature: Feature, on: bool) -> Self {
        let name = match feature {
            Feature::RouterModel => "the router model",
            Feature::Encoder => "the encoder",
            _ => "the rate limit",
        };
        Self::of_switch(name, on)
    }

    /// The first edit speaks for all.
    pub(crate) fn of_edits(edits: &[Edit]) -> Self {
        let Some(edit) = edits.first() else {
            return Self::quiet("");
        };
        match edit {
            Edit::SetSetting { path, value } => match &path[..] {
                [section, name] if section == "profiles" && value.is_null() => {
                    Self::announced(format!("Removed the profile {name}"))
                }
                [key] if key == "activeProfile" => Self::quiet(match value.as_str() {
                    Some(name) => format!("Switched to the profile {name}"),
                    None => "Switched to no profile".to_owned(),
                }),
                _ => Self::quiet(format!("Changed {}", path.join("."))),
            },
            Edit::AddBackend { name, .. } => Self::quiet(format!("Added {name}")),
            Edit::ReplaceBackend { name, .. } => Self::announced(format!("Saved {name}")),
            Edit::RenameBackend { name, new_name } => {
                Self::announced(format!("Renamed {name} to {new_name}"))
            }
            Edit::RemoveBackend { name } => Self::announced(format!("Removed {name}")),
            Edit::SwitchBackend { name, enabled } => Self::of_switch(name, *enabled),
            Edit::SetBackendKey { name, key, .. } => Self {
                text: format!("Changed the {key} of {name}"),
                is_announced: key == "workspaces",
            },
            Edit::MarkTools { backend, tools, .. } => match &tools[..] {
                [tool] => Self::quiet(format!("Changed a rule for {tool}")),
                _ => Self::announced(format!("Changed {} tools of {backend}", tools.len())),
            },
            Edit::SetPlugin { plugin } => Self::quiet(format!("Set up {}", plugin.name())),
            Edit::RemovePlugin { name } => Self::of_switch(name, false),
        }
    }

    pub fn of_switch(name: &str, on: bool) -> Self {
        let state = if on { "on" } else { "off" };
        Self::quiet(format!("Switched {name} {state}"))
    }
}
