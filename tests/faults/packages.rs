//! The .deb, installed on this machine for the length of a test.

use std::path::Path;
use std::process::Command;

use mcp_router_testkit::Mock;

use crate::bystander::{assert_unharmed, home_with};
use crate::two_releases::cursor;

const INSTALLED: &str = "/usr/bin/mcp-router";

/// Removes the package when it is dropped, so that a failed test leaves none behind.
struct Package;

impl Package {
    fn install(&self, variable: &str) {
        let file = std::env::var(variable).expect("scripts/test-package builds the packages");
        assert!(apt("install", &file));
    }
}

impl Drop for Package {
    fn drop(&mut self) {
        apt("purge", "mcp-router");
    }
}

fn apt(verb: &str, subject: &str) -> bool {
    let line = r#"[ "$(id -u)" = 0 ] && exec "$@"; exec sudo "$@""#;
    let mut command = Command::new("sh");
    command.args([
        "-c",
        line,
        "sh",
        "apt-get",
        "-qq",
        "--no-install-recommends",
    ]);
    command.args(["-o", "DPkg::Lock::Timeout=600", verb, subject]);
    command.status().is_ok_and(|status| status.success())
}

fn installed_files() -> Vec<String> {
    let listing = Command::new("dpkg-query")
        .args(["--listfiles", "mcp-router"])
        .output();
    let listing = String::from_utf8(listing.unwrap().stdout).unwrap();
    let files = listing.lines().filter(|path| Path::new(path).is_file());
    files.map(str::to_owned).collect()
}

#[test]
#[ignore = "installs packages as root; scripts/test-package runs it"]
fn the_deb_is_installed_upgraded_and_removed_under_a_running_host() {
    assert_eq!(installed_files(), [""; 0], "it would remove your own copy");
    let (home, package) = (home_with(Mock::new("notes")), Package);
    let run = |args: &[&str]| home.finish(home.command(INSTALLED).args(args), "");
    let call = || run(&["call", "notes__echo", r#"{"text": "hello"}"#]);

    package.install("RELEASED_DEB");
    run(&["connect", "cursor"]).success();
    let old_host = cursor(&home);
    assert_unharmed(&old_host);
    assert_eq!(call().code, Some(2), "the release has no such command");

    package.install("CURRENT_DEB");
    assert_eq!(call().success().stdout.trim(), "hello");
    assert_unharmed(&old_host);
    assert_unharmed(&cursor(&home));
    let mut app = home.command(format!("{INSTALLED}-tray"));
    home.finish(app.arg("--version"), "").success();

    let (files, config) = (installed_files(), home.config());
    assert!(files.iter().any(|file| file.ends_with(".desktop")));
    drop(package);
    assert_eq!(files.iter().find(|it| Path::new(it).exists()), None);
    assert_eq!(home.config(), config);
    assert_unharmed(&old_host);

    let package = Package;
    package.install("CURRENT_DEB");
    assert_unharmed(&cursor(&home));
}
