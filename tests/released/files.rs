//! Today's program opens each file that the release wrote, and loses nothing of it.

use mcp_router_testkit::{CLASSIC, Client, Value, binary, json, json_lines, wait_for, wait_until};

use crate::http::client;
use crate::stored::Stored;

const TOKEN: &str = "made-up-token-of-notes";
const AUDIT: &str = ".local/state/mcp-router/audit.jsonl";
const USAGE: &str = ".local/share/mcp-router/usage.json";
const CONFIG: &str = ".config/mcp-router/router.json";
const HOST_FILES: [(&str, &str); 7] = [
    ("cursor", ".cursor/mcp.json"),
    (
        "claude-desktop",
        ".config/Claude/claude_desktop_config.json",
    ),
    ("claude-code", ".claude.json"),
    ("vscode", ".config/Code/User/mcp.json"),
    ("windsurf", ".codeium/windsurf/mcp_config.json"),
    ("gemini-cli", ".gemini/settings.json"),
    ("codex", ".codex/config.toml"),
];
/// Each with the place of the command.
const HOOK_FILES: [(&str, &str); 2] = [
    (".cursor/hooks.json", "/hooks/beforeSubmitPrompt/0/command"),
    (
        ".claude/settings.json",
        "/hooks/UserPromptSubmit/0/hooks/0/command",
    ),
];

/// A later version may add members.
#[track_caller]
fn assert_keeps(now: &Value, then: &Value) {
    for (name, value) in then.as_object().unwrap() {
        assert_eq!(now.get(name), Some(value), "{name} in {now:#}");
    }
}

#[test]
fn its_config_and_secrets_mean_the_same() {
    let stored = Stored::restore();
    let (home, _keyring) = (&stored.home, stored.keyring());

    let findings = home.run(&["check", "--json"]).success().json();
    assert_eq!(
        findings["servers"],
        json!(["wiki", "notes", "db", "tracker"])
    );
    assert_eq!(findings["problems"], json!([]));
    assert_eq!(
        home.run(&["secret", "list"]).success().stdout,
        "notes.API_TOKEN\tused by notes\nspare\n"
    );

    let host = home.host();
    let notes = host.call("notes__whoami", json!({})).structured();
    assert_eq!(notes["env"]["API_TOKEN"], TOKEN);
    assert!(host.call("db__whoami", json!({})).is_ok());
    assert!(
        !host.call("tracker__echo", json!({})).is_ok(),
        "it is disabled"
    );
    assert!(!host.call("db__echo", json!({})).is_ok(), "nobody agreed");
    assert_eq!(home.read(CONFIG), stored.text(&format!("home/{CONFIG}")));
}

#[test]
fn its_sign_in_is_used_and_renewed() {
    let stored = Stored::restore();
    let _keyring = stored.keyring();
    let host = stored.home.host();

    assert_eq!(host.call("wiki__work", json!({})).text(), "done");
    assert_eq!(stored.wiki.refreshes(), 0);
    stored.wiki.state().access_is_revoked = true;
    assert_eq!(host.call("wiki__work", json!({})).text(), "done");
    assert_eq!(stored.wiki.refreshes(), 1);
}

