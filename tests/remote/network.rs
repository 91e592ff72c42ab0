//! Redirects, `Retry-After`, proxies and certificates.

use std::time::{Duration, Instant};

use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect};
use mcp_router_testkit::{Home, json, wait_for};

use crate::scripted::{Scripted, classic, events};

const TOKEN: &str = "planted-7c1f09e2b4";

fn failure_of_a_call(home: &Home) -> String {
    home.host().call("web__work", json!({})).failure()
}

#[test]
fn a_redirect_within_the_origin_keeps_the_method_and_the_credentials() {
    let server = Scripted::start(|seen| match seen.uri.path() {
        "/mcp" => (StatusCode::MOVED_PERMANENTLY, [("location", "/mcp/")]).into_response(),
        _ => classic(seen),
    });
    let home = Home::new();
    home.add_entry(json!({"name": "web", "url": server.url(), "headers": {"X-Api-Key": TOKEN}}));
    assert_eq!(home.host().call("web__work", json!({})).text(), "done");
    assert!(
        server
            .all()
            .iter()
            .all(|seen| seen.header("x-api-key") == Some(TOKEN))
    );
}

#[test]
fn a_redirect_to_another_origin_is_followed_only_without_credentials() {
    let other = Scripted::start(classic);
    let target = other.url();
    let server = Scripted::start(move |_| Redirect::temporary(&target).into_response());
    let home = Home::new();
    home.add_entry(json!({"name": "web", "url": server.url(), "headers": {"X-Api-Key": TOKEN}}));
    let failure = failure_of_a_call(&home);
    assert!(
        failure.contains(&format!("redirects to {}", other.origin)),
        "{failure}"
    );
    assert!(other.all().is_empty());

    let (_home, host) = server.behind_router();
    assert_eq!(host.call("web__work", json!({})).text(), "done");
}

#[test]
fn an_event_stream_cannot_send_the_posts_to_another_origin() {
    let other = Scripted::start(classic);
    let target = other.url();
    let server = Scripted::start(move |_| events(format!("event: endpoint\ndata: {target}\n\n")));
    let (home, _host) = server.behind_router();
    assert!(failure_of_a_call(&home).contains("another origin"));
    assert!(other.all().is_empty());
}

#[test]
fn a_short_retry_after_is_waited_out() {
    let mut refused_at = None::<Instant>;
    let server = Scripted::start(move |seen| match (seen.method(), refused_at) {
        ("tools/call", None) => {
            refused_at = Some(Instant::now());
            (StatusCode::TOO_MANY_REQUESTS, [("retry-after", "1")]).into_response()
        }
        ("tools/call", Some(time)) if time.elapsed() < Duration::from_secs(1) => {
            StatusCode::FORBIDDEN.into_response()
        }
        _ => classic(seen),
    });
    let (_home, host) = server.behind_router();
    assert_eq!(host.call("web__work", json!({})).text(), "done");
}

#[test]
fn a_long_retry_after_is_reported_and_the_server_left_alone() {
    let server = Scripted::start(|seen| match seen.method() {
        "tools/call" => (StatusCode::TOO_MANY_REQUESTS, [("retry-after", "3600")]).into_response(),
        _ => classic(seen),
    });
    let (_home, host) = server.behind_router();
    for _ in 0..3 {
        let failure = host.call("web__work", json!({})).failure();
        assert!(failure.contains("no requests in the next 3"), "{failure}");
    }
    assert_eq!(server.seen("tools/call").len(), 1);
}

#[test]
fn errors_name_the_cause_and_no_secret() {
    let server = Scripted::start(|seen| match seen.uri.path() {
        "/page" => axum::response::Html("<!doctype html><p>Welcome").into_response(),
        "/key" => StatusCode::UNAUTHORIZED.into_response(),
        _ => (
            StatusCode::FORBIDDEN,
            format!("no access to {} with {:?}", seen.uri, seen.header("x-key")),
        )
            .into_response(),
    });
    for (path, expected) in [
        ("page", "no usable MCP answer"),
        ("key", "refused the credentials"),
        ("mcp", "no access"),
    ] {
        let mut home = Home::new();
        home.set_env("MCP_ROUTER_DEBUG", "1");
        let url = format!("{}/{path}?key={TOKEN}", server.origin);
        home.add_entry(
            json!({"name": "web", "url": url, "headers": {"X-Key": format!("Token {TOKEN}")}}),
        );
        let failure = failure_of_a_call(&home);
        assert!(
            failure.contains(expected) && !failure.contains(TOKEN),
            "{failure}"
        );
        assert_eq!(home.files_containing(TOKEN), [home.config_path()]);
    }
}

