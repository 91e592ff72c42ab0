//! Servers shaped like a developer's real ones, with more tools than a host is shown.

use mcp_router_testkit::{Home, Mock, tool, wait_until};

pub const META_TOOLS: [&str; 3] = ["find_tools", "call_tool", "call_read_tool"];
pub const TOOLS_EACH: usize = ACTIONS.len() * 4;
const ACTIONS: [&str; 5] = ["list", "get", "create", "update", "delete"];
const SERVERS: [(&str, [&str; 4]); 7] = [
    ("vercel", ["deployment", "domain", "alias", "certificate"]),
    ("linear", ["issue", "cycle", "label", "roadmap"]),
    ("supabase", ["table", "migration", "bucket", "function"]),
    ("github", ["pull_request", "branch", "release", "gist"]),
    ("slack", ["message", "channel", "reaction", "reminder"]),
    ("stripe", ["invoice", "refund", "customer", "coupon"]),
    ("calendar", ["event", "attendee", "room", "agenda"]),
];

/// A home with the first `count` servers. Each has tools such as `linear__create_issue`.
pub fn home_with_servers(count: usize) -> Home {
    let home = Home::new();
    for (server, things) in &SERVERS[..count] {
        let tools = things.iter().flat_map(|thing| {
            let words = thing.replace('_', " ");
            ACTIONS.map(|action| {
                tool(
                    &format!("{action}_{thing}"),
                    &format!("{action} a {words} in {server}."),
                )
            })
        });
        home.add(Mock::new(server).only_tools(tools));
    }
    home
}

/// Runs the router once, so that the next one knows every list and has made no query.
pub fn fill_cache(home: &Home) {
    home.host().settled().quit();
    wait_until("the backends end", || home.processes().is_empty());
}

pub fn count_of(server: &str, names: &[String]) -> usize {
    names
        .iter()
        .filter(|name| name.starts_with(&format!("{server}__")))
        .count()
}
