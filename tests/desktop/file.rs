//! router.json in the window's editor, and edits from outside.

use mcp_router_testkit::{Home, Mock, json, wait_until};

use crate::rig::{Desktop, keys};

const COMMENTED: &str = "\u{feff}{\r\n  // mine\r\n  \"maxTools\": 20,\r\n  \"semanticThreshold\": 0,\r\n  \"later\": 1\r\n}\r\n";

#[test]
fn an_edit_from_outside_shows_at_once_and_a_broken_file_names_its_line() {
    let home = Home::new();
    home.add(Mock::new("first"));
    let desktop = Desktop::new(&home);
    let (app, window) = desktop.open();

    home.add(Mock::new("second"));
    window.sees("2 of 2 servers on");

    home.write_config("{\n  \"maxTools\": 20,\n  \"debug\": oops\n}");
    window.sees("router.json has an error on line 3");
    window.sees("2 of 2 servers on");
    desktop
        .tray(app.pid())
        .sees("router.json has an error on line 3");

    window.click("Show the line");
    wait_until("the error is marked in place", || {
        window.run("return document.querySelector('.cm-lintRange-error')?.innerText") == "oops"
    });
    window.fill("router.json", "{ \"semanticThreshold\": 0 }");
    window.press(&[keys::CONTROL, 's']);
    window.sees_no("has an error");
    assert_eq!(home.config(), json!({"semanticThreshold": 0}));
}

#[test]
fn edits_keep_the_users_file_and_neither_side_overwrites_the_other() {
    let home = Home::new();
    home.write_config(COMMENTED);
    let on_disk = || home.read(home.config_path());
    let desktop = Desktop::new(&home);
    let (_app, window) = desktop.open();

    window.click("Routing");
    window.fill("Most tools to show", "21");
    window.press(&[keys::ENTER]);
    window.sees("at most 21 tools");
    assert_eq!(on_disk(), COMMENTED.replace("20", "21"));

    window.click("router.json");
    window.sees("// mine");
    home.write_config(COMMENTED.replace("mine", "theirs"));
    window.sees("// theirs");

    let typed = "{\n  // typed here\n  \"semanticThreshold\": 0\n}";
    window.fill("router.json", typed);
    window.click("Servers");
    let outside = COMMENTED.replace("mine", "changed again");
    home.write_config(&outside);
    window.click("router.json");
    window.sees("The file changed while you were editing");
    window.sees("// typed here");
    window.press(&[keys::CONTROL, 's']);
    window.sees("changed elsewhere");
    assert_eq!(on_disk(), outside);

    window.press(&[keys::CONTROL, 'w']);
    window.sees("Save your changes to router.json?");
    window.click("Cancel");
    window.click("Review…");
    window.sees("// changed again");
    window.click("Keep mine");
    window.sees_no("Edited");
    assert_eq!(
        on_disk(),
        format!("\u{feff}{}", typed.replace('\n', "\r\n"))
    );
}
