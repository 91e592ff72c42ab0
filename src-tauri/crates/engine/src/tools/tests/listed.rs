use super::*;

const OWN: [&str; 3] = ["find_tools", "call_tool", "call_read_tool"];

fn shelves(count: usize) -> Vec<Value> {
    (0..count)
        .map(|number| tool(&format!("shelf_{number}"), "Read a shelf."))
        .collect()
}

fn servers(shelf_count: usize) -> [(&'static str, Vec<Value>, &'static str); 2] {
    let mut depot = shelves(6);
    depot.push(tool("ship_pallet", "Ship a pallet from the warehouse."));
    [
        ("archive", shelves(shelf_count), ""),
        ("depot", depot, "Pallets are numbered from 100."),
    ]
}

#[tokio::test]
async fn a_routed_list_keeps_its_cap_and_follows_only_its_own_hosts_query() {
    let rig = Rig::new(
        json!({ "maxTools": 6, "alwaysInclude": ["archive__shelf_9"] }),
        &servers(10),
    )
    .await;
    let [asker, other, fixed] = ["a", "b", "c"].map(|name| rig.host(name));
    fixed.session.listed.set_fixed(true);
    let before = other.list().await;
    let mut all = (0..6).map(|number| format!("depot__shelf_{number}"));
    let unlisted = all
        .find(|name| !names(&before).contains(&name.as_str()))
        .unwrap();

    for host in [&asker, &fixed] {
        host.find(json!({ "query": unlisted })).await;
    }
    let after = asker.list().await;
    let listed = names(&after);
    assert!(listed.len() <= 6 && listed[..3] == OWN, "{listed:?}");
    assert!(listed.contains(&unlisted.as_str()) && listed.contains(&"archive__shelf_9"));
    assert_eq!(
        [other.list().await, fixed.list().await],
        [before.clone(), before]
    );
}

#[tokio::test]
async fn all_lists_every_tool_and_only_the_search() {
    let settings = json!({ "maxTools": 3, "listing": { "my-agent": "all" }, "disabledTools": ["archive__shelf_0"] });
    let rig = Rig::new(settings, &servers(200)).await;
    let list = rig.host("my-agent").list().await;
    assert_eq!(names(&list)[..2], ["find_tools", "archive__shelf_1"]);
    assert_eq!(names(&list).len(), 1 + 199 + 7);
    assert_eq!(list["tools"][0]["_meta"]["anthropic/alwaysLoad"], true);
    assert_eq!(names(&rig.host("cursor").list().await), OWN);
}

#[tokio::test]
async fn auto_is_all_where_the_host_searches_or_the_definitions_are_few() {
    let listing = json!({ "listing": { "codex": "auto", "gemini-cli": "auto" } });
    let mut wordy = servers(1);
    wordy[0].1[0]["description"] = json!("word ".repeat(14_000));
    for (servers, client, is_all) in [
        (servers(40), "gemini-cli-mcp-client", true),
        (servers(200), "gemini-cli-mcp-client", false),
        (wordy, "gemini-cli-mcp-client", false),
        (servers(200), "codex-mcp-client", true),
        (servers(2_050), "codex-mcp-client", false),
    ] {
        let list = Rig::new(listing.clone(), &servers)
            .await
            .host(client)
            .list()
            .await;
        assert_eq!(
            !names(&list).contains(&"call_tool"),
            is_all,
            "{client} {}",
            servers[0].1.len()
        );
    }
}

#[tokio::test]
async fn a_profile_narrows_the_list_the_search_and_the_greeting() {
    let profiles = json!({ "off": { "hosts": ["codex"], "backends": ["*", "!depot"] } });
    let host = Rig::new(json!({ "profiles": profiles }), &servers(2))
        .await
        .host("codex");
    let found = host.find(json!({ "query": "ship a pallet" })).await;
    for shown in [
        host.list().await.to_string(),
        found.to_string(),
        host.greeting(),
    ] {
        assert!(!shown.contains("depot"), "{shown}");
    }
}

#[tokio::test]
async fn instructions_that_do_not_fit_the_greeting_come_with_their_tools() {
    let wordy = "Mind the gap. ".repeat(200);
    let [_, depot] = servers(0);
    let servers = [("chatty", shelves(2), wordy.as_str()), depot];
    let rig = Rig::new(json!({ "listing": { "claude-code": "all" } }), &servers).await;
    let host = rig.host("claude-code");

    let greeting = host.greeting();
    assert!(
        greeting.len() <= 2_048
            && greeting.contains("chatty,depot")
            && greeting.contains("from 100")
    );
    for tool in &host.list().await["tools"].as_array().unwrap()[1..] {
        let (name, description) = (
            tool["name"].as_str().unwrap(),
            tool["description"].as_str().unwrap(),
        );
        assert_eq!(
            description.contains("Instructions"),
            name.starts_with("chatty"),
            "{tool}"
        );
    }
    let search = async || host.find(json!({ "server": "chatty" })).await["notes"].to_string();
    assert!(search().await.contains(wordy.trim()) && !search().await.contains("gap"));
    assert!(rig.host("cursor").greeting().contains(wordy.trim()));
}

#[tokio::test]
async fn every_note_of_a_search_is_in_both_forms() {
    let host = Rig::new(json!({}), &servers(6)).await.host("codex");
    for (query, verdict) in [
        ("bake sourdough bread", "No tool fits"),
        ("read a shelf", "Best first"),
    ] {
        let result = host.call("find_tools", json!({ "query": query })).await;
        let text = result["content"][0]["text"].as_str().unwrap();
        let notes = result["structuredContent"]["notes"].as_array().unwrap();
        assert!(notes[0].as_str().unwrap().starts_with(verdict));
        assert!(
            notes
                .iter()
                .all(|note| text.contains(note.as_str().unwrap()))
        );
    }
}

#[tokio::test]
async fn one_server_can_be_browsed_whatever_plugins_are_on() {
    for plugins in [json!([]), json!(["audit"]), json!(["rate-limit"])] {
        let host = Rig::new(json!({ "plugins": plugins }), &servers(3))
            .await
            .host("cursor");
        assert_eq!(
            names(&host.find(json!({ "server": "archive" })).await).len(),
            3
        );
        let found = host
            .find(json!({ "server": "depot", "query": "ship" }))
            .await;
        assert!(names(&found)[0] == "depot__ship_pallet" && names(&found).len() == 7);
    }
}
