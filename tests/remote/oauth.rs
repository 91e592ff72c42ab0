//! `mcp-router login`, and the life of a sign-in in a real keyring.

use std::net::TcpListener;

use mcp_router_testkit::{Home, Host, Process, json, node_module, wait_for, wait_until};

use crate::authority::{Authority, TOKEN_MARK, fields};
use crate::http::client;

pub fn begin_login(home: &Home) -> (Process, String) {
    let login = home.spawn(&mut home.router(&["login", "web", "--no-browser"]));
    let url = wait_for("login prints the address", || {
        assert!(login.is_running(), "{}", login.stderr());
        login.stdout().strip_suffix('\n').map(str::to_owned)
    });
    (login, url)
}

/// Stands in for a browser whose user agrees.
pub fn log_in(home: &Home) {
    let (mut login, url) = begin_login(home);
    let page = client().get(url).send().unwrap().text().unwrap();
    assert!(login.wait().success(), "{}", login.stderr());
    assert!(page.contains("Signed in"), "{page}");
}

fn home_with(authority: &Authority) -> Home {
    let mut home = Home::new();
    home.set_env("MCP_ROUTER_DEBUG", "1");
    home.add_entry(json!({"name": "web", "url": authority.server.url()}));
    home
}

#[track_caller]
pub fn assert_works(host: &Host) {
    assert_eq!(host.call("web__work", json!({})).text(), "done");
}

#[track_caller]
fn assert_needs_sign_in(host: &Host) {
    let failure = host.call("web__work", json!({})).failure();
    assert!(failure.contains("mcp-router login"), "{failure}");
}

#[test]
fn signs_in_to_the_official_example_server() {
    let home = Home::new();
    let _keyring = home.keyring();
    // The example must be told its ports beforehand.
    let ports = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    let [mcp, auth] = ports.map(|listener| listener.local_addr().unwrap().port().to_string());
    let example =
        node_module("@modelcontextprotocol/sdk/dist/esm/examples/server/simpleStreamableHttp.js");
    let mut command = home.node_on_loopback(&example);
    let server = home.spawn(
        command
            .args(["--oauth", "--oauth-strict"])
            .env("MCP_PORT", &mcp)
            .env("MCP_AUTH_PORT", auth),
    );
    wait_until("both servers listen", || {
        server.stderr().matches("loopback port").count() == 2
    });
    home.add_entry(json!({"name": "web", "url": format!("http://localhost:{mcp}/mcp")}));

    let host = home.host();
    assert_needs_sign_in(&host);
    assert!(
        host.call("find_tools", json!({"query": "greet"}))
            .text()
            .contains("sign in")
    );
    log_in(&home);
    // Nothing but the sign-in, made by another process, starts the backend.
    wait_until("the tools are listed", || host.lists("web__greet"));
    assert_eq!(
        host.call("web__greet", json!({"name": "you"})).text(),
        "Hello, you!"
    );

    home.run(&["login", "web", "--sign-out"]).success();
    assert!(
        host.call("web__greet", json!({"name": "you"}))
            .failure()
            .contains("sign in")
    );
}

#[test]
fn engines_share_one_refresh_and_leave_no_token_in_a_file() {
    let authority = Authority::start();
    let home = home_with(&authority);
    let _keyring = home.keyring();
    log_in(&home);
    let hosts = [(); 3].map(|()| home.host());
    hosts.iter().for_each(assert_works);

    for round in 1..=2 {
        authority.state().access_is_revoked = true;
        let calls: Vec<_> = hosts
            .iter()
            .cycle()
            .take(9)
            .map(|host| host.start_call("web__work", json!({})))
            .collect();
        calls
            .into_iter()
            .for_each(|call| assert_eq!(call.wait().text(), "done"));
        assert_eq!(authority.refreshes(), round);
    }
    for request in authority
        .server
        .all()
        .iter()
        .filter(|seen| seen.uri.path() != "/authorize")
    {
        let agent = request.header("user-agent").unwrap_or_default();
        assert!(agent.starts_with("mcp-router/"), "{}", request.uri);
    }
    for request in authority.requests_to("/token") {
        assert_eq!(fields(&request.text)["resource"], authority.server.url());
    }
    assert_eq!(
        home.files_containing(TOKEN_MARK),
        [""; 0].map(std::path::PathBuf::from)
    );
}

#[test]
fn an_expired_token_is_renewed_before_it_is_used() {
    let authority = Authority::start();
    let home = home_with(&authority);
    let _keyring = home.keyring();
    authority.state().lifetime = Some(0);
    log_in(&home);
    assert_works(&home.host());
    assert_eq!(authority.refreshes(), 1);
    let tokens = authority.requests_to("/mcp");
    assert!(
        tokens
            .iter()
            .filter_map(|seen| seen.header("authorization"))
            .all(|token| token.contains("access-2"))
    );
}

#[test]
fn a_sign_in_outlasts_an_outage_but_not_a_revocation() {
    let authority = Authority::start();
    let home = home_with(&authority);
    let _keyring = home.keyring();
    log_in(&home);
    let host = home.host();
    assert_works(&host);

    authority.state().is_down = true;
    authority.state().access_is_revoked = true;
    assert!(
        host.call("web__work", json!({}))
            .failure()
            .contains("could not be renewed")
    );
    authority.state().is_down = false;
    assert_works(&host);

    authority.state().refresh_is_revoked = true;
    authority.state().access_is_revoked = true;
    assert_needs_sign_in(&host);
    log_in(&home);
    assert_works(&host);
}

