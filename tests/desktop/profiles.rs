//! Profiles in the window, in the tray and in Activity.

use mcp_router_testkit::{Client, Home, MODERN, Mock, json, wait_until};

use crate::rig::Desktop;

#[test]
fn a_profile_is_made_switched_to_filtered_by_renamed_and_removed() {
    let home = Home::new();
    home.add(Mock::new("notes").probes(&["whoami"]));
    home.add(Mock::new("wiki"));
    let desktop = Desktop::new(&home);
    let (app, window) = desktop.open();
    let tray = desktop.tray(app.pid());
    // One that listens on no stream is never told of a change.
    let codex = Client::new().name("codex-mcp-client").revision(MODERN);
    let hosts = [codex, Client::new().name("cursor-vscode")].map(|it| home.host_as(it).settled());
    assert!(hosts.iter().all(|host| host.lists("wiki__echo")));
    hosts[0].call("wiki__echo", json!({})).result();
    assert!(!tray.labels().concat().contains("rofile"));

    window.click("Settings");
    window.click("New profile");
    window.fill("Name", "review");
    window.click("wiki");
    window.fill("Hide", "who*");
    window.sees("Covers 1 tool: notes__whoami");
    window.click("Save");
    window.sees("1 of 2 servers");
    wait_until("the keyboard keeps its place", || {
        window.run("return document.activeElement.textContent.trim()") == "New profile"
    });
    let review = json!({"backends": ["*", "!wiki"], "disabledTools": ["who*"]});
    assert_eq!(home.config()["profiles"], json!({"review": review}));
    let scoped = json!({"hosts": ["zed"], "readOnly": true});
    home.set("profiles", json!({"review": review, "in zed": scoped}));
    window.sees("in Zed");

    tray.sees_checked("No profile", true);
    tray.click("review");
    tray.sees("Profile: review");
    assert!(!hosts[0].call("wiki__echo", json!({})).is_ok());
    hosts[0].call("notes__echo", json!({})).result();
    tray.sees("Codex has not fetched");
    tray.sees("Cursor has not fetched");
    window.sees("Codex and Cursor have not fetched");
    assert!(!tray.labels().contains(&"in zed".to_owned()));
    assert!(hosts.iter().all(|host| !host.lists("wiki__echo")));
    window.sees_no("not fetched");

    window.click_in("review", "Edit");
    window.fill("Name", "in zed");
    window.click("Save");
    window.sees("already a profile called");
    window.fill("Name", "reading");
    window.click("Save");
    tray.sees("Profile: reading");
    assert_eq!(home.config()["profiles"]["reading"], review);
    window.click("Remove reading");
    window.sees("Removed the profile reading");
    assert_eq!(home.config().get("activeProfile"), None);
    window.click("Undo");
    tray.sees("Profile: reading");
    tray.click("No profile");
    window.sees_no("Stop using");

    tray.click("Activity");
    window.switch_to("MCP Router Activity");
    let called = || {
        let table = "return document.querySelector('table')?.innerText ?? ''";
        let text = window.run(table).to_string();
        ["notes", "wiki"].map(|server| text.contains(server))
    };
    wait_until("both calls show", || called() == [true, true]);
    window.run(
        "const profiles = document.querySelector('select[aria-label=Profile]');
         profiles.value = 'review';
         profiles.dispatchEvent(new Event('change', {bubbles: true}))",
    );
    wait_until("only the profile's call shows", || {
        called() == [true, false]
    });
}
