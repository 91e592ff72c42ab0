//! Resources, their templates, and the links that lead to them.

use mcp_router_testkit::{Client, Home, Host, MODERN, Mock, Value, json, strings, tool};

use crate::catalogue::fill_cache;

/// Two servers, `one` and `two`, that offer the same things.
pub fn twins(describe: impl Fn(Mock) -> Mock) -> Home {
    let home = Home::new();
    for name in ["one", "two"] {
        home.add(describe(
            Mock::new(name).probes(&["reply", "notify", "add", "crash"]),
        ));
    }
    fill_cache(&home);
    home
}

/// The URI or template under which the host sees what `server` lists.
fn shown(list: &Value, key: &str, server: &str) -> String {
    let item = list
        .as_array()
        .unwrap()
        .iter()
        .find(|item| item["description"] == server)
        .unwrap();
    item[key].as_str().unwrap().to_owned()
}

pub fn uri_of(host: &Host, server: &str) -> String {
    shown(&host.list("resources/list", "resources"), "uri", server)
}

#[track_caller]
fn read(host: &Host, uri: &str) -> Value {
    let mut content =
        host.request("resources/read", json!({"uri": uri})).result()["contents"][0].take();
    assert_eq!(content["uri"], uri);
    content["text"].take()
}

#[test]
fn equal_uris_stay_apart() {
    let home = twins(|mock| mock.resource("file:///My%20Notes/a.txt?v=1#top"));
    let host = home.host();

    for server in ["one", "two"] {
        assert_eq!(
            read(&host, &uri_of(&host, server)),
            format!("{server} has file:///My%20Notes/a.txt?v=1#top")
        );
    }
}

#[test]
fn equal_templates_stay_apart_when_expanded_and_completed() {
    let home = twins(|mock| mock.template("note://by-id/{id}"));
    let host = home.host();
    let templates = host.list("resources/templates/list", "resourceTemplates");

    for server in ["one", "two"] {
        let template = shown(&templates, "uriTemplate", server);
        assert_eq!(
            read(&host, &template.replace("{id}", "7")),
            format!("{server} has note://by-id/7")
        );

        let partial = json!({"ref": {"type": "ref/resource", "uri": template}, "argument": {"name": "id", "value": "4"}});
        let completed = host.request("completion/complete", partial).result();
        assert_eq!(
            completed["completion"]["values"],
            json!([server, "note://by-id/{id}", "4"])
        );
    }
}

#[test]
fn a_link_in_a_result_leads_back_to_its_backend_listed_or_not() {
    let home = twins(|mock| mock.resource("note://1"));
    let host = home.host();

    for (server, uri) in [
        ("one", "note://1"),
        ("two", "note://1"),
        ("one", "tmp://9"),
        ("two", "tmp://9"),
    ] {
        let content = json!([
            {"type": "resource_link", "uri": uri, "name": "link"},
            {"type": "resource", "resource": {"uri": uri, "text": "embedded"}},
        ]);
        let result = host
            .call(
                &format!("{server}__reply"),
                json!({"result": {"content": content}}),
            )
            .result();
        for shown in [
            &result["content"][0]["uri"],
            &result["content"][1]["resource"]["uri"],
        ] {
            assert_eq!(
                read(&host, shown.as_str().unwrap()),
                format!("{server} has {uri}")
            );
        }
    }
}

#[test]
fn an_apps_view_keeps_its_scheme_and_comes_from_its_own_backend() {
    let mut chart = tool("chart", "Draws.");
    chart["_meta"] = json!({"ui": {"resourceUri": "ui://app/view.html"}});
    let home = twins(|mock| mock.tools([chart.clone()]).resource("note://1"));
    let host = home.host();
    let tools = host.tools();

    for server in ["one", "two"] {
        let listed = tools
            .as_array()
            .unwrap()
            .iter()
            .find(|tool| tool["name"] == format!("{server}__chart"));
        let uri = listed.unwrap()["_meta"]["ui"]["resourceUri"]
            .as_str()
            .unwrap();
        assert!(uri.starts_with("ui://"), "{uri}");
        assert_eq!(read(&host, uri), format!("{server} has ui://app/view.html"));
    }
}

#[test]
fn a_new_resource_is_announced() {
    let home = twins(|mock| mock.resource("note://1"));
    let host = home.host();
    let names = || strings(&host.list("resources/list", "resources"), "name");
    assert_eq!(names().len(), 2);

    host.call(
        "one__add",
        json!({"list": "resources", "item": {"uri": "note://2", "name": "second"}}),
    )
    .result();
    host.wait_for("notifications/resources/list_changed");
    assert!(names().contains(&"second".to_owned()));
}

#[test]
fn a_uri_that_no_backend_owns_is_not_found() {
    let home = twins(|mock| mock.resource("note://1"));
    for (client, code) in [
        (Client::new(), -32002),
        (Client::new().revision(MODERN), -32602),
    ] {
        let reply = home
            .host_as(client)
            .request("resources/read", json!({"uri": "other://1"}));
        assert_eq!(reply.0["error"]["code"], code, "{reply}");
    }
}
