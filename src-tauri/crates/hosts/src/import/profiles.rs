//! The edits to router.json that give a host's rules their profiles.

use mcp_router_config::{Edit, Profile, Settings};

use super::deciding::folder_name;
use super::moves::Move;
use crate::Host;

/// Never changes a profile that is there, which may be the user's or another server's.
pub(super) struct ProfileEdits {
    present: Vec<(String, Profile)>,
    pub edits: Vec<Edit>,
    /// The profiles that are new, each with its host.
    pub made: Vec<(&'static Host, String)>,
}

impl ProfileEdits {
    pub fn new(settings: &Settings) -> Self {
        Self {
            present: settings.profiles().clone().into_iter().collect(),
            edits: Vec::new(),
            made: Vec::new(),
        }
    }

    pub fn remove(&mut self, name: &str) {
        self.present.retain(|(present, _)| present != name);
        self.edits.push(Edit::remove_profile(name));
    }

    /// `tools` are those that the server is known to have.
    pub fn add_for(&mut self, server: &Move, tools: &[String]) {
        for part in &server.parts {
            let host = part.source.host;
            for limits in part.rules.limits(tools) {
                let profile = limits.profile(host, &server.name);
                let mut name = format!("{} in {}", server.name, host.name);
                if let Some(folder) = limits.project.as_deref().and_then(folder_name) {
                    name = format!("{name}, {folder}");
                }
                if self.present.iter().all(|(_, present)| *present != profile) {
                    self.add(host, &name, profile);
                }
            }
        }
    }

    /// Returns the name that it gets.
    pub fn add(&mut self, host: &'static Host, name: &str, profile: Profile) -> String {
        let numbered = (2..).map(|number| format!("{name} {number}"));
        let mut names = [name.to_owned()].into_iter().chain(numbered);
        let is_free = |name: &String| self.present.iter().all(|(present, _)| present != name);
        let name = names.find(is_free).unwrap_or_default();
        self.edits.push(Edit::set_profile(&name, &profile));
        self.present.push((name.clone(), profile));
        self.made.push((host, name.clone()));
        name
    }
}
