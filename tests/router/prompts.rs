//! Prompts, completions and instructions.

use mcp_router_testkit::{Home, Host, Mock, json, stays, strings, wait_until};

use crate::catalogue::fill_cache;

fn prompt_names(host: &Host) -> Vec<String> {
    strings(&host.list("prompts/list", "prompts"), "name")
}

#[test]
fn equal_names_stay_apart_and_reach_their_own_backend() {
    let home = Home::new();
    home.add(
        Mock::new("one")
            .prompt("draft")
            .prompt("review")
            .page_size(1),
    );
    home.add(Mock::new("two").prompt("review"));
    let host = home.host().settled();
    assert_eq!(
        prompt_names(&host),
        ["one__draft", "one__review", "two__review"]
    );

    for server in ["one", "two"] {
        let name = format!("{server}__review");
        let prompt = host
            .request(
                "prompts/get",
                json!({"name": name, "arguments": {"topic": "x"}}),
            )
            .result();
        assert_eq!(
            prompt["messages"][0]["content"]["text"],
            format!(r#"{server}/review {{"topic":"x"}}"#)
        );

        let partial = json!({"ref": {"type": "ref/prompt", "name": name}, "argument": {"name": "topic", "value": "ru"}});
        let completed = host.request("completion/complete", partial).result();
        assert_eq!(
            completed["completion"]["values"],
            json!([server, "review", "ru"])
        );
    }
}

#[test]
fn an_unknown_prompt_is_refused_by_name() {
    let home = Home::new();
    home.add(Mock::new("one").prompt("review"));

    let reply = home
        .host()
        .settled()
        .request("prompts/get", json!({"name": "nobody__review"}));
    assert_eq!(reply.0["error"]["code"], -32602);
    assert!(reply.failure().contains("nobody__review"));
}

#[test]
fn listing_prompts_and_resources_wakes_no_backend() {
    let home = Home::new();
    home.add(
        Mock::new("notes")
            .prompt("review")
            .resource("note://1")
            .template("note://{id}"),
    );
    fill_cache(&home);

    let host = home.host();
    assert_eq!(prompt_names(&host), ["notes__review"]);
    assert_eq!(
        strings(&host.list("resources/list", "resources"), "uri").len(),
        1
    );
    assert_eq!(
        strings(
            &host.list("resources/templates/list", "resourceTemplates"),
            "uriTemplate"
        )
        .len(),
        1
    );
    host.request("logging/setLevel", json!({"level": "debug"}))
        .result();
    stays("it has not started again", || {
        home.starts("notes").len() == 1
    });
}

#[test]
fn a_new_prompt_is_announced() {
    let home = Home::new();
    home.add(Mock::new("notes").probes(&["add"]).prompt("review"));
    fill_cache(&home);
    let host = home.host();
    assert_eq!(prompt_names(&host).len(), 1);

    host.call(
        "notes__add",
        json!({"list": "prompts", "item": {"name": "summary"}}),
    )
    .result();
    host.wait_for("notifications/prompts/list_changed");
    assert_eq!(prompt_names(&host), ["notes__review", "notes__summary"]);
    home.remove_entry("notes");
    wait_until("its prompts leave with it", || {
        prompt_names(&host).is_empty()
    });
}

#[test]
fn a_backends_instructions_reach_the_model() {
    let home = Home::new();
    home.add(Mock::new("notes").instructions("Always date a note."));
    fill_cache(&home);

    let greeting = home.host().greeting;
    assert!(
        greeting["instructions"]
            .as_str()
            .unwrap()
            .contains("Always date a note."),
        "{greeting}"
    );
}