#[test]
fn its_history_usage_and_audit_log_are_read_and_added_to() {
    let stored = Stored::restore();
    let (home, _keyring) = (&stored.home, stored.keyring());
    let (usage, audit) = (stored.json(USAGE), home.read(AUDIT));
    let _engine = home.serve();

    // There is room for one tool, and this one was called most.
    let host = home.host();
    wait_until("the favourite is listed", || host.lists("db__whoami"));
    assert!(host.call("tracker__whoami", json!({})).is_ok());

    let events = wait_for("the call is recorded", || {
        let printed = home.run(&["telemetry", "--json"]).success().stdout;
        let events = json_lines(&printed);
        events
            .iter()
            .any(|it| it["server"] == "tracker")
            .then_some(events)
    });
    let old_events = json_lines(&stored.text("events.jsonl"));
    assert!(events.len() > old_events.len());
    for (now, then) in events.iter().zip(&old_events) {
        assert_keeps(now, then);
    }
    wait_until("the call is counted and logged", || {
        home.read(USAGE).contains("tracker") && home.read(AUDIT).contains(r#""server":"tracker""#)
    });
    assert_keeps(&stored.json(USAGE)["tools"], &usage["tools"]);
    assert!(home.read(AUDIT).starts_with(&audit));
}

#[test]
fn its_http_token_still_admits_a_host() {
    let stored = Stored::restore();
    let home = &stored.home;
    let token = home.read(".local/share/mcp-router/http-token");
    let engine = home.start_engine(&mut home.router(&["serve", "--http", "0"]));
    let url = wait_for("the address is printed", || {
        let said = engine.stderr();
        let mut words = said.split_whitespace();
        words
            .find(|word| word.starts_with("http://") && word.ends_with("/mcp"))
            .map(str::to_owned)
    });

    let status_with = |token: &str| {
        let info = json!({"name": "by-url", "version": "1"});
        let params = json!({"protocolVersion": CLASSIC, "capabilities": {}, "clientInfo": info});
        let hello = json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": params});
        let post = client().post(&url).bearer_auth(token).json(&hello);
        let post = post.header("accept", "application/json, text/event-stream");
        post.send().unwrap().status()
    };
    assert_eq!(status_with(token.trim()), 200);
    assert_eq!(status_with("another"), 401);
}

#[test]
fn the_entry_and_the_hooks_that_it_gave_hosts_still_run() {
    let stored = Stored::restore();
    let (home, _keyring) = (&stored.home, stored.keyring());
    let _engine = home.serve();

    let entry = &stored.json(".cursor/mcp.json")["mcpServers"]["router"];
    let args: Vec<String> = serde_json::from_value(entry["args"].clone()).unwrap();
    let mut shim = home.command(entry["command"].as_str().unwrap());
    let host = home.launch(shim.args(args), Client::new().name("cursor-vscode"));
    assert_eq!(host.call("notes__echo", json!({"text": "hi"})).text(), "hi");

    // A new prompt each time, because on a slow machine the hook rightly gives up.
    let mut prompt = "run the whoami probe of notes".to_owned();
    for (file, place) in HOOK_FILES {
        let hooks = stored.json(file);
        let command = hooks.pointer(place).unwrap().as_str().unwrap();
        wait_until("the hook names the tool", || {
            prompt.push('!');
            let input = json!({"prompt": prompt}).to_string();
            let answer = home.finish(home.command("sh").args(["-c", command]), input);
            answer.success().stdout.contains("notes__whoami")
        });
    }
}

#[test]
fn its_entries_and_hooks_are_recognised_and_its_imports_are_put_back() {
    let stored = Stored::restore();
    let (home, _keyring) = (&stored.home, stored.keyring());
    // From here on, only the stored fingerprint leads to this server.
    home.write_config(
        home.read(CONFIG)
            .replace(r#""name": "notes""#, r#""name": "jotter""#),
    );
    let program = binary("mcp-router").display().to_string();

    for (host, file) in HOST_FILES {
        home.run(&["connect", host]).success();
        assert_eq!(home.read(file).matches(&program).count(), 1, "{file}");
        home.run(&["disconnect", host, "--put-back"]).success();
        assert!(!home.read(file).contains(&program), "{file}");
    }
    for (file, _) in HOOK_FILES {
        assert!(!home.read(file).contains(&program), "{file}");
    }

    let notes = json!({
        "command": "mock-server",
        "args": ["${userHome}/mocks/notes.json"],
        "env": {"API_TOKEN": TOKEN},
        "autoApprove": ["echo"],
    });
    assert_keeps(
        &stored.json(".cursor/mcp.json")["mcpServers"]["notes"],
        &notes,
    );
    let db = json!({"command": "mock-server", "args": [home.path().join("mocks/db.json")]});
    assert_keeps(&stored.json(".claude.json")["mcpServers"]["db"], &db);
    let codex = home.read(".codex/config.toml");
    for line in [
        "[mcp_servers.tracker]",
        "mocks/tracker.json",
        "startup_timeout_sec = 20",
    ] {
        assert!(codex.contains(line), "{codex}");
    }
}
