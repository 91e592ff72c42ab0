//! Signing in to and out of the official SDK's example server, from the window and from the tray.

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;

use mcp_router_testkit::{Home, Process, json, node_module, wait_until};

use crate::rig::Desktop;

/// Stands in for a browser whose user agrees.
const BROWSER: &str =
    "#!/bin/sh\ntouch ~/browser-opened\nexec node -e 'fetch(process.argv[1])' \"$1\"\n";

const EXAMPLE: &str = "@modelcontextprotocol/sdk/dist/esm/examples/server/simpleStreamableHttp.js";

/// Returns the server and its address.
fn start_example(home: &Home) -> (Process, String) {
    let ports = ["MCP_PORT", "MCP_AUTH_PORT"]
        .map(|name| (name, mcp_router_testkit::free_port().to_string()));
    let url = format!("http://localhost:{}/mcp", ports[0].1);
    let mut command = home.node_on_loopback(&node_module(EXAMPLE));
    let server = home.spawn(command.arg("--oauth").envs(ports));
    wait_until("it listens on both ports", || {
        server.stderr().matches("loopback port").count() == 2
    });
    (server, url)
}

fn home_with_browser() -> Home {
    let mut home = Home::new();
    let browser = home.write("bin/xdg-open", BROWSER);
    std::fs::set_permissions(browser, Permissions::from_mode(0o755)).unwrap();
    let path = std::env::var("PATH").unwrap();
    home.set_env("PATH", format!("{}/bin:{path}", home.path().display()));
    home
}

#[test]
fn the_browser_opens_only_when_the_user_chooses_sign_in() {
    let home = home_with_browser();
    let (_server, url) = start_example(&home);
    home.add_entry(json!({"name": "web", "url": url}));
    let desktop = Desktop::new(&home);
    let (app, window) = desktop.open();

    window.sees("Needs sign-in");
    assert!(!home.path().join("browser-opened").exists());
    window.click("Sign in");
    window.sees("Signed in to web");
    window.sees("Running");

    window.click("web");
    window.click_in("Section", "Settings");
    window.click("Sign out");
    window.sees("Signed out of web");
    window.sees("Needs sign-in");
    std::fs::remove_file(home.path().join("browser-opened")).unwrap();
    window.click("Undo");
    window.sees("Running");
    assert!(!home.path().join("browser-opened").exists());

    window.click("Sign out");
    window.sees("Needs sign-in");
    assert!(
        !home
            .host()
            .call("web__greet", json!({"name": "you"}))
            .is_ok()
    );
    let tray = desktop.tray(app.pid());
    tray.click("Sign in to web");
    tray.sees("web: Running");
    let greeting = home.host().call("web__greet", json!({"name": "you"}));
    assert_eq!(greeting.text(), "Hello, you!");
}

#[test]
fn a_notice_leads_to_signing_in_to_a_projects_server() {
    let home = home_with_browser();
    let (_server, url) = start_example(&home);
    let file = json!({"mcpServers": {"web": {"url": url}}});
    home.write("shop/.mcp-router.json", file.to_string());
    let shop = home.path().join("shop");
    (home.run(&["allow", shop.to_str().unwrap(), "--yes"])).success();
    let desktop = Desktop::new(&home);
    let notices = desktop.notices();

    let mut host = None;
    let (app, window) = desktop.open_by(&mut desktop.app(&["--hidden"]), || {
        (host.insert(home.host_in(&shop))).tools();
        wait_until("a click on the notice opens the window", || {
            notices.click_latest();
            desktop.has_window()
        });
    });
    assert_eq!(notices.shown()[0].0, "web in shop needs you to sign in");
    window.click("Sign in");
    window.sees("Running");
    let greeting = (host.as_ref().unwrap()).call("web__greet", json!({"name": "you"}));
    assert_eq!(greeting.text(), "Hello, you!");

    window.click("Sign out");
    window.sees("Needs sign-in");
    desktop.tray(app.pid()).click("Sign in to web in shop");
    window.sees("Running");
}
