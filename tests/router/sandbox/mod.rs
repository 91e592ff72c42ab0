//! `sandbox`, by each way in which Linux can enforce it. Every file, socket and port is the test's own.

mod limits;
mod packages;
mod refusals;

use mcp_router_testkit::{Home, Host, Mock, Reply, Value, json};

/// The kernel's own Landlock; bubblewrap with that of Linux 6.12; bubblewrap alone.
const LANDLOCK_VERSIONS: [&str; 3] = ["99", "6", "0"];
const HINT: &str = "sandbox may be the cause";

fn home_with_landlock(version: &str) -> Home {
    let mut home = Home::new();
    home.set_env("MCP_ROUTER_MAX_LANDLOCK", version);
    home
}

fn in_each_way(check: impl Fn(&Home)) {
    for version in LANDLOCK_VERSIONS {
        eprintln!("with Landlock up to version {version}");
        check(&home_with_landlock(version));
    }
}

/// A mock that runs commands. It keeps its description and its log in ~/mocks.
fn shell(name: &str, mut sandbox: Value) -> Mock {
    let mut write = sandbox["write"].as_array().cloned().unwrap_or_default();
    write.push(json!("~/mocks"));
    sandbox["write"] = write.into();
    Mock::new(name).probes(&["run"]).with("sandbox", sandbox)
}

#[track_caller]
fn run(host: &Host, server: &str, script: &str) -> Reply {
    host.call(&format!("{server}__run"), json!({"script": script}))
}
