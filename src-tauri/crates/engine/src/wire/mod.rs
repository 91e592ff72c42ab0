//! JSON-RPC as the router relays it: the envelope is parsed, and payloads stay raw.
//!
//! A typed model would drop the fields that it does not know and round large numbers.

pub(crate) mod content;
pub(crate) mod identity;
mod lines;
mod link;
mod message;
mod object;
mod outbox;
pub mod revision;
mod salvage;

pub use lines::{Garbage, over_lines};
pub use link::{Frame, Link};
pub use message::{Id, Message, Outcome, RpcError, Unreadable};
pub use object::{Json, Object, json};
pub(crate) use outbox::Outbox;
