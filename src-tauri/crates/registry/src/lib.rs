//! Searches an MCP Registry, and makes router.json entries of what it lists.
//!
//! Anyone may publish there. So the program is always one of three runners, the runner gets only
//! options that are known here, and no listed text becomes one of router.json's `${…}` references.

mod client;
mod error;
mod inputs;
mod manifest;
mod offer;
mod package;
mod recipe;
mod runner;
mod search;
mod way;

pub use client::Registry;
pub use error::{Obstacle, RegistryError};
pub use inputs::{Answers, Input};
pub use offer::Offer;
pub use search::{Bookmark, Offers};
pub use way::{Way, WayKind};
