//! No odd tool, prompt or resource makes the official client refuse a list.

use mcp_router_testkit::{Client, Home, Mock, Value, files_under, json, strings, tool, wait_for};

use crate::bystander::home_with;

/// A value of each kind, and some that are nearly right somewhere.
fn odd_values() -> Value {
    json!([null, true, false, 7, 0.5, "", "text", "(", [], ["text"], [7], [null], [{}], {}, {"a": 7}, {"a": null}, {"(": {}}, {"a": {"$id": "x"}, "b": {"$id": "x"}}])
}

/// `sound` with each odd value in turn at each of the paths.
fn variants(sound: &Value, paths: &[String]) -> Vec<Value> {
    let values = odd_values();
    let odd = |path: &String, value: &Value| {
        let mut item = sound.clone();
        let place = path
            .split('/')
            .fold(&mut item, |parent, key| match key.parse::<usize>() {
                Ok(index) => &mut parent[index],
                Err(_) => &mut parent[key],
            });
        *place = value.clone();
        item
    };
    let each = |path| {
        values
            .as_array()
            .unwrap()
            .iter()
            .map(move |value| odd(path, value))
    };
    paths.iter().flat_map(each).collect()
}

fn paths(prefix: &str, words: &str) -> Vec<String> {
    words
        .split_whitespace()
        .map(|word| format!("{prefix}{word}"))
        .collect()
}

fn numbered(mut items: Vec<Value>, key: &str, prefix: &str) -> Vec<Value> {
    for (index, item) in items.iter_mut().enumerate() {
        item[key] = json!(format!("{prefix}{index}"));
    }
    items
}

/// What the official client makes of one list of this server.
fn accepted(server: Mock, method: &str, member: &str) -> Vec<Value> {
    let home = Home::new();
    home.set("smartRouting", json!(false));
    home.add(server.unlogged());
    let _engine = home.serve();
    let _host = home.host().settled();
    let sdk = home.sdk(Client::new());
    wait_for("the list is known", || {
        let listed = sdk.invoke(method, json!({})).result();
        listed[member]
            .as_array()
            .filter(|items| !items.is_empty())
            .cloned()
    })
}

const EVERY_ITEM: &str = "title description _meta icons icons/0 icons/0/src icons/0/mimeType icons/0/sizes icons/0/theme";

#[test]
fn every_tool_is_listed_whatever_its_optional_members_hold() {
    let output = json!({"type": "object", "properties": {"a": {"type": "string"}}});
    let sound =
        json!({"inputSchema": {"type": "object"}, "outputSchema": output, "icons": [{"src": "a"}]});
    let keywords = "type required enum $id id $anchor $dynamicAnchor $ref $async $schema $defs format formatMinimum pattern \
        minimum exclusiveMinimum multipleOf maxLength minItems maxProperties uniqueItems nullable const default properties \
        patternProperties additionalProperties propertyNames dependencies items contains not if anyOf oneOf allOf x-novel";
    let places = [
        paths("", EVERY_ITEM),
        paths(
            "",
            "annotations execution execution/taskSupport outputSchema outputSchema/properties/a",
        ),
        paths(
            "annotations/",
            "title readOnlyHint destructiveHint idempotentHint openWorldHint",
        ),
        paths("outputSchema/", keywords),
        paths("outputSchema/properties/b/", keywords),
    ];
    let tools = numbered(variants(&sound, &places.concat()), "name", "t");
    let listed = accepted(
        Mock::new("odd").only_tools(tools.clone()),
        "listTools",
        "tools",
    );
    assert_eq!(listed.len(), tools.len());
}

#[test]
fn a_tool_is_listed_if_its_input_schema_can_be_repaired() {
    let places = paths(
        "inputSchema/",
        "type required properties properties/a properties/a/type",
    );
    let mut tools = variants(&json!({"inputSchema": {"type": "object"}}), &places);
    tools.extend(variants(&json!({}), &["inputSchema".into()]));
    let server = Mock::new("odd").only_tools(numbered(tools, "name", "t"));
    let listed = accepted(server, "listTools", "tools");
    let has = |schema| listed.iter().any(|tool| tool["inputSchema"] == schema);
    assert!(has(
        json!({"type": "object", "properties": {"a": {"not": {}}}})
    ));
    assert!(has(json!({"type": "object", "properties": {}})));
}

