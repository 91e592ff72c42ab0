//! Adding a server from a local Registry, or by an install link, in the window.

use mcp_router_testkit::{Home, Mock, MockRegistry, RegistryFault, Value, json, stays, wait_until};

use crate::rig::{Desktop, keys};

const NOTES: &str = "io.github.acme/notes-mcp";
const FIELD: &str = "Search the Registry";
const MARKUP: &str = "Keeps <img src=x> notes";
const SECRET: &str = "planted plain words";

fn servers() -> impl Iterator<Item = Value> {
    let notes = json!({
        "name": NOTES, "title": "Notes", "version": "1.2.3", "description": MARKUP,
        "repository": {"url": "https://git.example/acme/notes"},
        "packages": [{
            "registryType": "pypi", "identifier": "notes-mcp", "version": "1.2.3",
            "environmentVariables": [
                {"name": "PHRASE", "isRequired": true, "isSecret": true, "description": "Opens the notebook"},
                {"name": "TEAM", "isRequired": true},
                {"name": "REGION", "default": "eu", "choices": ["eu", "us"]},
            ],
        }, {"registryType": "oci", "identifier": "acme/notes:latest"}],
    });
    let crowd = (10..35).map(|number| {
        json!({"name": format!("com.example/team-{number}-notes"), "description": "One of many"})
    });
    let old = json!({"name": "com.old/notes", "status": "deprecated", "description": "Old notes"});
    let spam = json!({"name": "com.spam/notes", "status": "deleted"});
    crowd.chain([notes, old, spam])
}

#[test]
fn a_listed_server_is_found_shown_tested_and_added() {
    let mut home = Home::new();
    home.install_runner("uvx", Mock::new("notes").probes(&["whoami"]));
    let working = home.read("bin/uvx");
    home.write(
        "bin/uvx",
        "#!/bin/sh\necho \"refused $PHRASE\" >&2; exit 1\n",
    );
    let registry = MockRegistry::start(10, servers());
    home.set("registry", json!(registry.url));
    home.set("debug", json!(true));
    let desktop = Desktop::new(&home);
    let (_app, window) = desktop.open();

    window.click("Add a server");
    window.fill(FIELD, "notes");
    assert_eq!(registry.requests(), [""; 0]);
    window.press(&[keys::ENTER]);
    window.sees(MARKUP);
    window.click("Show more");
    window.sees_no("Show more");
    window.sees("Deprecated");
    assert!(!window.text().contains("spam"));
    window.click("com.old/notes");
    window.sees("It lists no package and no address.");
    window.click("Back");
    let focused = || window.run("return document.activeElement.getAttribute('aria-label')");
    wait_until("the row has the focus again", || {
        focused() == "com.old/notes"
    });

    window.click(NOTES);
    window.sees("https://git.example/acme/notes");
    window.sees("github.com/acme");
    window.click("Docker");
    window.sees("what runs can change");
    window.click("PyPI");
    window.fill("PHRASE", SECRET);
    window.fill("TEAM", "red");
    window.sees("TEAM=red REGION=eu uvx notes-mcp@1.2.3");
    window.click("1 optional value");
    window.click("Test and add");
    window.sees("refused [secret]");
    window.sees("Add anyway");
    assert_eq!(home.config()["backends"], Value::Null);
    home.write("bin/uvx", working);
    window.click("Test and add");
    window.sees("Running");

    let reply = home.host().call_until_ok("notes__whoami", json!({}));
    assert_eq!(reply.structured()["env"]["PHRASE"], SECRET);
    assert_eq!(home.files_containing(SECRET).len(), 0);
    window.press(&[keys::CONTROL, 'z']);
    window.sees("Undone: Added notes");
    assert_eq!(home.run(&["secret", "list"]).stdout, "");
}

#[test]
fn a_server_that_is_cancelled_during_its_test_is_not_added() {
    let mut home = Home::new();
    home.install_runner("uvx", Mock::new("notes"));
    let gated = "\nuntil [ -e \"$HOME/go\" ]; do sleep 0.05; done\nexec";
    home.write("bin/uvx", home.read("bin/uvx").replace("\nexec", gated));
    let registry = MockRegistry::start(100, servers());
    home.set("registry", json!(registry.url));
    let desktop = Desktop::new(&home);
    let (_app, window) = desktop.open();

    window.click("Add a server");
    window.fill(FIELD, NOTES);
    window.click("Search");
    window.click(NOTES);
    window.fill("PHRASE", SECRET);
    window.fill("TEAM", "red");
    window.press(&[keys::ENTER]);
    window.sees("Testing");
    window.press(&[keys::ESCAPE]);
    window.sees_no("Testing");
    home.write("go", "");
    home.wait_for_event("notes", "tools/list");
    wait_until("the test is over", || home.running("notes").is_empty());
    stays("nothing is added", || home.config()["backends"].is_null());
}

#[test]
fn while_the_registry_is_down_a_link_can_still_be_pasted() {
    let home = Home::new();
    let registry = MockRegistry::start(10, []);
    home.set("registry", json!(registry.url));
    let desktop = Desktop::new(&home);
    let (_app, window) = desktop.open();

    window.click("Add a server");
    window.fill(FIELD, "notes");
    window.click("Search");
    window.sees("No server’s name matches “notes”");
    registry.set_fault(Some(RegistryFault::Answer(503, String::new())));
    window.click("Search");
    window.sees("answered 503 Service Unavailable; try again later");
    let link = format!("vscode:mcp/install?{}", home.entry(Mock::new("linked")));
    window.fill("JSON, command line or address", &link.replace('"', "%22"));
    window.click("Continue");
    window.click("Add");
    window.sees("Running");
    assert_eq!(home.config()["backends"][0]["name"], "linked");
}
