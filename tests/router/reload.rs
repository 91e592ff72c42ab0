//! Edits of router.json take effect while the router runs.

use std::fs;
use std::os::unix::fs::symlink;

use mcp_router_testkit::{Home, Host, Mock, json, stays, wait_until};

/// Saves three times, because a watch on the file itself would be lost after the first.
fn each_save_is_noticed(home: &Home, host: &Host, save: impl Fn(&str)) {
    for name in ["first", "second", "third"] {
        let config = json!({"semanticThreshold": 0, "backends": [home.entry(Mock::new(name))]});
        save(&config.to_string());
        host.call_until_ok(&format!("{name}__echo"), json!({}));
    }
    wait_until("the removed backends end", || {
        home.running("first").is_empty() && home.running("second").is_empty()
    });
    assert!(!host.lists("first__echo"));
}

#[test]
fn saved_in_place() {
    let home = Home::new();
    each_save_is_noticed(&home, &home.host(), |text| {
        fs::write(home.config_path(), text).unwrap()
    });
}

#[test]
fn saved_by_rename() {
    let home = Home::new();
    each_save_is_noticed(&home, &home.host(), |text| home.write_config(text));
}

#[test]
fn deleted_and_made_again() {
    let home = Home::new();
    let host = home.host();
    each_save_is_noticed(&home, &host, |text| {
        let before = host.tool_names();
        fs::remove_file(home.config_path()).unwrap();
        stays("the last config is in force", || {
            host.tool_names() == before
        });
        fs::write(home.config_path(), text).unwrap();
    });
}

#[test]
fn saved_behind_a_symlink() {
    let home = Home::new();
    let target = home.make_folder("dotfiles").join("mcp.json");
    fs::rename(home.config_path(), &target).unwrap();
    symlink(&target, home.config_path()).unwrap();
    each_save_is_noticed(&home, &home.host(), |text| {
        fs::rename(home.write("dotfiles/draft", text), &target).unwrap()
    });
}

#[test]
fn saved_by_pointing_the_symlink_elsewhere() {
    let home = Home::new();
    each_save_is_noticed(&home, &home.host(), |text| {
        let generation = tempfile::tempdir_in(home.path()).unwrap().keep();
        let link = home.path().join("link");
        symlink(home.write(generation.join("router.json"), text), &link).unwrap();
        fs::rename(link, home.config_path()).unwrap();
    });
}

#[test]
fn a_file_made_after_launch_is_found() {
    let home = Home::new();
    fs::remove_dir_all(home.path().join(".config")).unwrap();
    each_save_is_noticed(&home, &home.host(), |text| home.write_config(text));
}

#[test]
fn only_the_changed_backend_restarts_and_other_calls_go_on() {
    let home = Home::new();
    let edited = || Mock::new("edited").probes(&["whoami"]);
    home.add(edited());
    home.add(Mock::new("busy").probes(&["hold"]));
    let host = home.host().settled();
    let held = host.start_call("busy__hold", json!({"gate": "done"}));
    home.wait_for_event("busy", "tools/call");

    home.add(edited().with("env", json!({"MODE": "new"})));
    wait_until("the edit applies", || {
        host.call_until_ok("edited__whoami", json!({})).structured()["env"]["MODE"] == "new"
    });
    wait_until("the old process ends", || home.running("edited").len() == 1);

    home.release("done");
    assert_eq!(held.wait().text(), "done");
    assert_eq!(home.starts("busy").len(), 1);
}

#[test]
fn a_change_of_routing_hints_restarts_nothing() {
    let home = Home::new();
    home.add(Mock::new("notes"));
    let host = home.host().settled();

    home.add(Mock::new("notes").with("description", json!("Keeps the minutes")));
    wait_until("the description shows", || {
        host.tools().to_string().contains("Keeps the minutes")
    });
    assert!(host.call("notes__echo", json!({})).is_ok());
    assert_eq!(home.starts("notes").len(), 1);
}

#[test]
fn a_broken_or_empty_file_keeps_the_last_good_config() {
    let home = Home::new();
    home.add(Mock::new("notes"));
    let good = home.config();
    let host = home.host().settled();

    home.write_config("{\n\n  \"backends\": [}\n");
    wait_until("standard error names the place", || {
        host.process.stderr().contains("line 3, column")
    });
    assert!(host.call("notes__echo", json!({})).is_ok());
    home.write_config("");
    stays("the backend answers", || {
        host.call("notes__echo", json!({})).is_ok()
    });

    home.configure(good);
    home.add(Mock::new("later"));
    host.call_until_ok("later__echo", json!({}));
    assert_eq!(home.starts("notes").len(), 1);
}

#[test]
fn switching_a_backend_off_ends_it_and_fails_its_calls() {
    let home = Home::new();
    let notes = || Mock::new("notes").probes(&["hold"]);
    home.add(notes());
    let host = home.host().settled();
    assert!(host.lists("notes__echo"));
    let held = host.start_call("notes__hold", json!({"gate": "never"}));
    home.wait_for_event("notes", "tools/call");

    home.add(notes().with("enabled", json!(false)));
    assert!(held.wait().failure().contains("notes"));
    wait_until("it ends", || home.running("notes").is_empty());
    host.wait_for("notifications/tools/list_changed");
    assert!(!host.lists("notes__echo"));
}
