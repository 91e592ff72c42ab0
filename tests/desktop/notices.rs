//! The desktop notice for a server that keeps failing.

use mcp_router_testkit::{Home, Mock, Quirk, json, wait_until};

use crate::rig::Desktop;

#[test]
fn a_projects_failing_server_raises_one_notice_which_opens_its_page() {
    let home = Home::new();
    home.add(Mock::new("notes").probes(&["crash"]));
    let mut db = home.entry(Mock::new("db").quirk(Quirk::ExitsAtStart));
    db["name"] = "<b>db".into();
    let file = json!({"backends": [db]});
    home.write("shop/.mcp-router.json", file.to_string());
    let shop = home.path().join("shop");
    (home.run(&["allow", shop.to_str().unwrap(), "--yes"])).success();
    let desktop = Desktop::new(&home);
    let notices = desktop.notices();

    let mut host = None;
    let (_app, window) = desktop.open_by(&mut desktop.app(&["--hidden"]), || {
        let host = host.insert(home.host_in(&shop));
        host.call_until_ok("notes__echo", json!({}));
        assert!(!host.call("notes__crash", json!({})).is_ok());
        wait_until("a click on the notice opens the window", || {
            notices.click_latest();
            desktop.has_window()
        });
    });
    window.sees("Review the project");
    window.sees("the licence has expired");
    assert!(home.starts("db").len() > 2);
    let (title, body) = ("<b>db in shop keeps failing", "Open MCP Router to see why.");
    assert_eq!(notices.shown(), [(title.to_owned(), body.to_owned())]);

    window.click("Settings");
    window.click("Desktop notices");
    window.sees_checked("Desktop notices", false);
    assert_eq!(home.config()["notifications"], false);
}
