//! Profiles: which apply, what they leave, and that no mistake or edit widens them.

use std::path::PathBuf;

use mcp_router_config::*;
use serde_json::{Value, json};

use crate::{Scratch, settings};

fn profile(keys: Value) -> Profile {
    settings(json!({"profiles": {"p": keys}})).profiles()["p"].clone()
}

#[test]
fn every_profile_that_matches_applies() {
    let read = settings(json!({"activeProfile": "active", "profiles": {
        "named": {}, "active": {"hosts": []},
        "codex": {"hosts": "codex"},
        "shop": {"workspaces": "~/shop"},
        "both": {"hosts": ["cursor", "My Agent"], "workspaces": ["~/shop"]},
    }}));
    let environment = Environment::new("/users/me", []);
    for (named, client, folder, expected) in [
        (None, None, None, "active"),
        (
            Some("named"),
            Some("codex-mcp-client"),
            None,
            "named active codex",
        ),
        (Some("both"), None, None, "active both"),
        (
            None,
            Some("cursor-vscode"),
            Some("/users/me/shopping"),
            "active",
        ),
        (
            None,
            Some("my agent"),
            Some("/users/me/shop/api"),
            "active shop both",
        ),
        (None, None, Some("/users/me/shop"), "active shop"),
    ] {
        let folders = Vec::from_iter(folder.map(PathBuf::from));
        let found = read
            .profiles_for(named, client, &folders, &environment)
            .unwrap();
        assert_eq!(
            Vec::from_iter(found.iter().map(|it| it.0)).join(" "),
            expected
        );
    }
    let unknown = read.profiles_for(Some("shp"), None, &[], &environment);
    assert_eq!(
        unknown.unwrap_err().to_string(),
        r#"router.json has no profile called "shp"; did you mean "shop"?"#
    );
}

#[cfg(unix)]
#[test]
fn a_folder_is_known_through_a_link() {
    let home = tempfile::tempdir().unwrap();
    let real = home.path().canonicalize().unwrap().join("real");
    std::fs::create_dir(&real).unwrap();
    std::os::unix::fs::symlink(&real, home.path().join("link")).unwrap();
    let environment = Environment::new(home.path(), []);
    let read = settings(json!({
        "profiles": {"p": {"workspaces": "~/link/made-later"}},
        "mcpServers": {"a": {"command": "x", "workspaces": "~/link"}},
    }))
    .with_real_folders(&environment);
    for (folder, expected) in [
        (real.join("made-later"), true),
        (home.path().join("other"), false),
    ] {
        let folders = [folder];
        let found = read.profiles_for(None, None, &folders, &environment);
        assert_eq!(found.unwrap().len(), usize::from(expected));
        assert_eq!(
            read.entries()[0].admits_folders(&folders, &environment),
            expected
        );
    }
}

#[test]
fn the_last_match_in_backends_decides() {
    for (backends, expected) in [
        (json!(null), [true, true, true]),
        (json!([]), [false, false, false]),
        (json!("git"), [true, false, false]),
        (json!(["*", "!git"]), [false, true, true]),
        (json!(["*", "!git*", "github"]), [false, true, true]),
    ] {
        let profile = profile(json!({ "backends": backends }));
        let allowed = ["git", "github", "db"].map(|name| profile.allows_backend(name));
        assert_eq!(allowed, expected, "{backends}");
    }
}

#[test]
fn a_mistake_in_a_profile_refuses_the_file() {
    for (text, expected) in [
        (
            r#"{"profiles": {"p": {"readonly": true}}}"#,
            r#"column 21: unknown key "readonly" in the profile "p"; did you mean "readOnly"?"#,
        ),
        (
            r#"{"profiles": {"p": {"readOnly": "true"}}}"#,
            r#""profiles.p.readOnly" must be true or false"#,
        ),
        (
            r#"{"profiles": {"p": {"backends": {"a": true}}}}"#,
            "it needs a list of strings",
        ),
        (
            r#"{"profiles": {"p": []}}"#,
            r#""profiles.p" must be an object"#,
        ),
        (r#"{"profiles": ["p"]}"#, r#""profiles" must be an object"#),
        (
            r#"{"profiles": {"p": {"hosts": [" "]}}}"#,
            "must not hold an empty text",
        ),
        (
            r#"{"profiles": {"p": {"readOnly": true}, "p": {}}}"#,
            "more than once",
        ),
        (
            r#"{"profiles": {"work": {}}, "activeProfile": "Work"}"#,
            r#"column 28: router.json has no profile called "Work"; did you mean "work"?"#,
        ),
    ] {
        let refusal = Settings::parse(text).unwrap_err().to_string();
        assert!(refusal.contains(expected), "{text}: {refusal}");
    }
}

#[test]
fn a_doubtful_profile_draws_a_warning() {
    let file = json!({"mcpServers": {"github": {"command": "x"}}, "profiles": {
        "p": {"backends": ["!GitHub", "!removed"], "hosts": ["cursr"]},
    }});
    let problems = Settings::parse(&file.to_string()).unwrap().problems;
    assert_eq!(
        Vec::from_iter(problems.iter().map(|it| &it.message)),
        [
            r#"the profile "p" leaves no server; for all but these, put "*" first"#,
            r#"there is no server "GitHub"; did you mean "github"?"#,
            r#""cursr" is not a known host; did you mean "cursor"?"#,
        ]
    );
}

#[test]
fn profiles_follow_a_rename_and_a_removal() {
    let file = json!({"mcpServers": {"git": {"command": "x"}}, "profiles": {
        "only": {"backends": "git", "confirmTools": ["git__push"]},
        "but": {"backends": ["*", "!git"]},
        "wild": {"backends": ["*", "!g*"], "disabledTools": ["g*__reset"]},
        "all": {"readOnly": true},
    }});
    let scratch = Scratch::with(&file.to_string());
    let written = || serde_json::from_str::<Value>(&scratch.text()).unwrap()["profiles"].take();
    let (name, new_name) = ("git".to_owned(), "vcs".to_owned());
    scratch
        .file
        .edit(&[Edit::RenameBackend { name, new_name }])
        .unwrap();
    let mut expected = json!({
        "only": {"backends": ["vcs"], "confirmTools": ["vcs__push"]},
        "but": {"backends": ["*", "!vcs"]},
        "wild": {"backends": ["*", "!g*", "!vcs"], "disabledTools": ["g*__reset", "vcs__reset"]},
        "all": {"readOnly": true},
    });
    assert_eq!(written(), expected);

    scratch
        .file
        .edit(&[Edit::RemoveBackend { name: "vcs".into() }])
        .unwrap();
    expected["only"] = json!({"backends": [], "confirmTools": []});
    expected["but"]["backends"] = json!(["*"]);
    expected["wild"] = json!({"backends": ["*", "!g*"], "disabledTools": ["g*__reset"]});
    assert_eq!(written(), expected);
}

#[test]
fn the_active_profile_cannot_be_removed() {
    let scratch = Scratch::with(r#"{"profiles": {"p": {}}, "activeProfile": "p"}"#);
    let refusal = scratch.file.edit(&[Edit::remove_profile("p")]).unwrap_err();
    assert_eq!(refusal.code(), "config_invalid");
}
