//! A form changes only what the user changed, and a control shows only what is saved.

use mcp_router_testkit::{Home, Mock, json};

use crate::rig::{Desktop, keys};

const PEM: &str = "-----BEGIN PRIVATE KEY-----\nMIIplanted\nBgkq\n-----END PRIVATE KEY-----\n";
const ASK: &str = "Ask me before any tool that is not read-only";

#[test]
fn a_form_keeps_other_values_and_a_keys_line_breaks_and_asks_for_every_stand_in() {
    let home = Home::new();
    let mock = home.entry(Mock::new("notes").probes(&["whoami"]));
    let script = "shift 3\nexec \"$@\"\n";
    let mut args = vec![json!("-c"), json!(script), json!("old")];
    args.extend([json!(""), json!(" padded "), json!(8080)]);
    args.push(mock["command"].clone());
    args.extend(mock["args"].as_array().unwrap().iter().cloned());
    let env = json!({"PORT": 80, "PRIVATE_KEY": "<YOUR_KEY>", "TEAM": "<YOUR_TEAM_ID>"});
    let pasted = json!({"notes": {"command": "sh", "args": args, "env": env}});
    let desktop = Desktop::new(&home);
    let (_app, window) = desktop.open();
    let entry = || home.config()["backends"][0].take();
    let key_given = || {
        let seen = home.host().call_until_ok("notes__whoami", json!({}));
        seen.structured()["env"]["PRIVATE_KEY"].take()
    };

    window.click("Add a server");
    let readme = json!({"mcpServers": pasted}).to_string();
    window.fill("JSON, command line or address", &readme);
    window.click("Continue");
    window.fill("Your PRIVATE_KEY", PEM);
    window.click("Test");
    window.sees("Fill in your TEAM first");
    window.fill("Your TEAM", "blue");
    window.click("Test");
    window.sees("It works");
    window.fill("Your TEAM", "green");
    window.sees_no("It works");
    window.click("Add");
    window.sees("Running");
    assert_eq!(entry()["env"]["TEAM"], "green");
    assert_eq!(key_given(), PEM);

    let mut expected = entry();
    expected["args"][2] = json!("new");
    assert_eq!(expected["args"][1], script);
    window.click("notes");
    window.click("Edit");
    window.fill("Argument 3", "new");
    window.click("Save");
    window.sees_no("Edit notes");
    assert_eq!(entry().to_string(), expected.to_string());

    let newer = PEM.replace("Bgkq", "newer");
    window.click("Edit");
    window.fill_in("PRIVATE_KEY", "Variable value", &newer);
    window.click("Save");
    window.sees_no("Edit notes");
    assert_eq!(key_given(), newer);
    let secrets = home.run(&["secret", "list"]).success().stdout;
    assert_eq!(secrets.lines().count(), 1, "the old key stayed: {secrets}");
    assert!(home.files_containing("MIIplanted").is_empty());
}

#[test]
fn while_the_file_is_gone_nothing_seems_saved_and_one_click_restores_it() {
    let home = Home::new();
    home.add(Mock::new("notes"));
    home.set("maxTools", json!(20));
    let before = home.read(home.config_path());
    let desktop = Desktop::new(&home);
    let (app, window) = desktop.open();
    window.sees("Running");

    std::fs::remove_file(home.config_path()).unwrap();
    window.sees("router.json is gone");
    window.click("router.json");
    window.sees("There is no file");
    assert!(!window.text().contains("No problems"));

    let refused = |control: &str| {
        window.click(control);
        window.click("Dismiss");
        window.sees_checked(control, false);
    };
    window.click("Servers");
    window.click("notes");
    refused(ASK);
    window.click_in("Section", "Settings");
    refused("Cursor");
    window.click("Routing");
    refused("Stable");
    window.fill("Most tools to show", "9");
    window.press(&[keys::ENTER]);
    window.sees("It is still 20");
    assert_eq!(window.value("Most tools to show"), "20");
    assert!(!home.config_path().exists());

    window.click("Restore");
    window.sees_no("router.json is gone");
    assert_eq!(home.read(home.config_path()), before);
    desktop.tray(app.pid()).sees("1 server, 1 tool");
}
