//! Changing a tool from its dialog.

use mcp_router_testkit::{Home, json, npm_server};

use crate::rig::{Desktop, keys};

#[test]
fn a_tool_is_renamed_given_a_fixed_argument_tried_and_restored() {
    let home = Home::new();
    home.add_entry(npm_server("everything", &[]));
    let desktop = Desktop::new(&home);
    let (_app, window) = desktop.open();

    window.click("everything");
    window.click("get-sum");
    window.click("Change…");
    window.fill("Name", "add_forty");
    window.fill("Fixed arguments", r#"{"b": 12345678901234567890123}"#);
    window.click("Save");
    window.sees("would be rounded");
    window.fill("Fixed arguments", r#"{"b": 40}"#);
    window.click("Save");
    window.sees("everything__add_forty");
    let saved = json!({"get-sum": {"name": "add_forty", "arguments": {"b": 40}}});
    assert_eq!(home.config()["backends"][0]["tools"], saved);

    window.click("Try it");
    let fields = "return document.querySelectorAll('dialog input:not([type=radio])').length";
    window.fill("a", "2");
    assert_eq!(window.run(fields), 1);
    window.press(&[keys::ENTER]);
    window.sees("is 42");
    window.press(&[keys::ESCAPE]);
    window.sees("as add_forty");

    window.click("get-sum");
    window.click("Change…");
    window.click("Restore the original");
    window.sees("everything__get-sum");
    assert_eq!(home.config()["backends"][0].get("tools"), None);
}
