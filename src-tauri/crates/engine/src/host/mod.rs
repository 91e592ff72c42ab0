//! The MCP server that hosts talk to.

mod announce;
mod call;
mod caller;
mod confirm;
mod connection;
mod find;
mod greeting;
mod identity;
mod listed;
mod meta_tools;
mod parked;
mod prompts;
mod record;
mod requests;
mod resolve;
mod resources;
mod results;
mod serve;
mod subscriptions;
mod tasks;

pub(crate) use call::Asked;
pub(crate) use caller::Caller;
pub(crate) use confirm::Confirmations;
pub(crate) use connection::Connection;
pub(crate) use find::one_line;
pub(crate) use greeting::FIRST_LIST_WAIT;
pub(crate) use identity::{Identity, LogLevel};
pub(crate) use meta_tools::{META_TOOLS, meta_tool_tokens};
pub(crate) use parked::Parked;
pub(crate) use results::error_result;
pub use serve::Attachment;
pub(crate) use tasks::Tasks;
