//! Recognising tokens, and moving them to the keyring.

use mcp_router_config::*;
use proptest::prelude::*;
use secrecy::ExposeSecret;
use serde_json::json;

use crate::Scratch;

#[test]
fn tokens_are_found_wherever_servers_take_them() {
    let masked = json!({
        "command": "PGPASSWORD=[secret] npx x --api-key [secret] --key='[secret]' --port 1",
        "args": [
            "--token", "[secret]", "--access-token=[secret]", "-e", "HUB_PAT=[secret]", "--header", "Authorization: Bearer [secret]",
            "postgres://app:[secret]@db:5432/shop", "{\"braveApiKey\":\"[secret]\"}", "https://a.example/?x=1&api_key=[secret]&y=2",
        ],
        "env": {
            "clientSecret": "[secret]", "DB": "Server=s;User Id=u;Password=[secret];Pooling=true",
            "HEADERS": "{\"Authorization\": \"Bearer [secret]\", \"Version\": \"1\"}",
        },
        "headers": {"Authorization": "Bearer [secret]", "X-Api-Key": "[secret]"},
        "auth": {"CLIENT_ID": "public", "CLIENT_SECRET": "[secret]"},
    });
    let plain =
        serde_json::from_str(&masked.to_string().replace("[secret]", "p%40s.w-rd")).unwrap();
    assert_eq!(mask_tokens(&plain, &[]), masked);

    let by_shape = json!({"url": "https://a.example/s/Zk3m9Qx7Lp2Vt8Rw4Yb6Nc1D/mcp", "env": {"GH": format!("ghp_{}", "a".repeat(36))}});
    assert_eq!(
        mask_tokens(&by_shape, &[]),
        json!({"url": "https://a.example/s/[secret]/mcp", "env": {"GH": "[secret]"}})
    );
}

