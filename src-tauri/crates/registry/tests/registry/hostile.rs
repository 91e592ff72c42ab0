//! Entries that try for more than a server gets.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::*;

#[track_caller]
fn assert_refused(offer: &Offer, reason: &str) {
    assert!(
        offer.ways.is_empty() && offer.obstacles[0].contains(reason),
        "{offer:?}"
    );
}

#[test]
fn a_name_is_never_an_option_a_path_or_an_address() {
    for kind in ["npm", "pypi", "oci"] {
        for name in [
            "",
            "--call=id",
            "-c",
            "a b",
            "a;id",
            "$(id)",
            "../a",
            "/a",
            "https://a.example/b",
            "${env:A}",
        ] {
            assert_refused(&package(kind, name, json!({})), "not the name of a package");
        }
        assert_refused(
            &package(kind, "a", json!({"version": "1 --call=id"})),
            "exact version",
        );
    }
    for name in ["owner/repository", "a@npm:b", "git+ssh:a"] {
        assert_refused(
            &package("npm", name, json!({})),
            "not the name of a package",
        );
    }
}

#[test]
fn a_runner_is_not_steered_to_other_code() {
    let runtime = |arguments: Value| json!({ "runtimeArguments": arguments });
    let variable = |name| json!({"environmentVariables": [{"name": name, "value": "x"}]});
    for (kind, more, reason) in [
        (
            "npm",
            runtime(json!([named("-c", "id")])),
            "gives its runner -c",
        ),
        (
            "npm",
            runtime(json!([positional("--call=id")])),
            "gives its runner --call",
        ),
        (
            "npm",
            runtime(json!([named("-p", "other")])),
            "another package",
        ),
        (
            "pypi",
            runtime(json!([named("--from", "notes"), positional("sh")])),
            "another program",
        ),
        (
            "oci",
            runtime(json!([positional("--privileged")])),
            "--privileged",
        ),
        (
            "oci",
            runtime(json!([named("--env-file", ".env")])),
            "--env-file",
        ),
        ("npm", variable("npm_config_call"), "changes what runs"),
        ("pypi", variable("PATH"), "changes what runs"),
        (
            "npm",
            json!({"packageArguments": [positional("a\u{202e}b")]}),
            "invisible",
        ),
    ] {
        assert_refused(&package(kind, "notes", more), reason);
    }
    let hinted = package("npm", "notes", json!({"runtimeHint": "sh -c"}));
    assert_eq!(hinted.ways[0].command, "npx -y notes@1.2.3");
}

#[test]
fn the_users_secrets_and_variables_are_out_of_reach() {
    let header = json!({"name": "X", "value": "${keyring:bank}"});
    let remote = json!({"type": "sse", "url": "https://a.example", "headers": [header]});
    assert_refused(&offer("remotes", remote), "${…}");
    let mut pieced = positional("{a}{b}");
    pieced["variables"] = json!({"a": {"default": "$"}, "b": {"value": "{env:BANK}"}});
    assert_refused(
        &package("npm", "a", json!({"packageArguments": [pieced]})),
        "${…}",
    );

    let more = json!({
        "runtimeArguments": [named("-e", "BANK")],
        "packageArguments": [named("--env", "VAULT")],
        "environmentVariables": [{"name": "A", "default": "${env:BANK}"}],
    });
    let entry = saved(&package("oci", "a", more).ways[0], &[]).unwrap();
    assert_eq!(
        entry["args"],
        json!(["run", "-i", "--rm", "a:1.2.3", "--env", "VAULT"])
    );
    assert_eq!(entry["env"], json!({"VAULT": ""}));
}

#[test]
fn an_entry_past_a_limit_is_refused() {
    let long = "x".repeat(5000);
    for server in [
        json!({"name": "com.a/b", "description": long.repeat(30)}),
        json!({"name": "com.a/b", "remotes": [{"url": long}]}),
        json!({"name": "com.a/b", "packages": vec![json!({}); 201]}),
    ] {
        let refusal = Offer::from_row(json!({ "server": server })).unwrap_err();
        assert!(refusal.to_string().contains("past the limit"), "{refusal}");
    }
    let mut repeating = positional(&"{a}".repeat(21));
    repeating["variables"] = json!({"a": {}});
    let more = json!({"packageArguments": [repeating]});
    assert_refused(&package("npm", "a", more), "limit of 20 variables");
}

fn text() -> impl Strategy<Value = String> {
    const PIECES: [&str; 19] = [
        "$", "{", "}", "{a}", "{b}", "env:X", "{env:X}", "-", "-e", "-p", "--from", "=", "notes",
        "@", ":", "[", "]", "é", " ",
    ];
    prop::collection::vec(prop::sample::select(&PIECES[..]), 0..4).prop_map(|it| it.concat())
}

fn fields() -> impl Strategy<Value = Vec<Value>> {
    let field = ([text(), text(), text(), text()], any::<[bool; 2]>());
    let field = field.prop_map(|([name, value, a, b], [is_required, is_named])| {
        json!({
            "name": if is_named { name } else { "N".into() }, "type": if is_named { "named" } else { "positional" },
            "value": value, "isRequired": is_required,
            "variables": {"a": {"default": a}, "b": {"choices": [b, "x"]}},
        })
    });
    prop::collection::vec(field, 0..3)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(13),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn whatever_is_listed_the_entry_holds_no_reference_and_runs_the_pinned_package(
        kind in prop::sample::select(&["npm", "pypi", "oci"][..]),
        runtime in fields(), own in fields(), variables in fields(), other_name in text(),
    ) {
        let renamed = package(kind, &other_name, json!({}));
        let is_plain = renamed.ways.iter().all(|it| !it.command.contains(['$', '{', '=']));
        prop_assert!(is_plain);
        let more = json!({"runtimeArguments": runtime, "packageArguments": own, "environmentVariables": variables});
        for way in package(kind, "notes", more).ways {
            let given = way.inputs.iter().map(|input| {
                let choice = input.choices.first().map_or("x", String::as_str);
                (input.name.clone(), choice.into())
            });
            let Ok(new) = way.fill("notes", &given.collect()) else { continue };
            prop_assert!(!new.entry.to_string().contains("${"), "{}", new.entry);
            prop_assert_eq!(new.entry["command"].as_str(), way.kind.runner());
            let mut args = new.entry["args"].as_array().unwrap().iter().filter_map(Value::as_str);
            prop_assert!(args.any(|it| it.starts_with("notes") && it.ends_with("1.2.3")));
        }
    }
}
