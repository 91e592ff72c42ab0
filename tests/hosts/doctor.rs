//! `mcp-router doctor`.

use mcp_router_testkit::{Home, Mock, Quirk, Value, binary, json};

use crate::secret_file::{add_hub, home_with_file};
use crate::{CURSOR, TOKEN, assert_says, give_cursor};

fn errors(home: &Home) -> Vec<(String, String)> {
    let output = home.run(&["doctor", "--json"]);
    let report = output.json();
    assert_eq!(output.code, Some(i32::from(report["ok"] == false)));
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let checks = report["checks"].as_array().unwrap().iter();
    let errors = checks.filter(|it| it["status"] == "error");
    errors
        .map(|it| (text(&it["name"]), text(&it["fix"])))
        .collect()
}

#[test]
fn the_commands_that_it_gives_mend_the_problems() {
    let home = home_with_file();
    add_hub(&home, "key");
    home.add(Mock::new("fine"));
    give_cursor(&home, json!({}));
    home.run(&["connect", "cursor", "--hook"]).success();
    let program = binary("mcp-router").display().to_string();
    for file in [CURSOR, ".cursor/hooks.json"] {
        home.write(file, home.read(file).replace(&program, "/gone/mcp-router"));
    }

    let found = errors(&home);

    let names: Vec<_> = found.iter().map(|(name, _)| name).collect();
    assert_eq!(names, ["key", "Cursor", "Cursor's prompt hook", "hub"]);
    assert_eq!(home.starts("fine").len(), 1);
    for (_, fix) in found {
        let args: Vec<_> = fix
            .strip_prefix("mcp-router ")
            .unwrap()
            .split(' ')
            .collect();
        home.run_with_input(&args, TOKEN).success();
    }
    assert_says(&home.run(&["doctor"]), 0, &["No problems"]);
    assert!(home.files_containing(TOKEN).is_empty() && home.running("hub").is_empty());
}

#[test]
fn each_server_starts_once_and_each_fault_has_its_own_command() {
    let home = Home::new();
    home.add(Mock::new("dead one").quirk(Quirk::ExitsAtStart));
    home.add(Mock::new("off").with("enabled", json!(false)));
    add_hub(&home, "key");
    home.add_entry(json!({"name": "py", "command": "uvx x", "env": {"PATH": "/nowhere"}}));

    let found = errors(&home);

    let fix = |name: &str| &found.iter().find(|it| it.0 == name).unwrap().1;
    assert_eq!(fix("dead one"), "mcp-router logs 'dead one'");
    assert_eq!(fix("OS keyring"), "mcp-router secret use-file");
    assert_eq!((fix("hub"), fix("py")), (fix("OS keyring"), fix("uvx")));
    assert_eq!(
        (home.starts("dead one").len(), home.starts("off").len()),
        (1, 0)
    );
}

#[test]
fn it_asks_a_shared_engine_and_reports_a_broken_file() {
    let home = Home::new();
    home.add(Mock::new("fine"));
    let _engine = home.serve();
    assert_says(&home.run(&["doctor"]), 0, &["fine: 1 tool"]);
    assert_eq!(home.starts("fine").len(), 1);

    let entry = home.entry(Mock::new("fine"));
    home.set("backends", json!([entry, entry]));
    assert_says(&home.run(&["doctor"]), 1, &["has the same name"]);

    home.write_config("{\n nonsense");
    assert_says(&home.run(&["doctor"]), 1, &["line 2", "EDITOR", "Hosts"]);
}
