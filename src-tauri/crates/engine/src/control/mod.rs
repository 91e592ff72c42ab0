//! The control API: what the window, the tray, the command line and embedding programs ask of the engine.

mod checks;
mod hook;
pub mod reports;
mod route;
mod sign_in;
mod status;

pub(crate) use hook::RecentPrompts;
pub use route::RelevantTool;
