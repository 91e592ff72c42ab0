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
    let (mut app, window) = desktop.open();

    window.click("Routing");
    window.fill("Most tools to show", "21");
    window.press(&[keys::ENTER]);
    window.sees("at most 21 tools");
    assert_eq!(on_disk(), COMMENTED.replace("20", "21"));

    window.click("router.json");
    window.sees("// mine");
    home.write_config(COMMENTED.replace("mine", "theirs"));
    window.sees("// theirs");

    let in_editor = |text: &str| text.replace(['\u{feff}', '\r'], "");
    let mine = |text: &str| text.replace("// theirs", "// typed here");
    let theirs = |text: &str| text.replace("\"later\": 1", "\"later\": 2");
    let base = on_disk();
    window.fill("router.json", &in_editor(&mine(&base)));
    window.click("Servers");
    home.write_config(theirs(&base));
    window.click("router.json");
    window.sees("The file changed while you were editing");
    window.press(&[keys::CONTROL, 's']);
    window.sees_no("Edited");
    assert_eq!(on_disk(), mine(&theirs(&base)));

    let base = on_disk();
    window.fill("router.json", &in_editor(&base.replace("20", "31")));
    let outside = base.replace("20", "47").replace(": 2", ": 3");
    home.write_config(&outside);
    window.click("Save");
    window.sees("Which change should stay?");
    let conflicts = window.run(
        "return [...document.querySelectorAll('dialog :is(h3, dd)')].map((it) => it.textContent)",
    );
    assert_eq!(conflicts, json!(["maxTools", "31", "47"]));
    assert_eq!(on_disk(), outside);
    window.click("Keep mine");
    window.sees_no("Edited");
    assert_eq!(on_disk(), outside.replace("47", "31"));

    window.fill("router.json", &in_editor(&base));
    window.click("Settings");
    window.click("Quit");
    window.sees("lost if you quit");
    window.click("Cancel");
    window.press(&[keys::CONTROL, 'w']);
    window.sees("lost if you close the window");
    window.click("Cancel");
    desktop.tray(app.pid()).click("Quit");
    window.sees("lost if you quit");
    window.click_and_close("Save");
    assert!(app.wait().success());
    assert_eq!(on_disk(), base);
}