#[test]
fn an_output_schema_stays_if_its_patterns_and_references_compile() {
    let chain: serde_json::Map<_, _> = (0..120)
        .map(|n| {
            (
                n.to_string(),
                json!({"properties": {"next": {"$ref": format!("#/chain/{}", (n + 1) % 120)}}}),
            )
        })
        .collect();
    let cases = [
        ("pattern", r"^(?<year>\d{4})(?!-)\p{L}[\w.-]\/$", true),
        ("pattern", r"^\d+\-\d+$", false),
        ("pattern", r"(?P<name>a)", false),
        ("pattern", r"(?i)a", false),
        ("pattern", r"(?i:a)", false),
        ("pattern", r"(?<a>x)|(?<a>y)", false),
        ("pattern", r"\Aa\z", false),
        ("pattern", r"[\w-.]", false),
        ("pattern", r"[[:alpha:]]", false),
        ("pattern", r"a{,2}", false),
        ("pattern", r"a++", false),
        ("pattern", r"{a}", false),
        ("pattern", r"\p{Alnum}", false),
        ("pattern", r"\p{Greek}", false),
        ("pattern", r"(a)\2", false),
        ("pattern", r"(?=a)*", false),
        ("pattern", r"\b+", false),
        ("pattern", r"[z-a]", false),
        ("pattern", r"\x{41}", false),
        ("$ref", "#", true),
        ("$ref", "#/$defs/List%3Ca%20b%3E", true),
        ("$ref", "#/$defs/List<a b>", true),
        ("$ref", "#/$defs/é~1~0", true),
        ("$ref", "#/chain/0", true),
        ("$ref", "#/$defs/Gone", false),
        ("$ref", "#/$defs/Loop", false),
        ("$ref", "#/$defs/100%", false),
        ("$ref", "#/elsewhere/bad", false),
        ("$ref", "#/type", false),
        ("$ref", "#name", false),
        ("$ref", "other.json#/a", false),
    ];
    let tools = cases.map(|(keyword, value, _)| {
        let mut output = json!({"type": "object", "properties": {"a": {"type": "string", keyword: value}},
            "$defs": {"List<a b>": {}, "é/~": {}, "100%": {}}, "elsewhere": {"bad": {"enum": []}}, "chain": chain});
        if value.ends_with("Loop") {
            output["$defs"]["Loop"] = json!({"$ref": value});
        }
        json!({"description": value, "inputSchema": {"type": "object"}, "outputSchema": output})
    });
    let server = Mock::new("odd").only_tools(numbered(tools.into(), "name", "t"));
    let listed = accepted(server, "listTools", "tools");
    for (_, value, stays) in cases {
        let tool = listed.iter().find(|tool| tool["description"] == value);
        assert_eq!(
            tool.unwrap().get("outputSchema").is_some(),
            stays,
            "{value}"
        );
    }
}

#[test]
fn every_prompt_resource_and_template_is_listed_whatever_its_other_members_hold() {
    let sound = json!({"name": "n", "icons": [{"src": "a"}], "arguments": [{"name": "a"}]});
    let of_prompts =
        "arguments arguments/0 arguments/0/name arguments/0/description arguments/0/required";
    let of_resources = "name mimeType size annotations annotations/audience annotations/priority annotations/lastModified";
    let odd = |own| variants(&sound, &paths("", &format!("{EVERY_ITEM} {own}")));
    let mut resources = odd(of_resources);
    let times = "2026-01-31 2026-01-31T09:30:00 2026-01-31T09:30Z 2026-02-30T09:30:00Z 2026-01-31t09:30:00z \
        2016-12-31T23:59:60Z 2026-01-31T09:30:00+0100 2026-01-31T09:30:00+25:00 2026-01-31T09:30:00.Z 2026-01-31T09:30:00.120-01:00";
    resources.extend(
        times
            .split_whitespace()
            .map(|time| json!({"name": "n", "annotations": {"lastModified": time}})),
    );
    let mut server = Mock::new("odd");
    server.prompts = numbered(odd(of_prompts), "name", "p");
    server.templates = numbered(resources.clone(), "uriTemplate", "note://{a}/");
    server.resources = numbered(resources, "uri", "note://");

    assert_eq!(
        accepted(server.clone(), "listPrompts", "prompts").len(),
        server.prompts.len()
    );
    let templates = accepted(server.clone(), "listResourceTemplates", "resourceTemplates");
    assert_eq!(templates.len(), server.templates.len());
    let resources = accepted(server.clone(), "listResources", "resources");
    assert_eq!(resources.len(), server.resources.len());
    let times = resources
        .iter()
        .filter_map(|resource| resource["annotations"].get("lastModified"));
    assert_eq!(times.collect::<Vec<_>>(), ["2026-01-31T09:30:00.120-01:00"]);
}

fn with_array_output() -> Mock {
    let mut shelves = tool("shelves", "Lists the shelves.");
    shelves["outputSchema"] = json!({"type": "array"});
    Mock::new("faulty").tools([shelves])
}

#[test]
fn a_repaired_tool_can_be_called_and_status_says_what_was_done() {
    let mut faulty = with_array_output();
    faulty.prompts.push(json!({"name": "review", "title": 7}));
    let home = home_with(faulty);
    let _engine = home.serve();
    home.host().settled().list("prompts/list", "prompts");
    let sdk = home.sdk(Client::new());

    assert!(sdk.tool_names().contains(&"faulty__shelves".into()));
    assert_eq!(
        sdk.call("faulty__shelves", json!({})).text(),
        "called faulty/shelves"
    );
    let status = home.run(&["status"]).stdout;
    for said in [
        r#"tool "shelves", "outputSchema" is dropped"#,
        r#"prompt "review", "title" is dropped"#,
    ] {
        assert!(status.contains(said), "{status}");
    }
}

#[test]
fn a_list_that_was_cached_without_repairs_is_not_used() {
    let home = home_with(with_array_output());
    let mut host = home.host().settled();
    host.close();
    host.process.wait();

    let mut cached = files_under(home.path());
    cached.retain(|file| {
        file.parent().unwrap().ends_with("lists") && home.read(file).contains("shelves")
    });
    let mut stored = home.read_json(&cached[0]);
    // The first release's stamp was its version and the entry's fingerprint.
    let fingerprint = stored["stamp"]
        .as_str()
        .unwrap()
        .rsplit(' ')
        .next()
        .unwrap();
    stored["stamp"] = json!(format!("{} {fingerprint}", env!("CARGO_PKG_VERSION")));
    let sound = r#""description":"Lists the shelves.","inputSchema""#;
    let unrepaired = stored.to_string().replace(
        sound,
        &format!(r#""outputSchema":{{"type":"array"}},{sound}"#),
    );
    assert!(unrepaired.contains(r#"{"type":"array"}"#));
    home.write(&cached[0], unrepaired);

    let listed = home
        .sdk(Client::new())
        .invoke("listTools", json!({}))
        .result();
    assert!(strings(&listed["tools"], "name").contains(&"healthy__echo".into()));
}
