//! A sign-in with the fixed callback address that an application was registered with.

use std::net::TcpListener;

use mcp_router_testkit::{Home, Value, free_port, json};

use crate::authority::{Authority, TOKEN_MARK, fields};
use crate::http::client;
use crate::oauth::{assert_works, begin_login};

/// `[::1]` only where this computer has it.
fn loopback_hosts() -> Vec<&'static str> {
    let mut hosts = vec!["127.0.0.1", "[::1]"];
    hosts.retain(|host| TcpListener::bind(format!("{host}:0")).is_ok());
    hosts
}

fn configure(home: &Home, authority: &Authority, auth: Value) {
    home.add_entry(json!({"name": "web", "url": authority.server.url(), "auth": auth}));
}

#[test]
fn the_address_is_sent_as_written_and_served_in_either_family() {
    let (authority, home) = (Authority::start(), Home::new());
    let _keyring = home.keyring();
    let cases = loopback_hosts()
        .into_iter()
        .flat_map(|host| [("localhost", host, "/oauth/:app/*done"), (host, host, "")]);
    for (written, visited, path) in cases {
        let port = free_port();
        let address = format!("http://{written}:{port}{path}");
        configure(
            &home,
            &authority,
            json!({"CLIENT_ID": "mine", "scopes": ["a", "b"], "redirectUri": address}),
        );
        let (mut login, url) = begin_login(&home);
        let asked = fields(url.split_once('?').unwrap().1);
        assert_eq!(
            [&asked["client_id"], &asked["scope"], &asked["redirect_uri"]],
            ["mine", "a b", &address]
        );

        let visit = |path| {
            let back = format!(
                "http://{visited}:{port}{path}?code={TOKEN_MARK}&state={}",
                asked["state"]
            );
            client().get(back).send().unwrap().status()
        };
        assert_eq!(visit("/callback"), 404);
        assert_eq!(visit(path), 200);
        assert!(login.wait().success(), "{}", login.stderr());
        let exchange = authority.requests_to("/token").pop().unwrap();
        assert_eq!(fields(&exchange.text)["redirect_uri"], address);
    }
    assert_works(&home.host());
}

#[test]
fn without_a_client_id_that_address_is_registered() {
    let (authority, home) = (Authority::start(), Home::new());
    let _keyring = home.keyring();
    let address = format!("http://localhost:{}/back", free_port());
    configure(&home, &authority, json!({"redirectUri": address}));
    crate::oauth::log_in(&home);
    assert_eq!(
        authority.requests_to("/register")[0].message["redirect_uris"],
        json!([address])
    );
}

#[test]
fn a_port_that_is_taken_in_either_family_is_named() {
    let (authority, home) = (Authority::start(), Home::new());
    let _keyring = home.keyring();
    for host in loopback_hosts() {
        let taken = TcpListener::bind(format!("{host}:0")).unwrap();
        let address = format!(
            "http://localhost:{}/back",
            taken.local_addr().unwrap().port()
        );
        configure(&home, &authority, json!({"redirectUri": address}));
        let output = home.run(&["login", "web", "--no-browser"]);
        let names_it = output
            .stderr
            .contains(&format!("{address}: the port is taken"));
        assert!(output.code == Some(1) && names_it, "{output:?}");
    }
}