#[test]
fn a_call_that_needs_more_access_gets_it_at_the_next_sign_in() {
    let authority = Authority::start();
    let home = home_with(&authority);
    let _keyring = home.keyring();
    authority.state().calls_need = Some("write");
    log_in(&home);
    let host = home.host();
    assert_needs_sign_in(&host);
    log_in(&home);
    assert_works(&host);
    let asked = authority.requests_to("/authorize");
    let scopes = asked
        .iter()
        .map(|seen| fields(seen.uri.query().unwrap())["scope"].clone());
    assert_eq!(scopes.collect::<Vec<_>>(), ["read", "write read"]);
}

#[test]
fn a_configured_client_is_used_with_its_issuer_only() {
    let authority = Authority::start();
    let home = Home::new();
    let _keyring = home.keyring();
    let auth = json!({"CLIENT_ID": "mine", "CLIENT_SECRET": "hush", "scopes": ["admin"]});
    home.add_entry(json!({"name": "web", "url": authority.server.url(), "auth": auth}));
    log_in(&home);
    authority.state().access_is_revoked = true;
    let host = home.host();
    assert_works(&host);

    let asked = fields(authority.requests_to("/authorize")[0].uri.query().unwrap());
    assert_eq!(
        [&asked["scope"], &asked["redirect_uri"]],
        ["admin", "http://localhost:8787/callback"]
    );
    assert!(authority.requests_to("/register").is_empty());

    authority.state().tenant = "/other";
    authority.state().access_is_revoked = true;
    assert_needs_sign_in(&host);
    assert!(
        home.run(&["login", "web", "--no-browser"])
            .stderr
            .contains("another authorization server")
    );
    let credentials = authority.requests_to("/token");
    let credentials: Vec<_> = credentials
        .iter()
        .map(|seen| seen.header("authorization"))
        .collect();
    assert_eq!(credentials, [Some("Basic bWluZTpodXNo"); 2]);
}

#[test]
fn a_token_does_not_follow_its_entry_to_a_new_address() {
    let (old, new) = (Authority::start(), Authority::start());
    let home = home_with(&old);
    let _keyring = home.keyring();
    log_in(&home);
    home.add_entry(json!({"name": "web", "url": new.server.url(), "prefix": false}));
    assert_needs_sign_in(&home.host());
    assert!(
        new.server
            .all()
            .iter()
            .all(|seen| seen.header("authorization").is_none())
    );
}

#[test]
fn an_imported_server_leaves_the_host_once_it_is_signed_in() {
    let (authority, home) = (Authority::start(), Home::new());
    let _keyring = home.keyring();
    let servers = json!({"mcpServers": {"web": {"url": authority.server.url()}}});
    let hosts_file = home.write(".cursor/mcp.json", servers.to_string());
    let import = || home.run(&["connect", "cursor", "--import"]).success();
    assert!(import().stdout.contains("mcp-router login"));
    assert!(home.read(&hosts_file).contains("\"web\""));
    log_in(&home);
    import();
    assert!(!home.read(&hosts_file).contains("\"web\""));
    assert_works(&home.host());
}

#[test]
fn a_probe_that_refuses_the_token_costs_no_refresh() {
    let authority = Authority::start();
    let home = home_with(&authority);
    let _keyring = home.keyring();
    authority.state().refuses_probes = true;
    log_in(&home);
    assert_works(&home.host());
    assert_eq!(authority.refreshes(), 0);
}

#[test]
fn a_stray_visit_is_ignored_and_a_denial_is_reported() {
    let authority = Authority::start();
    let home = home_with(&authority);
    let _keyring = home.keyring();
    authority.state().denies = true;
    let (mut login, url) = begin_login(&home);
    let stray = format!(
        "{}?code=c&state=other",
        fields(url.split_once('?').unwrap().1)["redirect_uri"]
    );
    assert_eq!(client().get(stray).send().unwrap().status(), 400);
    assert!(
        client()
            .get(url)
            .send()
            .unwrap()
            .text()
            .unwrap()
            .contains("Not signed in")
    );
    assert_eq!(login.wait().code(), Some(1));
    assert!(
        login.stderr().contains("access_denied"),
        "{}",
        login.stderr()
    );
    assert!(authority.requests_to("/token").is_empty());
}

#[test]
fn login_says_what_stands_in_its_way() {
    let authority = Authority::start();
    let home = home_with(&authority);
    home.add_entry(json!({"name": "local", "command": "true"}));
    home.add_entry(json!({"name": "keyed", "url": authority.server.url(), "headers": {"Authorization": "Bearer k"}}));
    let refusal = |name, expected| {
        let output = home.run(&["login", name, "--no-browser"]);
        assert!(
            output.code == Some(1) && output.stderr.contains(expected),
            "{output:?}"
        );
    };
    refusal("wbe", "web");
    refusal("local", "\"url\"");
    refusal("keyed", "Authorization");
    refusal("web", "keyring");
    let _keyring = home.keyring();
    authority.state().page = Some("file:///tmp/page.html");
    refusal("web", "not HTTPS");
}
