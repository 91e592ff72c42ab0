//! A disk that is full or read-only while a file is saved.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

use crate::*;

const IMPORT: [&str; 3] = ["connect", "cursor", "--import"];

/// Writes stop part of the way, after a few kilobytes, as they do on a full disk.
fn run_on_a_full_disk(home: &Home, args: &[&str]) -> Output {
    let mut command = home.command("sh");
    command.args(["-c", r#"trap '' XFSZ; ulimit -f 16; exec "$0" "$@""#]);
    home.finish(command.arg(binary("mcp-router")).args(args), "")
}

fn with_a_long_comment(json: Value) -> String {
    format!("// {}\n{json}", "notes ".repeat(10_000))
}

#[track_caller]
fn assert_refused_and_whole(output: &Output, file: &Path, text: &str) {
    let name = file.file_name().unwrap().to_str().unwrap();
    assert_eq!(output.code, Some(1), "{output:?}");
    assert!(output.stderr.contains(name), "{output:?}");
    assert_eq!(fs::read_to_string(file).unwrap(), text);
    for other in file.parent().unwrap().read_dir().unwrap() {
        let other = other.unwrap();
        assert!(
            other.path() == file || other.metadata().unwrap().len() == 0,
            "{other:?} was left"
        );
    }
}

#[test]
fn a_full_disk_leaves_a_hosts_file_whole() {
    let home = Home::new();
    let text = with_a_long_comment(json!({"mcpServers": {}}));
    let file = home.write(CURSOR, &text);
    assert_refused_and_whole(&run_on_a_full_disk(&home, &IMPORT[..2]), &file, &text);
}

#[test]
fn a_full_disk_leaves_router_json_whole_and_the_server_in_its_host() {
    let home = Home::new();
    let text = with_a_long_comment(home.config());
    home.write_config(&text);
    give_cursor(&home, json!({"notes": entry(&home, Mock::new("notes"))}));

    assert_refused_and_whole(
        &run_on_a_full_disk(&home, &IMPORT),
        &home.config_path(),
        &text,
    );
    assert!(cursor_names(&home).contains(&"notes".to_owned()));
}

#[test]
fn a_read_only_folder_leaves_a_hosts_file_whole() {
    let home = Home::new();
    let text = r#"{"mcpServers": {}}"#;
    let file = home.write(CURSOR, text);
    let set_mode = |mode| {
        fs::set_permissions(file.parent().unwrap(), PermissionsExt::from_mode(mode)).unwrap()
    };
    let mut command = home.command("setpriv");
    if file.metadata().unwrap().uid() == 0 {
        // Or root would write all the same.
        command.arg("--bounding-set=-dac_override");
    } else {
        command.arg("--no-new-privs");
    }

    set_mode(0o555);
    let output = home.finish(command.arg(binary("mcp-router")).args(&IMPORT[..2]), "");
    set_mode(0o755);
    assert_refused_and_whole(&output, &file, text);
}
