//! `secretStore` as an age file, on a computer without a keyring.

use std::fs;

use mcp_router_testkit::{Home, Host, Mock, Output, Value, json, wait_until};

use crate::{CURSOR, TOKEN, assert_says, cursor_names, entry, give_cursor, set_secret};

/// Neither its name nor its value looks like a token, which would keep it from servers anyway.
const VARIABLE: &str = "OPEN_SESAME";
const PASSPHRASE: &str = "correct horse";
const FILE: &str = "vault/secrets.age";

fn store(file: &str) -> Value {
    json!({"file": format!("~/{file}"), "passphraseEnv": VARIABLE})
}

pub fn home_with_file() -> Home {
    let mut home = Home::new();
    home.set_env(VARIABLE, PASSPHRASE);
    home.set("secretStore", store(FILE));
    home
}

pub fn add_hub(home: &Home, secret: &str) {
    let env = json!({"HUB_TOKEN": format!("${{keyring:{secret}}}")});
    home.add(Mock::new("hub").probes(&["whoami"]).with("env", env));
}

fn variables_of_hub(host: &Host) -> Value {
    host.call_until_ok("hub__whoami", json!({})).structured()["env"].clone()
}

/// The standard tool takes a passphrase only from a terminal.
fn age(home: &Home, args: &str) -> Output {
    let mut script = home.command("script");
    script.args(["-qec", &format!("age {args}"), "/dev/null"]);
    home.finish(&mut script, format!("{PASSPHRASE}\n{PASSPHRASE}\n"))
}

#[test]
fn an_import_moves_a_token_into_a_file_that_age_opens() {
    let mut home = Home::new();
    home.set_env(VARIABLE, PASSPHRASE);
    home.set_env("MCP_ROUTER_DEBUG", "1");
    let server = Mock::new("hub").with("env", json!({"HUB_TOKEN": TOKEN}));
    give_cursor(&home, json!({"hub": entry(&home, server)}));
    let refused = home.run_with_input(&["secret", "set", "a"], "value");
    assert_says(&refused, 1, &["secretStore", "mcp-router secret use-file"]);

    (home.run(&["secret", "use-file", FILE, "--passphrase-env", VARIABLE])).success();
    (home.run(&["connect", "cursor", "--import", "--yes"])).success();

    assert_eq!(home.config()["secretStore"], store(FILE));
    assert_eq!(cursor_names(&home), ["router"], "{}", home.read(CURSOR));
    let variables = variables_of_hub(&home.host());
    assert_eq!(variables["HUB_TOKEN"], TOKEN);
    assert_eq!(variables[VARIABLE], Value::Null);
    for hidden in [TOKEN, PASSPHRASE] {
        assert!(home.files_containing(hidden).is_empty(), "{hidden}");
    }
    age(&home, &format!("-d -o plain.json {FILE}")).success();
    let plain = home.read_json("plain.json");
    assert_eq!(plain, json!({"hub.HUB_TOKEN": TOKEN}));

    home.run(&["remove", "hub"]).success();
    assert_eq!(home.run(&["secret", "list"]).success().stdout, "");
}

#[test]
fn a_file_that_age_made_is_read_and_keeps_its_work_factor() {
    let home = home_with_file();
    home.make_folder("vault");
    home.write("plain.json", "\u{feff}{\r\n\"made\": \"by hand\"\r\n}");
    age(&home, &format!("-p -o {FILE} plain.json")).success();

    set_secret(&home, "added", "later");

    assert_eq!(home.run(&["secret", "list"]).stdout, "added\nmade\n");
    let bytes = fs::read(home.path().join(FILE)).unwrap();
    let header = String::from_utf8_lossy(&bytes);
    assert!(header.lines().nth(1).unwrap().ends_with(" 18"));
}

