//! JSON-RPC as the router relays it: the envelope is parsed, and payloads stay raw.
//!
//! A typed model would drop the fields that it does not know and round large numbers.

pub(crate) mod content;
pub(crate) mod identity;
pub(crate) mod lenient;
mod lines;
mod link;
mod link_failure;
mod message;
mod object;
mod outbox;
pub mod revision;
mod rpc_error;
pub(crate) mod salvage;

pub use lines::{Garbage, over_lines};
pub use link::{Frame, Link};
pub(crate) use link_failure::LinkFailure;
pub use message::{Id, Message, Outcome, Unreadable};
pub use object::{Json, Object, json};
pub(crate) use outbox::Outbox;
pub use rpc_error::RpcError;
