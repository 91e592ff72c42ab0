//! `resultLimit` and `read_result`.

use mcp_router_testkit::{Client, Home, Host, Mock, Value, json, npm_server, tool, wait_until};

const LIMIT: usize = 1_000;

fn limited_home() -> Home {
    let home = Home::new();
    let mut reply = tool("reply", "Answers as it is told.");
    reply["outputSchema"] = json!({"type": "object", "required": ["items"]});
    home.add(Mock::new("big").tools([reply.clone()]));
    home.add(
        Mock::new("free")
            .tools([reply])
            .with("resultLimit", json!(0)),
    );
    home.set("resultLimit", json!(LIMIT));
    home
}

fn text_block(text: &str) -> Value {
    json!({"type": "text", "text": text})
}

/// Checks that both forms of an answer say the same, within the limit, and gives its structure.
fn page(result: Value) -> Value {
    let page = result["structuredContent"].clone();
    let blocks = mcp_router_testkit::strings(&result["content"], "text");
    assert_eq!(
        blocks.concat(),
        format!(
            "{}{}",
            page["text"].as_str().unwrap(),
            page["note"].as_str().unwrap()
        )
    );
    assert!(page.to_string().len() <= LIMIT, "{page}");
    page
}

fn first_page(host: &Host, result: Value) -> Value {
    page(host.call("big__reply", json!({"result": result})).result())
}

fn read(host: &Host, arguments: Value) -> Value {
    page(host.call("read_result", arguments).result())
}

#[test]
fn the_pages_join_into_the_original_for_that_connection_alone() {
    let home = limited_home();
    let _engine = home.serve();
    let (host, other) = (home.host(), home.host());
    let whole: String = (0..400)
        .map(|line| format!("{line}: \"é😀\"\r\n"))
        .collect();

    let mut page = first_page(&host, json!({"content": [text_block(&whole)]}));
    assert_eq!(page["size"], whole.len());
    let (id, mut joined) = (
        page["id"].clone(),
        page["text"].as_str().unwrap().to_owned(),
    );
    while page["nextOffset"].is_number() {
        page = read(&host, json!({"id": id, "offset": page["nextOffset"]}));
        joined += page["text"].as_str().unwrap();
    }
    assert_eq!(joined, whole);

    assert!(
        other
            .call("read_result", json!({"id": id}))
            .failure()
            .contains("has expired")
    );
    for (offset, says) in [
        (json!(whole.len() + 1), "past the end"),
        (json!(-1), "a number"),
    ] {
        assert!(
            host.call("read_result", json!({"id": id, "offset": offset}))
                .failure()
                .contains(says)
        );
    }
    let wrapped = json!({"name": "read_result", "arguments": {"id": id, "offset": "3"}});
    assert_eq!(
        host.call("call_read_tool", wrapped).structured()["offset"],
        3
    );
}

#[test]
fn a_search_and_a_pointer_keep_to_the_limit_too() {
    let home = limited_home();
    let host = home.host();
    let items: Vec<_> = (0..300)
        .map(|it| json!({"a/b": format!("Item {it};"), "pad": "-".repeat(80)}))
        .collect();
    let text = format!(
        "{{\"big\": 12345678901234567890123, \"items\": {}}}",
        json!(items)
    );
    let id = first_page(&host, json!({"content": [text_block(&text)]}))["id"].take();

    assert_eq!(
        read(&host, json!({"id": id, "pointer": "/items/7/a~1b"}))["text"],
        "\"Item 7;\""
    );
    assert_eq!(
        read(&host, json!({"id": id, "pointer": "/big"}))["text"],
        "12345678901234567890123"
    );
    assert!(read(&host, json!({"id": id, "pointer": "/items"}))["nextOffset"].is_number());
    assert!(
        host.call("read_result", json!({"id": id, "pointer": "/items/300"}))
            .failure()
            .contains("list of 300")
    );

    let (mut offset, mut found) = (json!(0), String::new());
    while offset.is_number() {
        let mut page = read(
            &host,
            json!({"id": id, "search": "ITEM 2", "offset": offset}),
        );
        found += page["text"].as_str().unwrap();
        offset = page["nextOffset"].take();
    }
    assert_eq!(
        found.matches("Item 2").count(),
        text.matches("Item 2").count()
    );
}

