//! Tools that ask first, when their host cannot put the question itself.

use mcp_router_testkit::{Home, Mock, json};

use crate::rig::Desktop;

const DIALOG: &str = "Allow this call?";

#[test]
fn a_ticked_tool_runs_only_after_the_user_agrees_in_the_dialog() {
    let home = Home::new();
    home.add(Mock::new("notes"));
    let desktop = Desktop::new(&home);
    let (_app, window) = desktop.open();
    window.click("notes");
    window.click("Ask me before any tool that is not read-only");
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
