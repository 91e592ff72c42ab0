//! The real programs on Windows, with Windows processes as servers. `scripts/test-windows` runs
//! these under Wine. On Windows itself, first `cargo build --workspace --example mock-server`.
#![cfg(windows)]

#[cfg(feature = "tray")]
mod app;
mod children;
mod credentials;
mod engines;
mod hosts;

#[path = "../remote/authority.rs"]
#[allow(dead_code)]
mod authority;
#[path = "../remote/http.rs"]
mod http;
#[path = "../remote/scripted.rs"]
#[allow(dead_code)]
mod scripted;

use mcp_router_testkit::{Home, Host, Mock, Value, json};

fn home_with_notes() -> Home {
    let home = Home::new();
    home.add(Mock::new("notes").probes(&["whoami", "big"]));
    home
}

#[track_caller]
fn whoami(host: &Host, server: &str) -> Value {
    host.call(&format!("{server}__whoami"), json!({}))
        .structured()
}
