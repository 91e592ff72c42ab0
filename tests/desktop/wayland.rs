//! The app with no X server, under a headless Weston.

use mcp_router_testkit::{Home, Mock, json, wait_until};

use crate::rig::Desktop;

#[test]
#[ignore = "needs Weston; scripts/test-package runs it"]
fn the_window_and_the_tray_work_under_wayland() {
    let mut home = Home::new();
    let runtime = home.make_folder("run");
    home.set_env("XDG_RUNTIME_DIR", runtime.to_str().unwrap());
    home.add(Mock::new("notes"));
    let flags =
        "--backend=headless-backend.so --use-pixman --socket=screen --width=1280 --height=800";
    let _compositor = home.spawn(home.command("weston").args(flags.split(' ')));
    wait_until("the compositor listens", || runtime.join("screen").exists());
    let desktop = Desktop::new(&home);
    let mut command = desktop.app(&[]);
    command
        .env_remove("DISPLAY")
        .env("WAYLAND_DISPLAY", "screen");
    let (mut app, window) = desktop.open_with(&mut command);

    assert!(home.host().call("notes__echo", json!({})).is_ok());
    window.sees("Running");
    window.click("Hosts");
    window.sees("not found on this computer");

    window.close();
    wait_until("the window has gone", || !desktop.has_window());
    desktop.tray(app.pid()).click("Open");
    window.switch_to("MCP Router");
    window.sees("notes");
    assert!(app.terminate().success());
}