#[test]
fn no_part_of_an_awkward_token_is_left_behind() {
    for (token, masked) in [
        (
            "ab;cd",
            json!({"args": ["--password=[secret]", "-e", "DB_PASSWORD=[secret]"]}),
        ),
        (
            "ab/cd",
            json!({"args": ["postgres://app:[secret]@db:5432/shop", "http://db:80/a@b"]}),
        ),
        (
            "abcd",
            json!({"args": ["Password=[secret];Server=db", r#""{\"apiKey\":\"[secret]\"}""#]}),
        ),
        (
            "abcd",
            json!({"env": {"API_KEYS": "[secret]", "DB_PW": "[secret]", "PRIVATEKEY": "[secret]", "AUTH_HEADER": "Basic [secret]"}}),
        ),
    ] {
        let plain = serde_json::from_str(&masked.to_string().replace("[secret]", token)).unwrap();
        assert_eq!(mask_tokens(&plain, &[]), masked);
    }
}

#[test]
fn ordinary_values_are_offered_but_not_guessed() {
    let entry = json!({
        "command": "docker",
        "args": ["run", "-e", "HUB_TOKEN", "registry/auth:latest", "--no-auth", "src", "--token-file", "t", "Authorization:${HEADER}"],
        "env": {
            "MAX_TOKENS": 4096, "AUTH_MODE": "basic", "USE_AUTH": "maybe", "APP_CREDENTIALS": "/keys/a.json",
            "A_TOKEN": "${env:A_TOKEN}", "DB": "mysql://u:${keyring:db.password}@h/d", "KEYBOARD": "de",
        },
    });
    let tokens = find_tokens(&entry);
    assert_eq!(
        tokens
            .iter()
            .filter(|token| token.likely)
            .collect::<Vec<_>>(),
        [] as [&Token; 0]
    );
    assert!(tokens.iter().any(|token| token.id == "env.KEYBOARD"));
}

#[test]
fn a_placeholder_is_flagged_and_can_be_filled() {
    let entry =
        json!({"url": "https://a.example", "headers": {"Authorization": "Bearer <YOUR TOKEN>"}});
    let token = find_tokens(&entry).pop().unwrap();
    assert!(token.placeholder);
    assert_eq!(
        fill_token(&entry, &token.id, "real")["headers"]["Authorization"],
        "Bearer real"
    );
}

fn stand_ins(entry: &serde_json::Value) -> Vec<Token> {
    let mut tokens = find_tokens(entry);
    tokens.retain(|token| token.placeholder);
    tokens
}

#[test]
fn every_stand_in_is_found_and_only_its_own_part_is_filled() {
    for (written, filled) in [
        ("<YOUR_TEAM_ID>", "§"),
        ("--team=<id>", "--team=§"),
        ("--root=<base>/src", "--root=§/src"),
        ("https://x/<workspace>/mcp", "https://x/§/mcp"),
        ("https://your-company.x/{YOUR_ID}", "https://§.x/§"),
        ("https://x/<ws>/<ws>?key=<key>", "https://x/§/§?key=§"),
        ("pg://<user>:[YOUR-PASSWORD]@<host>/d", "pg://§:§@§/d"),
        (
            "Authorization: Bearer <YOUR TOKEN>",
            "Authorization: Bearer §",
        ),
        ("--token=ghp_<token>", "--token=§"),
        ("${userHome}/<folder>", "${userHome}/§"),
        ("YOUR_PROJECT_ID", "§"),
        ("TEAM_ID_HERE", "§"),
        ("REPLACE_ME", "§"),
        ("xxxxxxxx-xxxx-xxxx", "§"),
        ("/path/to/allowed/dir", "§"),
        ("/ABSOLUTE/PATH/TO/weather/index.js", "§"),
        (r"C:\path\to\notes", "§"),
        ("sqlite:///path/to/a.db", "sqlite://§"),
        ("type=bind,src=/path/to/a,dst=/a", "type=bind,src=§,dst=/a"),
        ("/Users/username/Desktop", "/Users/§/Desktop"),
        (
            "serve --team <team> <in.txt >log",
            "serve --team § <in.txt >log",
        ),
    ] {
        let entry = |text| json!({"command": "x", "args": [text], "env": {"A": text}, "cwd": text});
        let tokens = stand_ins(&entry(written));
        let fill = |entry, token: &Token| fill_token(&entry, &token.id, "§");
        let forwards = tokens.iter().fold(entry(written), fill);
        assert_eq!(forwards, entry(filled), "{tokens:?}");
        assert_eq!(tokens.iter().rfold(entry(written), fill), forwards);
    }
}

#[test]
fn a_stand_in_that_is_no_token_says_so_and_names_its_place() {
    let entry =
        json!({"args": ["<dir>"], "env": {"TEAM": "<YOUR_TEAM_ID>"}, "url": "https://x/<ws>"});
    let tokens = stand_ins(&entry);
    assert!(tokens.iter().all(|token| !token.likely));
    let labels: Vec<_> = tokens.iter().map(|token| &token.label).collect();
    assert_eq!(labels, ["<dir> in argument 1", "TEAM", "<ws> in url"]);
    let masked = mask_tokens(&entry, &["url".into(), tokens[2].id.clone()]);
    assert_eq!(masked["url"], "[secret]");
}

#[test]
fn braces_mark_a_stand_in_only_in_the_servers_own_address() {
    let text = "https://x/{owner}/{{repo}}/${workspaceFolderBasename}";
    let tokens = stand_ins(&json!({"url": text, "env": {"TEMPLATE": text}}));
    let labels: Vec<_> = tokens.iter().map(|token| &token.label).collect();
    assert_eq!(labels, ["{owner} in url", "{{repo}} in url"]);
}

#[test]
fn real_values_are_not_taken_for_stand_ins() {
    for text in [
        "a < b > c",
        "sort <in.txt >out.txt 2>&1",
        "cat <<EOF >a",
        "diff <(ls a) <(ls b)",
        "<b>Hello</b>",
        "<html><body><h1>Hi</h1></body></html>",
        "<img src=x>",
        "one <br> two<br>",
        "<?xml version=\"1.0\"?><config/>",
        "Ann <ann@a.example>",
        "Vec<String>",
        r"(?<year>\d+)",
        "pkg>=1,<2",
        "Do your best, and put it in <answer> tags here",
        "Loading...",
        "know-your-customer",
        "@acme/mcp-here",
        "${env:YOUR_TEAM}",
        "${keyring:your-app.TOKEN}",
        "$YOUR_TEAM",
        "YOUR_NAME=ann",
        "/srv/path/to/notes",
        "https://a.example/path/to/mcp",
        "/tmp/notes.XXXXXX",
    ] {
        let entry = json!({"command": "sh", "args": ["-c", text], "env": {"A": text}});
        assert_eq!(stand_ins(&entry), [], "{text}");
    }
    assert_eq!(stand_ins(&json!({"env": {"PASSWORD": "9!<ab>#q"}})), []);
}

#[test]
fn a_stand_in_left_in_the_file_is_a_warning_at_its_place() {
    let text = r#"{"mcpServers": {"a": {"command": "x",
        "args": ["-v", "<from>:<to>"],
        "env": {"A.KEY": "<YOUR_KEY>", "B": "real"}}}}"#;
    let loaded = Settings::parse(text).unwrap();
    assert_eq!(loaded.settings.entries().len(), 1);
    let problems: Vec<_> = loaded.problems.iter().map(ToString::to_string).collect();
    let cure = "still holds a README's stand-in; put your own value there";
    let expected = [
        format!(r#"line 2, column 24: server "a": "args.1" {cure}"#),
        format!(r#"line 3, column 17: server "a": "env.A.KEY" {cure}"#),
    ];
    assert_eq!(problems, expected);
}

#[test]
fn moving_leaves_references_and_never_overwrites_another_secret() {
    let text = r#"{"routerModel": {"baseUrl": "http://m/v1", "model": "m", "apiKey": "first"},
      "backends": [{"name": "my db", "command": "x", "env": {"URI": "pg://u:second@h/d" /* live */}}]}"#;
    let scratch = Scratch::with(text);
    scratch
        .keyring
        .set("my_db.URI_password", &"older".into())
        .unwrap();

    for PlainToken { backend, token } in scratch.file.plain_tokens().unwrap() {
        scratch
            .file
            .move_to_keyring(backend.as_deref(), &[token.id], &scratch.keyring)
            .unwrap();
    }

    let expected = text
        .replace("first", "${keyring:routerModel.apiKey}")
        .replace("second", "${keyring:my_db.URI_password-2}");
    assert_eq!(scratch.text(), expected);
    assert_eq!(scratch.keyring.reveal(&expected).unwrap(), text);
    assert_eq!(
        scratch
            .keyring
            .get("my_db.URI_password")
            .unwrap()
            .unwrap()
            .expose_secret(),
        "older"
    );
    assert_eq!(scratch.file.plain_tokens().unwrap(), []);
}

#[test]
fn a_token_for_the_collector_moves_too() {
    let text = r#"{"telemetry": {"otlp": {"endpoint": "http://c:4318",
      "headers": {"Authorization": "Bearer 8f3kQ92mZx71" /* team */}}}}"#;
    let Scratch { file, keyring, .. } = &Scratch::with(text);
    let id = file.plain_tokens().unwrap().remove(0).token.id;
    file.move_to_keyring(None, &[id], keyring).unwrap();

    let expected = text.replace("8f3kQ92mZx71", "${keyring:telemetry.Authorization}");
    assert_eq!(file.text().unwrap(), expected);
    assert_eq!(keyring.reveal(&expected).unwrap(), text);
}

