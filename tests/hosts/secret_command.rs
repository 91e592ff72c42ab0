//! `secretStore` as a password manager's command, with the real `pass`.

use mcp_router_testkit::{Home, json};

use crate::secret_file::add_hub;
use crate::{TOKEN, assert_says};

fn home_with_pass() -> Home {
    let home = Home::new();
    let make = "gpg --batch --passphrase '' --quick-generate-key me@example.com future-default \
        && pass init me@example.com";
    (home.finish(home.command("sh").args(["-c", make]), "")).success();
    home.set(
        "secretStore",
        json!({"command": ["pass", "show", "mcp/{name}"]}),
    );
    home
}

fn insert(home: &Home, entry: &str, text: &str) {
    (home.finish(home.command("pass").args(["insert", "-mf", entry]), text)).success();
}

fn token_of_hub(home: &Home) -> String {
    let result = home
        .run(&["call", "hub__whoami", "--json"])
        .success()
        .json();
    let token = &result["structuredContent"]["env"]["HUB_TOKEN"];
    token.as_str().unwrap().to_owned()
}

#[test]
fn a_server_gets_its_password_from_pass_and_nothing_is_written_there() {
    let home = home_with_pass();
    add_hub(&home, "hub.key");
    let missing = [
        "is not in the password store",
        "Run: pass insert mcp/hub.key",
    ];
    assert_says(&home.run(&["doctor"]), 1, &missing);

    insert(&home, "mcp/hub.key", &format!("{TOKEN}\nlogin: me\n"));
    assert_eq!(token_of_hub(&home), TOKEN);
    let key = "-----BEGIN KEY-----\nabc\n-----END KEY-----";
    insert(&home, "mcp/hub.key", &format!("{key}\n"));
    assert_eq!(token_of_hub(&home), key);

    assert_says(&home.run(&["secret", "list"]), 0, &["hub.key\tused by hub"]);
    for action in ["set", "rm"] {
        let refused = home.run_with_input(&["secret", action, "hub.key"], "other");
        assert_says(&refused, 1, &["read-only"]);
    }
    home.run(&["remove", "hub"]).success();
    assert!(home.path().join(".password-store/mcp/hub.key.gpg").exists());

    insert(&home, "bank", TOKEN);
    add_hub(&home, "../bank");
    assert_says(&home.run(&["call", "hub__whoami"]), 1, &["is not run"]);
}

#[test]
fn no_shell_runs_the_command_and_its_output_is_in_no_error() {
    let home = Home::new();
    add_hub(&home, "key");
    let set = |command| home.set("secretStore", json!({ "command": command }));
    set(json!(["echo", "$HOME;", "{name}"]));
    assert_eq!(token_of_hub(&home), "$HOME; key");

    home.write("key", TOKEN);
    for (command, cause) in [
        (
            json!(["sh", "-c", "cat $0; cat $0 >&2; false", "{name}"]),
            "failed: [secret]",
        ),
        (json!(["true", "{name}"]), "printed no value"),
        (json!(["yes", "{name}"]), "64 KiB"),
        (json!(["no-such-manager", "{name}"]), "was not found"),
    ] {
        set(command);
        let output = home.run(&["call", "hub__whoami"]);
        assert_says(&output, 1, &[cause]);
        assert!(!output.text().contains(TOKEN));
    }
}
