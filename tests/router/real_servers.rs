//! The official client, through the router, against real servers from npm.

use mcp_router_testkit::{Client, Home, Sdk, json, npm_server, strings, wait_until};

fn find(client: &Sdk, query: &str) -> Vec<String> {
    let found = || {
        client
            .call("find_tools", json!({"query": query}))
            .structured()
    };
    wait_until("every server has loaded", || {
        found()["pending"] == json!([])
    });
    strings(&found()["tools"], "name")
}

#[test]
fn a_model_finds_and_calls_tools_on_four_servers() {
    let home = Home::new();
    let folder = home.make_folder("documents");
    let web = home.everything_over("streamableHttp", 0);
    let mut memory = npm_server("memory", &[]);
    memory["env"] = json!({"MEMORY_FILE_PATH": "${userHome}/memory.jsonl"});
    let filesystem = npm_server("filesystem", &[folder.to_str().unwrap()]);
    home.set("backends", json!([npm_server("everything", &[]), {"name": "web", "url": web.url("/mcp")}, filesystem, memory]));
    let client = home.sdk(Client::new());
    let call =
        |door, name, arguments| client.call(door, json!({"name": name, "arguments": arguments}));

    assert!(find(&client, "write a new file")[..3].contains(&"filesystem__write_file".to_owned()));
    let listed = client.tool_names();
    assert!(
        listed.len() <= 35 && listed.contains(&"filesystem__write_file".to_owned()),
        "{listed:?}"
    );
    let file = folder.join("plan.txt");
    client
        .call(
            "filesystem__write_file",
            json!({"path": file, "content": "ship it"}),
        )
        .result();
    assert_eq!(home.read(&file), "ship it");
    assert_eq!(
        call(
            "call_read_tool",
            "filesystem__read_text_file",
            json!({"path": file})
        )
        .text(),
        "ship it"
    );

    assert!(
        find(&client, "create entities in the knowledge graph")[..3]
            .contains(&"memory__create_entities".to_owned())
    );
    let entities = json!([{"name": "router", "entityType": "program", "observations": ["relays"]}]);
    call(
        "call_tool",
        "memory__create_entities",
        json!({"entities": entities}),
    )
    .result();
    assert_eq!(
        client.call("memory__read_graph", json!({})).structured()["entities"],
        entities
    );

    for server in ["everything", "web"] {
        assert_eq!(
            client
                .call(&format!("{server}__get-sum"), json!({"a": 2, "b": 3}))
                .text(),
            "The sum of 2 and 3 is 5."
        );
    }
    assert_eq!(json!(client.received("error")), json!([]));
}

#[test]
fn each_window_reaches_only_its_own_folder_through_the_filesystem_server() {
    let home = Home::new();
    home.add_entry(npm_server("filesystem", &[]));
    let files = ["shop", "game"].map(|project| home.write(format!("{project}/name.txt"), project));
    let _engine = home.serve();
    let windows = files
        .each_ref()
        .map(|file| home.sdk(Client::new().workspace(file.parent().unwrap())));
    let read = |window: usize, file: usize| {
        windows[window].call("filesystem__read_text_file", json!({"path": files[file]}))
    };

    // The server takes in its roots some time after it has started to answer calls.
    wait_until("both windows read their own file", || {
        assert!(!read(0, 1).is_ok() && !read(1, 0).is_ok());
        read(0, 0).is_ok() && read(1, 1).is_ok()
    });
    assert!(read(0, 1).failure().contains("denied") && read(1, 0).failure().contains("denied"));
}
