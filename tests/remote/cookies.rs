//! A load balancer that pins each client to one machine by a cookie.

use std::sync::{Arc, Mutex};

use axum::http::StatusCode;
use axum::response::IntoResponse;
use mcp_router_testkit::{Home, json};

use crate::scripted::{Scripted, classic};

#[test]
fn cookies_pin_each_server_to_its_machine_until_that_is_gone() {
    let machine = Arc::new(Mutex::new(0));
    let (live, mut pins) = (machine.clone(), 0);
    let server = Scripted::start(move |seen| {
        let prefix = format!("pin=planted{}-{}-", seen.uri.path(), live.lock().unwrap());
        match (seen.method(), seen.header("cookie")) {
            ("server/discover", _) => classic(seen),
            ("initialize", None) => {
                pins += 1;
                (
                    [("set-cookie", format!("{prefix}{pins}; Path=/; HttpOnly"))],
                    classic(seen),
                )
                    .into_response()
            }
            (_, Some(cookie)) if cookie.starts_with(&prefix) => classic(seen),
            (_, cookie) => (
                StatusCode::SERVICE_UNAVAILABLE,
                format!("No machine for {cookie:?}"),
            )
                .into_response(),
        }
    });
    let mut home = Home::new();
    home.set_env("MCP_ROUTER_DEBUG", "1");
    for name in ["web", "other"] {
        home.add_entry(json!({"name": name, "url": format!("{}/{name}", server.origin)}));
    }
    let host = home.host();
    for tool in ["web__work", "other__work"].repeat(2) {
        assert_eq!(host.call(tool, json!({})).text(), "done");
    }

    *machine.lock().unwrap() += 1;
    let failure = host.call("web__work", json!({})).failure();
    assert!(
        failure.contains("No machine") && !failure.contains("planted"),
        "{failure}"
    );
    assert_eq!(host.call("web__work", json!({})).text(), "done");
    assert!(home.files_containing("planted").is_empty());
}
