//! Drives the real binaries from outside, as users and hosts do. What reads `/proc` needs Linux.
//!
//! ```no_run
//! use mcp_router_testkit::{Home, Mock, json};
//!
//! let home = Home::new();
//! home.add(Mock::new("notes"));
//! let host = home.host();
//! assert_eq!(host.call("notes__echo", json!({"text": "hi"})).text(), "hi");
//! assert_eq!(home.starts("notes").len(), 1);
//! ```

mod client;
mod config;
mod figures;
mod home;
mod host;
mod keyring;
mod mock;
mod npm;
mod peer;
mod process;
#[cfg_attr(windows, path = "procfs_windows.rs")]
pub mod procfs;
mod registry;
mod reply;
mod wait;

pub use client::{CLASSIC, Client, MODERN, REVISIONS, roots};
pub use figures::median;
pub use home::{Home, files_under};
pub use host::Host;
pub use keyring::Keyring;
pub use mock::{Mock, Quirk, tool};
pub use npm::{HttpServer, Sdk, node_module, npm_server};
pub use peer::Pending;
pub use process::{Output, Process, binary, free_port};
pub use registry::{MockRegistry, RegistryFault};
pub use reply::{Reply, json_lines, strings};
#[cfg(unix)]
pub use rustix::process::Signal;
pub use serde_json::{Value, json};
pub use wait::{PATIENCE, stays, wait_for, wait_until};
