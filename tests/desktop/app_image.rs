//! The app in an AppImage. A script stands in for the image, whose tools would have to be downloaded.

use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use mcp_router_testkit::{Client, Home, Mock, binary, json, procfs, wait_for};

use crate::rig::Desktop;

/// Like a real image, it is in a new folder at each start, and points the app's variables there.
const IMAGE: &str = r#"#!/bin/sh
APPDIR=$(mktemp -d "$HOME/.mount_XXXXXX")
mkdir -p "$APPDIR/usr/bin"
touch "$APPDIR/AppRun"
cp "$HOME"/programs/* "$APPDIR/usr/bin"
echo "$APPDIR" >"$HOME/mount"
export APPDIR APPIMAGE="$(realpath "$0")" ARGV0="$0" PATH="$APPDIR/usr/bin/:$HOME/bin:$PATH"
export PYTHONHOME="$APPDIR/usr/" LD_LIBRARY_PATH="$APPDIR/usr/lib/:$APPDIR/lib/:"
exec "$APPDIR/usr/bin/mcp-router-tray" "$@"
"#;

fn write_script(home: &Home, name: &str, text: &str) -> PathBuf {
    let path = home.write(name, text);
    std::fs::set_permissions(&path, PermissionsExt::from_mode(0o755)).unwrap();
    path
}

fn make_image(home: &Home) -> PathBuf {
    for name in ["mcp-router", "mcp-router-tray"] {
        std::os::unix::fs::symlink(binary(name), home.make_folder("programs").join(name)).unwrap();
    }
    write_script(home, "router-1.AppImage", IMAGE)
}

fn unmount(home: &Home) {
    std::fs::remove_dir_all(home.read("mount").trim()).unwrap();
}

#[test]
fn a_host_outlasts_the_mount_and_the_images_move() {
    let home = Home::new();
    home.add(Mock::new("notes"));
    home.write(".cursor/mcp.json", "{}");
    let (image, desktop) = (make_image(&home), Desktop::new(&home));
    let (mut app, window) = desktop.open_with(&mut desktop.app_at(&image, &[]));
    window.click("Hosts");
    window.click("Connect Cursor");
    window.sees("Connected");
    app.terminate();
    unmount(&home);

    let file = home.read_json(".cursor/mcp.json");
    let entry = &file["mcpServers"]["router"];
    let launch_host = || {
        let args: Vec<String> = serde_json::from_value(entry["args"].clone()).unwrap();
        let mut shim = home.command(entry["command"].as_str().unwrap());
        let host = home.launch(
            shim.args(args).env("DISPLAY", &desktop.display),
            Client::new(),
        );
        assert!(host.call("notes__echo", json!({})).is_ok());
        host
    };
    let moved = image.with_file_name("router-2.AppImage");
    std::fs::rename(image, &moved).unwrap();
    let _running_the_old_copy = launch_host();

    let (mut app, window) = desktop.open_with(&mut desktop.app_at(&moved, &[]));
    window.click("Hosts");
    window.sees("Connected");
    app.terminate();
    unmount(&home);

    let _host = launch_host();
    wait_for("the host has launched the moved image", || {
        home.processes().into_iter().find(|&pid| {
            procfs::command_line(pid).contains(".mount_") && procfs::listening_socket(pid).is_some()
        })
    });
}

#[test]
fn servers_and_the_browser_get_none_of_the_images_variables() {
    let home = Home::new();
    home.add(Mock::new("notes").probes(&["whoami"]));
    write_script(
        &home,
        "bin/xdg-open",
        "#!/bin/sh\nenv >~/draft && mv ~/draft ~/opened\n",
    );
    let (image, desktop) = (make_image(&home), Desktop::new(&home));
    let (_app, window) = desktop.open_with(&mut desktop.app_at(&image, &[]));

    let of_server = home.host().call("notes__whoami", json!({})).structured()["env"].to_string();
    window.run("return __TAURI_INTERNALS__.invoke('open_place', {place: 'logFolder'})");
    let of_opener = wait_for("the folder is opened", || {
        std::fs::read_to_string(home.path().join("opened")).ok()
    });
    for variables in [of_server, of_opener] {
        assert!(variables.contains(&format!("{}/bin:", home.path().display())));
        for part in [
            ".mount_",
            "PYTHONHOME",
            "LD_LIBRARY_PATH",
            "APPIMAGE",
            "ARGV0",
        ] {
            assert!(!variables.contains(part), "{part} is in {variables}");
        }
    }
}