#[test]
fn the_proxy_is_used_except_for_this_computer_and_no_proxy() {
    let proxy = Scripted::start(classic);
    let elsewhere = Scripted::start_on("127.0.0.2", classic);
    let local = Scripted::start(classic);
    for (server, no_proxy, is_proxied) in [
        (&elsewhere, "", true),
        (&elsewhere, "127.0.0.2", false),
        (&local, "", false),
    ] {
        let mut home = Home::new();
        home.set_env("http_proxy", proxy.origin.replace("//", "//user:pass@"));
        home.set_env("NO_PROXY", no_proxy);
        home.add_entry(json!({"name": "web", "url": server.url()}));
        home.host().call("web__work", json!({})).result();
        assert_eq!(server.seen("tools/call").is_empty(), is_proxied);
    }
    let calls = proxy.seen("tools/call");
    assert_eq!(calls.len(), 1);
    assert_eq!(calls[0].uri.to_string(), elsewhere.url());
    assert_eq!(
        calls[0].header("proxy-authorization"),
        Some("Basic dXNlcjpwYXNz")
    );
}

#[test]
fn the_download_and_the_embeddings_go_the_same_way() {
    let proxy = Scripted::start(|_| StatusCode::FORBIDDEN.into_response());
    let local = Scripted::start(|_| StatusCode::FORBIDDEN.into_response());
    let elsewhere = Scripted::start_on("127.0.0.2", |_| StatusCode::FORBIDDEN.into_response());
    for (server, reached) in [(&elsewhere, &proxy), (&local, &local)] {
        let mut home = Home::new();
        home.set_env("http_proxy", &proxy.origin);
        home.set_env("HF_ENDPOINT", &server.origin);
        home.set_env("HF_HUB_OFFLINE", "0");
        assert!(home.run(&["model", "download"]).stderr.contains("403"));
        home.configure(
            json!({"semanticThreshold": 0.5, "encoder": {"baseUrl": server.origin, "model": "m"}}),
        );
        let _engine = home.serve();
        wait_for("the endpoint is asked", || reached.seen("POST").pop());
        let agent = |method| {
            reached.seen(method)[0]
                .header("user-agent")
                .map(str::to_owned)
        };
        assert!(
            ["GET", "POST"]
                .map(agent)
                .iter()
                .all(|agent| agent.as_ref().unwrap().starts_with("mcp-router/"))
        );
    }
    assert!(elsewhere.all().is_empty());
}

/// Puts TLS in front of a port.
const TLS_FRONT: &str = r#"
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { createServer } from "node:tls";
createServer({ key: readFileSync("server.key"), cert: readFileSync("server.pem") }, (client) => {
  const server = connect(Number(process.argv[2]), "127.0.0.1");
  client.on("error", () => server.destroy()).pipe(server).pipe(client);
}).listen(0);
"#;

#[test]
fn a_private_certificate_authority_works_once_it_is_trusted() {
    let server = Scripted::start(classic);
    let site = Home::new();
    for arguments in [
        "-subj /CN=authority -keyout ca.key -out ca.pem",
        "-subj /CN=server -keyout server.key -out server.pem -CA ca.pem -CAkey ca.key \
         -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE",
    ] {
        let arguments =
            format!("req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes {arguments}");
        site.finish(
            site.command("openssl").args(arguments.split_whitespace()),
            "",
        )
        .success();
    }
    let mut front = site.node_on_loopback(&site.write("front.mjs", TLS_FRONT));
    let front = site.spawn(front.arg(server.origin.rsplit(':').next().unwrap()));
    let port: u16 = wait_for("TLS is served", || {
        front
            .stderr()
            .trim()
            .strip_prefix("loopback port ")?
            .parse()
            .ok()
    });

    for variable in [None, Some("SSL_CERT_FILE"), Some("NODE_EXTRA_CA_CERTS")] {
        let mut home = Home::new();
        home.add_entry(json!({"name": "web", "url": format!("https://127.0.0.1:{port}/mcp")}));
        let Some(variable) = variable else {
            let failure = failure_of_a_call(&home);
            assert!(failure.contains("certificate"), "{failure}");
            continue;
        };
        home.set_env(variable, site.path().join("ca.pem").to_str().unwrap());
        assert_eq!(home.host().call("web__work", json!({})).text(), "done");
    }
}
