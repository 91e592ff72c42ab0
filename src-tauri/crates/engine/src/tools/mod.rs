//! Tools as a caller meets them: the listed set, the router's own tools, and the one path of a call.

mod consent;
mod dispatch;
mod find;
mod instructions;
mod listed;
mod mode;
mod own;
mod phrases;
mod recent;
mod record;
mod renewal;
mod resolve;
mod results;
mod send;
mod session;
pub(crate) mod shape;
#[cfg(test)]
mod tests;
mod tool_set;
mod trail;

pub(crate) use consent::Confirmations;
pub(crate) use dispatch::{Call, Dispatcher};
pub(crate) use mode::{Mode, size_of_list};
pub(crate) use own::{CALL_TOOL, FIND_TOOLS, own_names};
pub(crate) use recent::RecentCalls;
pub use recent::{CallState, RecentCall};
pub(crate) use results::KeptResults;
pub(crate) use session::{FIRST_LIST_WAIT, ToolSession};
