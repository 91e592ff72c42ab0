//! `eval`, on a user's own labelled requests.

use mcp_router_testkit::{json, strings};

use crate::catalogue::home_with_servers;

const REQUESTS: &str = r#"{"query": "create a refund", "expected": ["stripe__create_refund"]}

{"query": "list the gists", "expected": [["slack__get_channel", "github::list_gist"]]}
{"query": "create an issue and delete the café's domain", "expected": ["create_issue", "delete_domain"]}
{"query": "create a refund", "expected": ["calendar__delete_room"]}
"#;

#[test]
fn it_gives_the_shares_and_the_misses_however_the_file_was_saved() {
    let home = home_with_servers(7);
    home.write("unix.jsonl", REQUESTS);
    home.write(
        "windows.jsonl",
        format!("\u{feff}{}", REQUESTS.trim_end().replace('\n', "\r\n")),
    );

    let report = home.run(&["eval", "unix.jsonl", "--json"]).success().json();
    assert_eq!(
        [&report["requests"], &report["top1"], &report["top5"]],
        [&json!(4), &json!(0.5), &json!(0.75)]
    );
    assert_eq!(
        strings(&report["misses"], "expected"),
        ["calendar__delete_room"]
    );
    assert_eq!(
        home.run(&["eval", "windows.jsonl", "--json"])
            .success()
            .json(),
        report
    );

    let text = home.run(&["eval", "unix.jsonl"]).success().stdout;
    for words in ["top 35", "75.0%", "calendar__delete_room"] {
        assert!(text.contains(words), "{text}");
    }
}

#[test]
fn a_bad_file_is_refused_with_its_name_and_line_before_anything_starts() {
    let home = home_with_servers(1);
    home.write(
        "requests.jsonl",
        format!("{REQUESTS}{{\"query\": \"no label\"}}\n"),
    );

    let output = home.run(&["eval", "requests.jsonl"]);
    assert_eq!(output.code, Some(1));
    assert!(
        output.stderr.contains("requests.jsonl") && output.stderr.contains("line 6"),
        "{output:?}"
    );
    assert!(home.starts("vercel").is_empty());
}
