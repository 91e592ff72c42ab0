//! Taking edits back, from the notice and with the keyboard.

use mcp_router_testkit::{Home, Mock, json, stays};

use crate::rig::{Desktop, keys};

const TOKEN: &str = "sk-planted-0123456789abcdefghijklmnop";
const UNDO: [char; 2] = [keys::CONTROL, 'z'];

#[test]
fn undoing_every_step_gives_back_the_file_and_the_token() {
    let home = Home::new();
    let mock = Mock::new("notes").probes(&["whoami"]);
    home.add(mock.with("env", json!({"API_KEY": "${keyring:notes.API_KEY}"})));
    home.set("disabledTools", json!(["notes__echo"]));
    let on_disk = || home.read(home.config_path());
    let first = on_disk();
    let desktop = Desktop::new(&home);
    home.run_with_input(&["secret", "set", "notes.API_KEY"], TOKEN)
        .success();
    let (app, window) = desktop.open();

    desktop.tray(app.pid()).click("Smart routing");
    window.sees("Routing is off");
    window.click("Secrets");
    window.click("Replace");
    window.fill("Value", "sk-replaced-0123456789abcdef");
    window.press(&[keys::ENTER]);
    window.sees("Undo");

    window.click("Servers");
    window.click("notes");
    window.click_in("Section", "Settings");
    window.click("Remove");
    window.sees("No servers yet");
    assert!(!on_disk().contains("notes"));
    window.click("Add server");
    window.click("Fill in a form");
    window.click("More options");
    window.press(&UNDO);
    window.press(&[keys::ESCAPE]);
    window.click("Playground");
    window.fill("Request", "typed");
    window.press(&UNDO);
    stays("a dialog and a field keep the keys", || {
        !on_disk().contains("notes")
    });

    window.sees("Removed notes");
    window.click("Undo");
    window.sees("Undone: Removed notes");
    window.click("Servers");
    for _ in 0..3 {
        window.press(&UNDO);
    }
    window.sees("nothing to undo");
    assert_eq!(on_disk(), first);
    let seen = home.host().call_until_ok("notes__whoami", json!({}));
    assert_eq!(seen.structured()["env"]["API_KEY"], TOKEN);
}
