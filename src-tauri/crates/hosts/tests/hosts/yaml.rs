//! YAML files keep their comments and layout, or are left alone.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::*;

const GOOSE: &str = ".config/goose/config.yaml";
const CONTINUE: &str = ".continue/config.yaml";

const EXTENSIONS: &str = "# 1
GOOSE_MODEL: 'm' # 2
extensions: # 3
    # 4
    db: # 5
        name: db
        type: stdio
        enabled: true
        cmd: db # 6
        args: [\"a # b\",  c]
        # 7
        description: |
            # text

    developer: {type: builtin, enabled: true} # 8
# 9
last: 1_0
";
const LIST: &str = "name: n # 1
version: 1.0.0
schema: v1
mcpServers: # 2
  # 3
  - name: db # 4
    command: db
    args: # 5
      - \"a # b\" # 6
  # 7
  - uses: team/other # 8

# 9
rules: []
";

/// As editors save a text.
fn saved(text: &str) -> [String; 5] {
    let without_indent = text.replace("\n  ", "\n");
    [
        text.to_owned(),
        format!("\u{feff}{}", text.replace('\n', "\r\n")),
        format!("---\n{}", text.trim_end()),
        text[..text.find("# 9").unwrap()].trim_end().to_owned() + " # 9",
        without_indent,
    ]
}

#[test]
fn comments_and_layout_outlast_every_change() {
    for (id, file, clean) in [("goose", GOOSE, EXTENSIONS), ("continue", CONTINUE, LIST)] {
        for text in saved(clean) {
            let home = Home::new();
            home.write(file, &text);
            home.hosts.connect(id).unwrap();
            home.hosts.disconnect(id, false).unwrap();
            assert_eq!(home.read(file), text);

            home.import(&from(&[id]), &[]);
            assert_eq!(home.config.entry("db").unwrap()["args"][0], "a # b");
            home.hosts.disconnect(id, true).unwrap();
            let after = home.read(file);
            assert_eq!(home.state(id).servers, 1);
            for number in 1..=9 {
                assert_eq!(after.matches(&format!("# {number}")).count(), 1, "{after}");
            }
        }
    }
}

#[test]
fn an_empty_section_is_filled_as_a_block() {
    for text in [
        "",
        "# a",
        "---\n",
        "{}",
        "a: 1",
        "extensions:",
        "extensions: # a\nb: 1\n",
        "extensions: {}\nb: 1\n",
        "extensions: null\n",
    ] {
        let home = Home::new();
        home.write(GOOSE, text);
        home.hosts.connect("goose").unwrap();
        let after = home.read(GOOSE);
        assert!(after.contains("\n  router:\n    name: router\n"), "{after}");
        assert_eq!(after.contains("# a"), text.contains("# a"), "{after}");
    }
    let home = Home::new();
    home.hosts.connect("continue").unwrap();
    home.hosts.disconnect("continue", false).unwrap();
    assert_eq!(
        home.value(CONTINUE),
        json!({"name": "Local Config", "version": "1.0.0", "schema": "v1", "mcpServers": []})
    );
}

#[test]
fn what_cannot_be_changed_safely_is_left_alone() {
    let deep = format!("a: {}", "[".repeat(100_000));
    for (text, code) in [
        ("a: \"hunter2", "host_file_invalid"),
        ("hunter2: 1\nhunter2: 2\n", "host_file_invalid"),
        ("- hunter2\n", "host_file_invalid"),
        ("a: 1\n---\nb: 2\n", "host_file_invalid"),
        ("extensions: [hunter2]\n", "host_file_invalid"),
        (&deep, "host_file_invalid"),
        (
            "extensions: &all\n  a: {cmd: x}\ncopy: *all\n",
            "host_file_unwritable",
        ),
    ] {
        let home = Home::new();
        home.write(GOOSE, text);
        let error = home.hosts.connect("goose").unwrap_err();
        assert_eq!(error.code(), code, "{error}");
        assert!(!error.to_string().contains("hunter2"), "{error}");
        assert_eq!(home.read(GOOSE), text);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_text_comes_back_as_that_text(
        name in "[a-z0-9][a-z0-9:#' -]{0,4}[a-z]",
        args in prop::collection::vec(r#"[-a1 #:,'"\\\n\t\[\]{}&*!|>é]{0,6}|true|no|null|1e3"#, 1..4),
        in_flow_style: bool,
    ) {
        let home = Home::new();
        let original = json!({"name": "n", "version": "1", "schema": "v1", "mcpServers": [{"name": name, "command": "x", "args": args}]});
        home.write(CONTINUE, if in_flow_style { original.to_string() } else { yaml_serde::to_string(&original).unwrap() });
        home.import(&from(&["continue"]), &[]);
        prop_assert_eq!(home.state("continue").servers, 0);
        home.hosts.disconnect("continue", true).unwrap();
        prop_assert_eq!(home.value(CONTINUE), original);
    }
}
