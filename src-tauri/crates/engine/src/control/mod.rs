//! The control API: what the window, the tray, the command line and embedding programs ask of the engine.

pub(crate) mod checks;
pub(crate) mod command;
mod hook;
pub(crate) mod projects;
pub(crate) mod request;
pub(crate) mod route;
pub(crate) mod sign_in;
pub(crate) mod status;

use std::sync::Arc;

use crate::backend::Backends;
use crate::catalogue::Catalogue;
use crate::host::Hosts;
use crate::reload::Reloader;
use crate::search::Search;
use crate::services::Services;
use hook::RecentPrompts;

/// The parts of one engine, as the functions of this module need them.
pub(crate) struct Control {
    pub services: Arc<Services>,
    pub backends: Arc<Backends>,
    pub catalogue: Arc<Catalogue>,
    pub search: Arc<Search>,
    pub hosts: Arc<Hosts>,
    pub reloader: Arc<Reloader>,
    recent_prompts: RecentPrompts,
}

impl Control {
    pub fn new(hosts: Arc<Hosts>, reloader: Arc<Reloader>) -> Self {
        let search = hosts.dispatcher.search.clone();
        Self {
            services: search.services.clone(),
            backends: search.catalogue.backends.clone(),
            catalogue: search.catalogue.clone(),
            search,
            hosts,
            reloader,
            recent_prompts: RecentPrompts::default(),
        }
    }
}