#[test]
fn a_form_moves_what_the_user_chose_and_not_what_was_guessed() {
    let scratch = Scratch::with("");
    let entry = json!({"command": "x", "env": {"SORT_KEY": "name", "PIN": 1234}});
    let form = EntryForm {
        name: "a".into(),
        entry,
        secrets: vec!["env.PIN".into()],
        replaces: None,
    };
    scratch.file.save_entry(&form, &scratch.keyring).unwrap();
    assert_eq!(
        scratch.file.entry("a").unwrap()["env"],
        json!({"SORT_KEY": "name", "PIN": "${keyring:a.PIN}"})
    );
}

proptest! {
    #![proptest_config(crate::seeded(150))]

    #[test]
    fn filling_every_stand_in_leaves_the_rest_as_it_was(
        parts in prop::collection::vec(("[a-f]{1,4}[/:,]", "<[a-f]{2,4}( id|_ID)?>|YOUR_[A-F]{1,4}", "[/,]é?"), 1..5),
    ) {
        let entry = |fill: Option<&str>| {
            let text = parts.iter().map(|(a, stand_in, b)| format!("{a}{}{b}", fill.unwrap_or(stand_in)));
            json!({"args": [text.collect::<String>()]})
        };
        let filled = stand_ins(&entry(None)).iter().fold(entry(None), |entry, token| fill_token(&entry, &token.id, "1"));
        prop_assert_eq!(filled, entry(Some("1")));
    }

    #[test]
    fn whatever_is_moved_comes_back_unchanged(
        texts in prop::collection::vec(r#"(--|token|key|<your key>|/path/to/|Bearer |https://|sk-|[=:@/ "'&;é日{}]|[a-z0-9]{1,26}){0,9}"#, 3),
    ) {
        let scratch = Scratch::with("");
        let entry = json!({"command": texts[0], "args": texts, "env": {"A": texts[1], "A_KEY": texts[2]}});
        let ids: Vec<_> = find_tokens(&entry).into_iter().filter(|token| token.likely).map(|token| token.id).collect();
        let mut moved = scratch.keyring.take_tokens("a", &entry, &ids).unwrap().entry;
        jsonc::for_each_string(&mut moved, &mut |text| *text = scratch.keyring.reveal(text).unwrap());
        prop_assert_eq!(moved, entry);
    }
}
