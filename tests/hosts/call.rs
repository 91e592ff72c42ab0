//! `mcp-router call`.

use mcp_router_testkit::{Home, Mock, json};

use crate::{assert_says, at_terminal};

const ECHO: [&str; 3] = ["call", "notes__echo", r#"{"text": "hi"}"#];

fn with_each_engine(test: impl Fn(&Home)) {
    for is_shared in [false, true] {
        let home = Home::new();
        home.add(Mock::new("notes").probes(&["fail", "whoami"]));
        let _engine = is_shared.then(|| home.serve());
        test(&home);
        assert!(!is_shared || home.starts("notes").len() == 1);
    }
}

#[test]
fn it_prints_the_result_and_fails_with_the_tool() {
    with_each_engine(|home| {
        assert_eq!(home.run(&ECHO).success().stdout, "hi\n");
        let piped = home.run_with_input(&["call", "echo", "-"], r#"{"text": "\u001b[2Jx"}"#);
        assert_eq!(piped.success().stdout, " [2Jx\n");
        let failed = home.run(&["call", "notes__fail", r#"{"text": "no luck"}"#]);
        assert_says(&failed, 1, &["no luck"]);
        assert_says(&home.run(&["call", "notes__ecko"]), 1, &["notes__echo"]);
        assert_says(&home.run(&["call", "echo", "{text: 1}"]), 1, &["not JSON"]);
        assert_says(
            &home.run(&["call", "echo", "[]"]),
            1,
            &["not a JSON object"],
        );
    });
}

#[test]
fn rules_and_profiles_hold_as_for_a_host() {
    with_each_engine(|home| {
        home.set("profiles", json!({"quiet": {"disabledTools": ["echo"]}}));
        let named = ["--profile", "quiet"];
        for args in [[&named[..], &ECHO].concat(), [&ECHO[..], &named].concat()] {
            assert_says(&home.run(&args), 1, &["the profile \"quiet\""]);
        }
        let unknown = home.run(&[&ECHO[..], &["--profile", "loud"]].concat());
        assert_says(&unknown, 1, &["no profile called"]);
        home.set("activeProfile", json!("quiet"));
        assert_says(&home.run(&ECHO), 1, &["the profile \"quiet\""]);
        home.set("activeProfile", json!(null));
        home.set("disabledTools", json!(["notes__*"]));
        assert_says(&home.run(&ECHO), 1, &["disabledTools"]);
        assert!(home.events("notes", "tools/call").is_empty());
    });
}

#[test]
fn consent_is_asked_at_the_terminal_and_refused_without_one() {
    with_each_engine(|home| {
        home.set("confirmTools", json!(["echo"]));
        assert_says(&home.run_with_input(&ECHO, "y\n"), 1, &["no terminal"]);
        let args = r#"call notes__echo '{"text": "hi"}'"#;
        assert_says(&at_terminal(home, args, "n\n"), 1, &["Run notes__echo?"]);
        assert!(home.events("notes", "tools/call").is_empty());
        at_terminal(home, args, "y\n").success();
        assert_eq!(home.events("notes", "tools/call").len(), 1);
    });
}

#[test]
fn the_current_folder_is_the_workspace_and_no_other_server_starts() {
    let home = Home::new();
    home.add((Mock::new("git").probes(&["whoami"])).with("inWorkspace", json!(true)));
    home.add(Mock::new("other"));
    let project = home.make_folder("shop");
    let mut call = home.router(&["call", "git__whoami", "--json"]);
    let result = home.finish(call.current_dir(&project), "").success().json();
    assert_eq!(result["structuredContent"]["cwd"], json!(project));
    assert!(home.starts("other").is_empty() && home.running("git").is_empty());
}
