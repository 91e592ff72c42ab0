//! Tools that ask first, when their host cannot put the question itself.

use mcp_router_testkit::{Home, Mock, json, tool};

use crate::rig::{Desktop, keys};

const ASK: &str = "Ask me before any tool that is not read-only";
const DIALOG: &str = "Allow this call?";

#[test]
fn a_ticked_tool_runs_only_after_the_user_agrees_in_the_dialog() {
    let home = Home::new();
    home.add(Mock::new("notes"));
    let desktop = Desktop::new(&home);
    let (_app, window) = desktop.open();
    window.click("notes");
    window.click(ASK);
    window.sees("Asks first");
    let host = home.host();
    let call = |text| {
        let arguments = json!({"name": "notes__echo", "arguments": {"text": text}});
        host.start_call("call_tool", arguments)
    };

    let refused = call("<b>first</b>");
    window.switch_to(DIALOG);
    window.sees("Allow echo to run?");
    window.sees("<b>first</b>");
    let allowed = call("second");
    window.sees("1 more call waiting");
    window.click("Don’t allow");
    assert!(!refused.wait().is_ok());
    assert!(home.events("notes", "tools/call").is_empty());

    window.sees("second");
    window.click_and_close("Allow");
    assert_eq!(allowed.wait().text(), "second");
    assert_eq!(home.events("notes", "tools/call").len(), 1);
}

#[test]
fn the_servers_tick_covers_its_tools_and_leaves_single_marks_alone() {
    let home = Home::new();
    home.add(Mock::new("notes").tools([tool("erase", "Erase a note")]));
    home.set("confirmTools", json!(["notes__erase"]));
    let desktop = Desktop::new(&home);
    let (_app, window) = desktop.open();
    window.click("notes");

    window.click(ASK);
    window.sees("tools that it gains later");
    assert_eq!(home.config()["backends"][0]["confirmWrites"], true);
    window.click("echo");
    window.sees("The server’s setting covers it");
    window.press(&[keys::ESCAPE]);

    window.click(ASK);
    window.sees_no("tools that it gains later");
    let config = home.config();
    assert_eq!(config["backends"][0].get("confirmWrites"), None);
    assert_eq!(config["confirmTools"], json!(["notes__erase"]));
}
