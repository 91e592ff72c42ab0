//! Edits of profiles, with an import's record of them following.

use mcp_router_config::ProfileForm;
use mcp_router_hosts::HostError;

use crate::{Editor, Label};

impl Editor {
    pub fn save_profile(&self, form: &ProfileForm) -> Result<(), HostError> {
        let label = match form.replaces {
            Some(_) => Label::announced(format!("Saved the profile {}", form.name)),
            None => Label::quiet(format!("Added the profile {}", form.name)),
        };
        self.run(label, || {
            self.file.save_profile(form)?;
            let follow = |old| self.hosts().follow_profile(old, Some(&form.name));
            form.replaces.as_deref().map_or(Ok(()), follow)
        })
    }

    pub fn remove_profile(&self, name: &str) -> Result<(), HostError> {
        let label = Label::announced(format!("Removed the profile {name}"));
        self.run(label, || {
            self.file.remove_profile(name)?;
            self.hosts().follow_profile(name, None)
        })
    }
}
