//! One switch in a server's form confines it to the workspace.

use mcp_router_testkit::{Home, Mock, json};

use crate::rig::Desktop;

#[test]
fn the_switch_confines_a_server_to_the_workspace() {
    let home = Home::new();
    home.add(Mock::new("notes").probes(&["run"]));
    home.write("diary.txt", "made up");
    let desktop = Desktop::new(&home);
    let (_app, window) = desktop.open();
    window.click("notes");
    window.click("Edit");
    window.click("Run in a sandbox");
    window.sees("It can change the project’s folder");
    window.click("Allow the network");
    window.sees_checked("Allow the network", false);
    window.click("Save");
    window.sees_no("Edit notes");
    let sandbox = json!({"write": ["${workspaceFolder}"], "network": false});
    assert_eq!(home.config()["backends"][0]["sandbox"], sandbox);

    // The mock keeps its files there.
    let host = home.host_in(&home.make_folder("mocks"));
    host.call_until_ok("notes__run", json!({"script": "touch ~/mocks/made"}));
    let reading = host.call("notes__run", json!({"script": "cat ~/diary.txt"}));
    assert!(reading.failure().contains("sandbox may be the cause"));
}
