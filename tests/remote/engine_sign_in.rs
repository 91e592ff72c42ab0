//! `Engine::sign_in` and `sign_out`, as the app and a program that embeds the engine call them.

use mcp_router_editor::Editor;
use mcp_router_engine::config::{ConfigFile, Environment, Keyring, Paths};
use mcp_router_engine::{BackendState, Engine};
use mcp_router_testkit::{Home, json, wait_until};

use crate::authority::Authority;
use crate::http::client;

const TEST: &str = "engine_sign_in::the_server_starts_after_a_sign_in_and_stops_after_a_sign_out";
const IS_IN_HOME: &str = "TEST_IS_IN_HOME";

/// A process has one keyring, so the test runs itself again in a home that has one of its own.
#[test]
fn the_server_starts_after_a_sign_in_and_stops_after_a_sign_out() {
    if std::env::var_os(IS_IN_HOME).is_some() {
        return sign_in_and_out();
    }
    let (authority, home) = (Authority::start(), Home::new());
    let _keyring = home.keyring();
    let auth = json!({"CLIENT_ID": "mine", "redirectUri": format!("http://127.0.0.1:{}/back", mcp_router_testkit::free_port())});
    home.add_entry(json!({"name": "web", "url": authority.server.url(), "auth": auth}));
    let mut itself = home.command(std::env::current_exe().unwrap());
    let output = home.finish(itself.args(["--exact", TEST]).env(IS_IN_HOME, "1"), "");
    assert!(output.success().stdout.contains("1 passed"));
    let exchanges = authority.requests_to("/token");
    assert_eq!(exchanges.len(), 1);
    assert_eq!(
        crate::authority::fields(&exchanges[0].text)["redirect_uri"],
        auth["redirectUri"]
    );
}

fn sign_in_and_out() {
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let engine = Engine::builder(Paths::discover(None).unwrap()).start();
    let engine = runtime.block_on(engine).unwrap();
    let becomes = |state| {
        wait_until("the state changes", || {
            engine.status().backends[0].state == state
        })
    };
    becomes(BackendState::NeedsSignIn);
    let unknown = runtime.block_on(engine.sign_in("wbe")).err().unwrap();
    assert!(unknown.to_string().contains("wbe"), "{unknown}");

    // Giving up frees the port for the next attempt.
    drop(runtime.block_on(engine.sign_in("web")).unwrap());
    let (url, signed_in) = mcp_router_testkit::wait_for("the port is free", || {
        runtime.block_on(engine.sign_in("web")).ok()
    });
    let signed_in = runtime.spawn(signed_in);
    assert!(client().get(url).send().unwrap().status().is_success());
    runtime.block_on(signed_in).unwrap().unwrap();
    becomes(BackendState::Running);

    // The sign-in follows a rename, goes with the server, and comes back with it.
    let paths = engine.paths();
    let (environment, keyring) = (Environment::from_process(), Keyring::new(paths));
    let editor = Editor::new(paths, &environment, &keyring, Some(engine.clone()));
    let edit = |edit| {
        editor
            .edit(&[serde_json::from_value(edit).unwrap()])
            .unwrap()
    };
    let answers = |name| runtime.block_on(engine.check_backend(name)).is_ok();
    let entry = ConfigFile::new(&paths.config_file).entry("web").unwrap();
    edit(json!({"kind": "renameBackend", "name": "web", "newName": "site"}));
    assert!(answers("site"));
    edit(json!({"kind": "removeBackend", "name": "site"}));
    runtime.block_on(engine.reload());
    edit(json!({"kind": "addBackend", "name": "site", "entry": entry}));
    assert!(!answers("site"));
    while let Some(step) = editor.latest() {
        editor.undo(step.id).unwrap();
    }
    assert!(answers("web"));

    runtime.block_on(engine.sign_out("web")).unwrap();
    becomes(BackendState::NeedsSignIn);
    runtime.block_on(engine.shutdown());
}
