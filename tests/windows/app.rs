//! The tray app and its installer.

#[path = "../../src-tauri/build/pages.rs"]
mod pages;

use std::os::windows::process::CommandExt;

use mcp_router_testkit::{Client, Home, binary, json, procfs, wait_until};
use tauri_utils::config::{BuildConfig, FrontendDist};

use crate::{home_with_notes, whoami};

#[test]
fn the_pages_are_in_the_program() {
    let program = std::fs::read(binary("mcp-router-tray")).unwrap();
    let program = String::from_utf8_lossy(&program);
    for page in [
        include_str!("../../ui/index.html"),
        include_str!("../../ui/charts.html"),
    ] {
        let title = page.lines().find(|line| line.contains("<title>")).unwrap();
        assert!(program.contains(title.trim()), "no page has {title}");
    }
}

/// A cross build has no drive letters, so the test above cannot show this.
#[test]
fn tauri_takes_the_folder_of_the_pages_for_a_folder() {
    let home = Home::new();
    let page = home.write(r"dist\index.html", "");
    let mut config = pages::config(page.parent().unwrap()).unwrap();
    let build: BuildConfig = serde_json::from_value(config["build"].take()).unwrap();
    match build.frontend_dist {
        Some(FrontendDist::Directory(folder)) => assert!(folder.join("index.html").exists()),
        other => panic!("{other:?}"),
    }
}

#[test]
#[ignore = "it changes the user's registry and Start menu, and needs MCP_ROUTER_INSTALLER"]
fn installing_upgrading_and_removing_leave_a_host_running() {
    const WINDOWS: &str = r"HKCU\Software\Microsoft\Windows\CurrentVersion";
    let home = home_with_notes();
    let folder = home.path().join("MCP Router");
    let install = || {
        let mut installer = home.command(std::env::var_os("MCP_ROUTER_INSTALLER").unwrap());
        installer
            .arg("/S")
            .raw_arg(format!("/D={}", folder.display()));
        home.finish(&mut installer, "").success();
    };
    let is_listed = || {
        let key = format!(r"{WINDOWS}\Uninstall\MCP Router");
        home.finish(home.command("reg").args(["query", &key]), "")
            .code
            == Some(0)
    };
    let router = folder.join("mcp-router.exe");

    install();
    assert!(is_listed());
    // The app that a host launches outlives that host.
    let mut first = home.launch(home.command(&router).arg("--launch-app"), Client::new());
    wait_until("the app serves", || {
        procfs::pipe_address(home.path()).is_some()
    });
    first.close();
    assert!(first.process.wait().success());
    let mut host = home.launch(&mut home.command(&router), Client::new());
    let old_server = whoami(&host, "notes")["pid"].take();
    assert_eq!(home.run(&["status", "--json"]).json()["running"], true);
    assert!(std::fs::write(&router, "").is_err(), "it is not locked");

    install();
    wait_until("the old app's server has ended", || {
        !procfs::is_alive(old_server.as_u64().unwrap().try_into().unwrap())
    });
    assert!(
        std::fs::File::options().append(true).open(&router).is_ok(),
        "it is the old file"
    );
    wait_until("the new app serves", || {
        procfs::pipe_address(home.path()).is_some()
    });
    let seen = host.call_until_ok("notes__whoami", json!({})).structured();
    assert_ne!(seen["pid"], old_server);

    host.process.kill();
    let host = home.launch(&mut home.command(&router), Client::new());
    assert_eq!(whoami(&host, "notes")["pid"], seen["pid"]);
    // It hands over to a copy of itself, and ends at once.
    home.finish(home.command(folder.join("uninstall.exe")).arg("/S"), "")
        .success();
    wait_until("it is no longer listed", || !is_listed());
    assert!(!folder.exists());
    assert_eq!(procfs::pipe_address(home.path()), None);
    host.call_until_ok("notes__echo", json!({}));
}
