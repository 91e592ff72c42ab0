//! The prompt hook, run as Cursor and Claude Code run it.

use std::path::Path;

use mcp_router_testkit::{Client, Home, Signal, Value, json, stays, wait_for, wait_until};

use crate::catalogue::{fill_cache, home_with_servers};

const PROMPT: &str = "delete the expired coupon in stripe";
const WANTED: &str = "stripe__delete_coupon";

fn cursor_hook(home: &Home, prompt: &str, folder: &Path) -> Value {
    let input = json!({"prompt": prompt, "conversation_id": "c", "workspace_roots": [folder], "user_email": "me@example.com"});
    home.run_with_input(&["hook", "cursor"], format!("\u{feff}{input}"))
        .success()
        .json()
}

fn claude_hook(home: &Home, prompt: &str, folder: &Path) -> String {
    let input = json!({"prompt": prompt, "cwd": folder});
    home.run_with_input(&["hook", "claude-code"], input.to_string())
        .success()
        .stdout
}

/// Repeats with a new prompt each time, because on a slow machine the hook rightly gives up.
fn first_note(mut note_for: impl FnMut(&str) -> Value) -> String {
    let mut prompt = PROMPT.to_owned();
    wait_for("the hook gives a note", || {
        prompt.push('!');
        note_for(&prompt).as_str().map(str::to_owned)
    })
}

fn hook_decisions(home: &Home) -> usize {
    let events = home.run(&["telemetry", "--json"]).success().stdout;
    events
        .lines()
        .filter(|line| line.contains(r#""door":"hook""#))
        .count()
}

#[test]
fn it_names_the_tools_and_updates_the_list_of_that_workspace_only() {
    let home = home_with_servers(7);
    fill_cache(&home);
    let _engine = home.serve();
    let [shop, game] = ["shop", "game"].map(|name| home.make_folder(name));
    let [here, elsewhere] =
        [&shop, &game].map(|folder| home.host_as(Client::new().workspace(folder)));
    let before = elsewhere.tool_names();
    assert!(!here.lists(WANTED));

    let note = first_note(|prompt| cursor_hook(&home, prompt, &shop)["additional_context"].take());
    assert!(
        note.contains(WANTED) && note.contains("call_tool"),
        "{note}"
    );
    assert!(note.matches("__").count() <= 8, "{note}");
    here.wait_for("notifications/tools/list_changed");
    assert!(here.lists(WANTED));
    assert_eq!(elsewhere.tool_names(), before);
}

#[test]
fn claude_code_gets_the_note_in_its_own_form() {
    let home = home_with_servers(7);
    fill_cache(&home);
    let _engine = home.serve();

    let note = first_note(|prompt| {
        let answer: Value =
            serde_json::from_str(&claude_hook(&home, prompt, home.path())).unwrap_or_default();
        answer["hookSpecificOutput"]["additionalContext"].clone()
    });
    assert!(note.contains(WANTED), "{note}");
}

#[test]
fn a_prompt_that_fits_nothing_gets_no_note() {
    let home = home_with_servers(7);
    fill_cache(&home);
    let _engine = home.serve();

    assert_eq!(
        cursor_hook(&home, "thanks, that was lovely", home.path()),
        json!({"continue": true})
    );
}

#[test]
fn a_prompt_in_a_language_that_it_cannot_read_gets_no_note() {
    let home = home_with_servers(7);
    fill_cache(&home);
    let _engine = home.serve();
    first_note(|prompt| cursor_hook(&home, prompt, home.path())["additional_context"].take());

    let prompt = "lösche bitte den abgelaufenen coupon bei stripe";
    let answer = cursor_hook(&home, prompt, home.path());
    assert_eq!(answer, json!({"continue": true}));
    let notes = home.host().find(prompt)["notes"].to_string();
    assert!(notes.contains("Search in English"), "{notes}");
}

#[test]
fn a_prompt_that_arrives_twice_is_routed_once_and_stored_nowhere() {
    let home = home_with_servers(7);
    home.set("debug", json!(true));
    home.set("plugins", json!(["audit"]));
    fill_cache(&home);
    let mut engine = home.serve();
    let prompt = format!("{PROMPT} for wombat-7731");

    std::thread::scope(|scope| {
        scope.spawn(|| cursor_hook(&home, &prompt, home.path()));
        claude_hook(&home, &prompt, home.path());
    });
    wait_until("it is recorded", || hook_decisions(&home) > 0);
    engine.terminate();
    assert_eq!(hook_decisions(&home), 1);
    assert!(
        home.files_containing("wombat").is_empty()
            && home.files_containing("me@example.com").is_empty()
    );
}

#[test]
fn without_an_engine_or_with_bad_input_the_prompt_goes_through() {
    let home = home_with_servers(1);

    assert_eq!(
        cursor_hook(&home, PROMPT, home.path()),
        json!({"continue": true})
    );
    for input in [
        &b""[..],
        b"not json",
        b"[]",
        b"\xff\xfe",
        br#"{"prompt": 7}"#,
    ] {
        assert_eq!(
            home.run_with_input(&["hook", "cursor"], input)
                .success()
                .json(),
            json!({"continue": true})
        );
    }
    for usage in [
        &["hook"][..],
        &["hook", "emacs"],
        &["hook", "cursor", "--what"],
        &["-c", "lost.json", "hook", "cursor"],
    ] {
        home.run(usage).success();
    }
    stays("no engine was started for it", || {
        home.starts("vercel").is_empty()
    });
}

#[test]
fn a_frozen_engine_or_an_input_left_open_does_not_block_the_prompt() {
    let home = home_with_servers(1);
    let engine = home.serve();
    engine.signal(Signal::STOP);

    assert_eq!(
        cursor_hook(&home, PROMPT, home.path()),
        json!({"continue": true})
    );
    let (mut hook, _input, _output) = home.spawn_piped(&mut home.router(&["hook", "cursor"]));
    assert!(hook.wait().success());
}

#[test]
fn a_question_is_heard_wherever_it_stands_in_a_long_log() {
    let home = home_with_servers(7);
    fill_cache(&home);
    let _engine = home.serve();
    let log = "2026-03-01T09:30:00Z WARN retry=3 code=0x1f\n".repeat(300);

    for (before, after) in [(&*log, ""), (&log, &log)] {
        let note = first_note(|prompt| {
            let prompt = format!("{before}{prompt}\n{after}");
            cursor_hook(&home, &prompt, home.path())["additional_context"].take()
        });
        assert!(note.contains(WANTED), "{note}");
    }
}

#[test]
fn the_note_names_tools_as_the_hosts_model_must_call_them() {
    let home = home_with_servers(7);
    home.set("listing", json!({"claude-code": "all"}));
    fill_cache(&home);
    let _engine = home.serve();

    let note = first_note(|prompt| {
        let answer = claude_hook(&home, prompt, home.path());
        json!(answer.contains("additionalContext").then_some(answer))
    });
    assert!(
        note.contains(&format!("mcp__router__{WANTED}")) && !note.contains("call_tool"),
        "{note}"
    );
}
