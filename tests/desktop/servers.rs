//! Adding, repairing and removing servers in the window.

use mcp_router_testkit::{Home, Mock, json, wait_until};

use crate::rig::{Desktop, keys};

const TOKEN: &str = "sk-planted-0123456789abcdefghijklmnop";

#[track_caller]
fn assert_in_no_file(home: &Home, token: &str) {
    let files = home.files_containing(token);
    assert!(files.is_empty(), "the token is in {files:?}");
}

#[test]
fn a_pasted_server_is_tested_and_its_token_reaches_it_and_no_file() {
    let home = Home::new();
    home.set("debug", json!(true));
    let mut entry = home.entry(Mock::new("notes").probes(&["whoami"]));
    entry["env"] = json!({"NOTES_API_KEY": "<YOUR_API_KEY>", "REGION": "eu"});
    let readme = json!({"mcpServers": {"notes": entry}});
    let desktop = Desktop::new(&home);
    let (_app, window) = desktop.open();

    window.click("Add a server");
    window.fill("JSON, command line or address", "{ \"mcpServers\": ");
    window.click("Continue");
    window.sees("not valid JSON");
    window.fill("JSON, command line or address", &readme.to_string());
    window.click("Continue");
    window.fill("Your NOTES_API_KEY", TOKEN);
    window.click("Test");
    window.sees("It works, and has 2 tools");
    assert!(
        !home.read(home.config_path()).contains("notes"),
        "a test saves nothing"
    );
    window.click("Add");
    window.sees("Running");

    let env = &home.config()["backends"][0]["env"];
    assert_eq!(env["NOTES_API_KEY"], "${keyring:notes.NOTES_API_KEY}");
    assert_eq!(env["REGION"], "eu");
    let host = home.host();
    let key = || {
        host.call_until_ok("notes__whoami", json!({})).structured()["env"]["NOTES_API_KEY"].take()
    };
    assert_eq!(key(), TOKEN);

    window.click("Secrets");
    window.sees("Used by notes");
    window.click("Replace");
    window.fill("Value", "sk-replaced-0123456789abcdef");
    window.press(&[keys::ENTER]);
    wait_until("the server restarts with the new token", || {
        key() == "sk-replaced-0123456789abcdef"
    });
    assert_in_no_file(&home, TOKEN);
    assert_in_no_file(&home, "sk-replaced");
}

#[test]
fn each_failing_server_has_the_button_that_repairs_it() {
    let home = Home::new();
    let working = home.entry(Mock::new("typo"));
    let mut typo = working.clone();
    typo["command"] = json!("no-such-program");
    typo["owner"] = json!("kept by the form");
    home.add_entry(typo);
    home.add(Mock::new("locked").with("env", json!({"TOKEN": "${keyring:WORK}"})));
    let desktop = Desktop::new(&home);
    let (app, window) = desktop.open();
    let tray = desktop.tray(app.pid());

    window.sees("The program \"no-such-program\" was not found");
    tray.sees("2 servers need attention");
    let troubled = tray.icon();

    window.click_in("locked", "Set the secret");
    window.fill("Value", TOKEN);
    window.click("Save");
    window.sees("1 needs attention");

    window.click_in("typo", "Edit");
    window.fill("Command", working["command"].as_str().unwrap());
    window.fill("Name", "fixed");
    window.click("Save");
    tray.sees("2 servers, 2 tools");
    window.sees_no("attention");
    assert_ne!(tray.icon(), troubled);
    assert_eq!(home.config()["backends"][0]["owner"], "kept by the form");
    assert_eq!(
        home.host()
            .call("fixed__echo", json!({"text": "hi"}))
            .text(),
        "hi"
    );
}

#[test]
fn a_plain_token_moves_to_the_keyring_and_a_log_masks_it() {
    let home = Home::new();
    home.add_entry(json!({
        "name": "chatty",
        "command": "sh",
        "args": ["-c", "echo \"refused $API_TOKEN\" >&2; exit 1"],
        "env": {"API_TOKEN": TOKEN},
    }));
    let desktop = Desktop::new(&home);
    let (_app, window) = desktop.open();

    window.click("chatty");
    window.click("Move to keyring");
    window.sees_no("plain text");
    window.click("Log");
    window.sees("known secrets masked");
    assert!(window.text().contains("refused") && !window.text().contains(TOKEN));
    assert_in_no_file(&home, TOKEN);
}

#[test]
fn a_locked_keyring_is_named_and_nothing_falls_back_to_plain_text() {
    let home = Home::new();
    let desktop = Desktop::new(&home);
    desktop.keyring.lock();
    let (_app, window) = desktop.open();

    window.click("Add a server");
    window.fill(
        "JSON, command line or address",
        &format!("API_KEY={TOKEN} some-server"),
    );
    window.click("Continue");
    window.click("Add");
    window.sees("keyring is locked");
    assert_in_no_file(&home, TOKEN);
}

#[test]
fn a_server_is_restarted_limited_switched_off_and_removed() {
    let home = Home::new();
    home.add(Mock::new("notes"));
    let desktop = Desktop::new(&home);
    let (_app, window) = desktop.open();
    window.sees("Running");

    window.click("notes");
    window.click("Restart");
    wait_until("it starts again", || home.starts("notes").len() == 2);

    window.click_in("Section", "Settings");
    window.click("Cursor");
    window.sees("Only the ticked hosts");
    window.fill("Folder", "~/work");
    window.press(&[keys::ENTER]);
    window.sees("Only windows on these folders");
    let entry = &home.config()["backends"][0];
    assert_eq!(
        (&entry["hosts"], &entry["workspaces"]),
        (&json!(["cursor"]), &json!(["~/work"]))
    );

    window.click("Use notes");
    wait_until("it stops", || home.running("notes").is_empty());
    window.click("Remove");
    window.sees("No servers yet");
    assert_eq!(home.config()["backends"], json!([]));
}
