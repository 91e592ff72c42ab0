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
    fn whatever_is_moved_comes_back_unchanged(
        texts in prop::collection::vec(r#"(--|token|key|Bearer |https://|sk-|[=:@/ "'&;é日{}]|[a-z0-9]{1,26}){0,9}"#, 3),
    ) {
        let scratch = Scratch::with("");
        let entry = json!({"command": texts[0], "args": texts, "env": {"A": texts[1], "A_KEY": texts[2]}});
        let ids: Vec<_> = find_tokens(&entry).into_iter().filter(|token| token.likely).map(|token| token.id).collect();
        let mut moved = scratch.keyring.take_tokens("a", &entry, &ids).unwrap().entry;
        jsonc::for_each_string(&mut moved, &mut |text| *text = scratch.keyring.reveal(text).unwrap());
        prop_assert_eq!(moved, entry);
    }
}
