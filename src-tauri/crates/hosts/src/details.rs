//! How the router serves a host: its listing mode, and what its hook needs.

use mcp_router_config::{Edit, ListingMode, Settings, host_id, searches_tools_itself};
use serde::Serialize;
use ts_rs::TS;

use crate::{Host, HostError, HostState, Hosts};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct HostDetails {
    #[serde(flatten)]
    pub state: HostState,
    /// None while router.json cannot be read.
    pub listing: Option<ListingMode>,
    /// What that mode does in this host, in plain words.
    pub listing_effect: Option<String>,
    /// What to tell the user if the host runs only hooks that it trusts.
    pub hook_approval: Option<String>,
    /// Imported servers that cannot be put back, since router.json no longer has them.
    pub lost_imports: Vec<String>,
    /// Why the installed hook cannot work. Connecting again repairs it.
    pub hook_fault: Option<String>,
    /// The names of the servers that were added to it while it was connected, and could move.
    pub added_servers: Vec<String>,
    /// The servers that the user has left in it, as an import's `skip` names them.
    pub left_servers: Vec<String>,
}

impl Hosts {
    /// Of every known host, installed or not.
    pub fn all_details(&self) -> Vec<HostDetails> {
        Host::all().map(|host| self.details(host)).collect()
    }

    pub fn details(&self, host: &'static Host) -> HostDetails {
        let settings = self.settings();
        let listing = settings.as_ref().map(|it| it.listing_for(host.id));
        HostDetails {
            state: self.state(host),
            listing,
            listing_effect: listing.map(|mode| effect(host, mode)),
            hook_approval: host.hook_approval().map(str::to_owned),
            lost_imports: self.lost_imports(host),
            hook_fault: self.hook_fault(host).map(str::to_owned),
            added_servers: self.added_servers(host),
            left_servers: self.left_servers(host),
        }
    }

    /// Sets the host's `listing`, under each name by which router.json knows it.
    pub fn set_listing(&self, id: &str, mode: ListingMode) -> Result<(), HostError> {
        let host = Host::with_id(id)?;
        let mut keys = listing_keys(&self.config.load_settings_or_default()?.settings, host);
        if keys.is_empty() {
            keys.push(host.id.to_owned());
        }
        let edits: Vec<_> = keys
            .iter()
            .map(|key| Edit::set_listing(key, Some(mode)))
            .collect();
        self.config.edit(&edits)?;
        Ok(())
    }

    /// Gives a newly connected host its mode, unless the user has chosen one.
    pub(crate) fn start_listing(&self, host: &Host) {
        let is_unset = (self.settings()).is_some_and(|it| listing_keys(&it, host).is_empty());
        if is_unset && !host.stays_routed {
            // With a router.json that is read-only, the host is connected all the same.
            self.set_listing(host.id, ListingMode::Auto).ok();
        }
    }

    fn settings(&self) -> Option<Settings> {
        Some(self.config.load_settings_or_default().ok()?.settings)
    }
}

fn listing_keys(settings: &Settings, host: &Host) -> Vec<String> {
    let keys = settings.listing().keys();
    keys.filter(|key| host_id(key) == Some(host.id))
        .cloned()
        .collect()
}

fn effect(host: &Host, mode: ListingMode) -> String {
    let name = host.name;
    match (mode, searches_tools_itself(host.id)) {
        (ListingMode::All | ListingMode::Auto, true) => {
            format!("{name} gets every tool, and searches them itself.")
        }
        (ListingMode::All, false) => format!("{name} gets every tool, however many there are."),
        (ListingMode::Auto, false) => {
            format!(
                "{name} gets every tool while they are few, and otherwise those that fit the request."
            )
        }
        (_, true) => format!("{name} gets a short list, so its own search misses the other tools."),
        (_, false) => {
            format!("{name} gets the tools that fit the request, and asks the router for others.")
        }
    }
}