#[test]
fn images_small_results_and_exempt_servers_pass_whole() {
    let home = limited_home();
    let host = home.host().settled();
    let image = json!({"type": "image", "mimeType": "image/png", "data": "A".repeat(4 * LIMIT)});
    let long = text_block(&"x".repeat(2 * LIMIT));
    let reply = |tool, result: &Value| host.call(tool, json!({"result": result})).result();

    for (tool, result) in [
        (
            "big__reply",
            json!({"content": [image, text_block("A chart.")]}),
        ),
        ("free__reply", json!({"content": [long]})),
    ] {
        assert_eq!(reply(tool, &result), result);
    }
    let mixed = reply("big__reply", &json!({"content": [long, image]}));
    assert_eq!(
        (&mixed["content"][2], mixed.get("structuredContent")),
        (&image, None)
    );

    let structured = json!({"content": [], "structuredContent": {"items": vec![7; LIMIT]}});
    let id = first_page(&host, structured)["id"].take();
    assert_eq!(
        read(&host, json!({"id": id, "pointer": "/items/999"}))["text"],
        "7"
    );

    let listed = host.tools();
    let has_schema = |name| {
        listed
            .as_array()
            .unwrap()
            .iter()
            .any(|it| it["name"] == name && it["outputSchema"].is_object())
    };
    assert!(host.lists("read_result") && has_schema("free__reply") && !has_schema("big__reply"));
}

#[test]
fn without_a_limit_a_server_keeps_the_name() {
    let home = Home::new();
    home.add(
        Mock::new("jobs")
            .tools([tool("read_result", "Reads.")])
            .with("prefix", json!(false)),
    );
    let host = home.host().settled();
    assert_eq!(
        host.call("read_result", json!({})).text(),
        "called jobs/read_result"
    );
}

#[test]
fn the_official_client_accepts_every_answer_about_a_real_servers_result() {
    let home = Home::new();
    let file = home.write(
        "data/log.json",
        json!({"lines": vec!["all is well"; 20_000]}).to_string(),
    );
    home.add_entry(npm_server(
        "filesystem",
        &[file.parent().unwrap().to_str().unwrap()],
    ));
    home.set("resultLimit", json!(LIMIT));
    let client = home.sdk(Client::new());
    // The client checks a result against the schema that it was listed.
    wait_until("it is listed", || {
        client
            .tool_names()
            .contains(&"filesystem__read_text_file".to_owned())
    });

    let id = page(
        client
            .call("filesystem__read_text_file", json!({"path": file}))
            .result(),
    )["id"]
        .take();

    for mut arguments in [
        json!({"offset": 9_000}),
        json!({"search": "well"}),
        json!({"pointer": "/lines/7"}),
    ] {
        arguments["id"] = id.clone();
        let page = page(client.call("read_result", arguments).result());
        assert!(page["text"].as_str().unwrap().contains("all is well"));
    }
}

#[test]
fn structure_links_and_errors_are_limited_too_and_nothing_hides() {
    let home = limited_home();
    let host = home.host();
    let long = "x".repeat(2 * LIMIT);

    let beside = json!({"content": [text_block(&long)], "structuredContent": {"cursor": "next"}});
    let first = first_page(&host, beside);
    assert!(first["note"].as_str().unwrap().contains("Pointer /"));
    assert_eq!(
        read(&host, json!({"id": first["id"], "pointer": "/"}))["text"],
        r#"{"cursor":"next"}"#
    );

    // The text just fits, and its copy does not.
    let fits = &long[..LIMIT - 5];
    let copied = json!({"content": [text_block(fits)], "structuredContent": {"content": fits}});
    assert_eq!(first_page(&host, copied)["size"], fits.len());

    let link = json!({"type": "resource_link", "uri": "notes://one", "name": "one"});
    assert!(first_page(&host, json!({"content": vec![link; 100]}))["nextOffset"].is_number());

    let error = json!({"code": 7, "message": long, "data": long});
    let error = host.call("big__reply", json!({"error": error})).failure();
    assert!(error.contains(&long[..LIMIT]) && !error.contains(&long[..=LIMIT]));
}
