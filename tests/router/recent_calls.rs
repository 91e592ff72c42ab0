//! `mcp-router calls`.

use std::io::{BufRead, BufReader};

use mcp_router_testkit::{Home, Mock, Signal, Value, json, wait_until};

const TOKEN: &str = "ghp_0123456789abcdefghijklmnopqrstuvwxyz";

#[test]
fn calls_are_recorded_only_while_they_are_followed_and_never_on_disk() {
    for is_shared in [true, false] {
        let home = Home::new();
        home.add(
            Mock::new("notes")
                .unlogged()
                .with("env", json!({"API_TOKEN": TOKEN})),
        );
        let _engine = is_shared.then(|| home.serve());
        let host = home.host();
        host.call("notes__echo", json!({"text": "before"})).result();
        let is_recording = || home.run(&["calls"]).code == Some(0);
        assert!(!is_recording());

        let (follower, _input, output) =
            home.spawn_piped(&mut home.router(&["calls", "--follow", "--json"]));
        wait_until("it records", is_recording);
        let arguments = json!({"text": format!("zeppelin {TOKEN}")});
        host.call(
            "call_tool",
            json!({"name": "notes__echo", "arguments": arguments}),
        )
        .result();
        host.call("notes__nothing", json!({})).failure();

        let mut lines = BufReader::new(output).lines();
        let [first, second]: [Value; 2] =
            [(); 2].map(|()| serde_json::from_str(&lines.next().unwrap().unwrap()).unwrap());
        assert_eq!(
            [&first["name"], &first["server"], &first["state"]],
            ["notes__echo", "notes", "ok"]
        );
        assert_eq!(first["arguments"], r#"{"text":"zeppelin [secret]"}"#);
        assert!(
            first["result"]
                .as_str()
                .unwrap()
                .contains("zeppelin [secret]")
        );
        assert_eq!(
            [&second["name"], &second["state"]],
            ["notes__nothing", "error"]
        );
        assert!(home.files_containing("zeppelin").is_empty());

        follower.signal(Signal::KILL);
        wait_until("the recording ends", || !is_recording());
    }
}