#[test]
fn a_file_that_does_not_open_is_an_error_and_stays_as_it_is() {
    let home = home_with_file();
    set_secret(&home, "kept", TOKEN);
    let whole = fs::read(home.path().join(FILE)).unwrap();
    let mut flipped = whole.clone();
    *flipped.last_mut().unwrap() ^= 1;
    for (bytes, passphrase, cause) in [
        (&whole[..], "wrong", "does not open"),
        (&whole[..], "", "OPEN_SESAME is not set"),
        (&flipped[..], PASSPHRASE, "is damaged"),
        (&whole[..60], PASSPHRASE, "is damaged"),
        (&[][..], PASSPHRASE, "is damaged"),
        (br#"{"kept": "plain"}"#, PASSPHRASE, "is damaged"),
    ] {
        let path = home.write(FILE, bytes);
        for args in [&["secret", "set", "new"][..], &["secret", "list"]] {
            let output = home.finish(home.router(args).env(VARIABLE, passphrase), "value");
            assert_says(&output, 1, &[cause, FILE]);
        }
        assert_eq!(fs::read(path).unwrap(), bytes);
    }
}

#[test]
fn writers_at_the_same_time_lose_nothing() {
    let home = &home_with_file();
    std::thread::scope(|scope| {
        for name in ["a", "b", "c"] {
            scope.spawn(move || set_secret(home, name, TOKEN));
        }
    });
    assert_eq!(home.run(&["secret", "list"]).stdout, "a\nb\nc\n");
}

#[test]
fn an_engine_follows_a_new_value_and_a_new_store_and_outlasts_a_broken_config() {
    let home = home_with_file();
    set_secret(&home, "key", "in the other file");
    fs::rename(home.path().join(FILE), home.path().join("other.age")).unwrap();
    set_secret(&home, "key", "first");
    add_hub(&home, "key");
    let host = home.host();
    let gets = |value: &str| wait_until(value, || variables_of_hub(&host)["HUB_TOKEN"] == value);
    gets("first");
    set_secret(&home, "key", "second");
    gets("second");
    home.set("secretStore", store("other.age"));
    gets("in the other file");

    home.write_config(home.read(home.config_path()) + "}");
    let refused = home.run_with_input(&["secret", "set", "key"], "lost");
    assert_says(&refused, 1, &["until", "router.json is mended"]);
    let running = home.running("hub")[0];
    mcp_router_testkit::procfs::signal(running, mcp_router_testkit::Signal::KILL);
    gets("in the other file");
    assert_ne!(home.running("hub"), [running]);
}

#[test]
fn a_host_that_strips_the_passphrase_gets_it_from_the_login_shell() {
    let home = Home::new();
    home.set("secretStore", store(FILE));
    home.write(".profile", format!("export {VARIABLE}='{PASSPHRASE}'\n"));
    set_secret(&home, "key", TOKEN);
    add_hub(&home, "key");
    assert_eq!(variables_of_hub(&home.host())["HUB_TOKEN"], TOKEN);
}

#[test]
fn no_entry_can_ask_for_the_passphrase() {
    let home = home_with_file();
    let copy = json!({"COPY": format!("${{env:{VARIABLE}}}")});
    home.add(Mock::new("greedy").with("env", copy));
    home.add((Mock::new("hub").probes(&["whoami"])).with("args", json!(["-e", VARIABLE])));
    let _engine = home.serve();
    let host = home.host();

    assert_eq!(variables_of_hub(&host)[VARIABLE], Value::Null);
    let failure = host.call("greedy__echo", json!({})).failure();
    assert!(failure.contains("never passed on"), "{failure}");
    assert!(home.starts("greedy").is_empty());
}

#[test]
fn a_failed_edit_takes_its_secrets_back() {
    let home = home_with_file();
    set_secret(&home, "hub.key", TOKEN);
    add_hub(&home, "hub.key");
    // router.json cannot be locked, and so not written.
    home.make_folder(home.config_path().with_file_name(".router.json.lock"));
    let args = [
        "secret",
        "use-file",
        "next.age",
        "--passphrase-env",
        VARIABLE,
    ];
    assert_says(&home.run(&args), 1, &["cannot write"]);
    home.set("secretStore", store("next.age"));
    assert!(home.path().join("next.age").exists());
    assert_eq!(home.run(&["secret", "list"]).success().stdout, "");
}

#[test]
fn the_keyrings_secrets_are_copied_into_the_file() {
    let mut home = Home::new();
    home.set_env("MCP_ROUTER_PASSPHRASE", PASSPHRASE);
    let keyring = home.keyring();
    set_secret(&home, "key", TOKEN);
    add_hub(&home, "key");
    assert_says(&home.run(&["secret", "use-file"]), 0, &["key: copied"]);
    drop(keyring);
    assert_eq!(variables_of_hub(&home.host())["HUB_TOKEN"], TOKEN);
}

#[test]
fn a_mistake_in_the_setting_refuses_the_file_and_every_secret() {
    let home = Home::new();
    for (written, cause) in [
        (json!("~/secrets.age"), "must be {"),
        (json!({"file": "a"}), "must be {"),
        (json!({"file": "a", "passphrase_env": "B"}), "did you mean"),
        (
            json!({"file": "a", "passphraseEnv": "$B"}),
            "variable's name",
        ),
        (json!({"command": "pass show {name}"}), "a list"),
        (json!({"command": ["pass", "show"]}), "{name}"),
    ] {
        home.set("secretStore", written);
        assert_says(&home.run(&["check"]), 1, &[cause]);
        let refused = home.run_with_input(&["secret", "set", "a"], "value");
        assert_says(&refused, 1, &[cause]);
    }
}
