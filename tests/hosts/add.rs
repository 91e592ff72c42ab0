//! `add` and `search`, with a local Registry.

use mcp_router_testkit::{MockRegistry, free_port, node_module};

use crate::*;

const NOTES: &str = "io.github.acme/notes-mcp";

fn words(text: &str) -> Vec<&str> {
    text.split(' ').collect()
}

fn saved(home: &Home, name: &str) -> Value {
    let config = home.config();
    let mut entries = config["backends"].as_array().into_iter().flatten();
    let entry = entries.find(|entry| entry["name"] == name);
    entry.cloned().unwrap_or_default()
}

fn environment_of(home: &Home, name: &str) -> Value {
    let reply = home
        .host()
        .call_until_ok(&format!("{name}__whoami"), json!({}));
    reply.structured()["env"].clone()
}

fn serve_registry(home: &Home, others: impl IntoIterator<Item = Value>) -> MockRegistry {
    let notes = json!({
        "name": NOTES, "version": "1.2.3", "description": "Keeps notes",
        "repository": {"url": "https://git.example/acme/notes"},
        "packages": [{
            "registryType": "pypi", "identifier": "notes-mcp", "version": "1.2.3",
            "packageArguments": [{"type": "positional", "value": "a b; $(touch ran)"}],
            "environmentVariables": [
                {"name": "PHRASE", "isRequired": true, "isSecret": true},
                {"name": "TEAM", "isRequired": true},
            ],
        }],
    });
    let registry = MockRegistry::start(2, others.into_iter().chain([notes]));
    home.set("registry", json!(registry.url));
    registry
}

#[test]
fn a_command_is_added_with_its_secrets_in_the_keyring() {
    let home = Home::new();
    let _keyring = home.keyring();
    let mock = entry(&home, Mock::new("notes"));
    let (program, file) = (
        mock["command"].as_str().unwrap(),
        mock["args"][0].as_str().unwrap(),
    );
    let flags = "--env A=b=c --env API_KEY=sk-typed-0123456789abcdef --secret ONE --secret TWO";
    let line = format!("add notes {flags} -- {program} {file}");
    let before = home.config();
    assert_says(
        &home.run_with_input(&words(&line), "only one\n"),
        1,
        &["one line for each of: ONE, TWO"],
    );
    assert_eq!(home.config(), before);

    let added = home.run_with_input(&words(&line), format!("{TOKEN}\nsecond one\n"));
    assert_says(&added, 0, &["Added notes", "It works, and has 2 tools"]);
    let env = environment_of(&home, "notes");
    assert_eq!(
        [&env["A"], &env["ONE"], &env["TWO"]],
        ["b=c", TOKEN, "second one"]
    );
    assert_eq!(
        saved(&home, "notes")["env"]["API_KEY"],
        "${keyring:notes.API_KEY}"
    );
    assert_says(
        &home.run(&words("add notes -- other")),
        1,
        &["already a server called"],
    );
    assert_says(
        &home.run(&["add", "b", "--secret", &format!("K={TOKEN}"), "--", "x"]),
        1,
        &["only the name"],
    );
    assert_says(
        &home.run(&["add", "b", "--env", TOKEN, "--", "x"]),
        1,
        &["NAME=VALUE"],
    );
    assert_nowhere(&home, TOKEN);
}

#[test]
fn an_address_or_a_command_is_kept_although_it_does_not_work_yet() {
    let home = Home::new();
    let url = format!("http://127.0.0.1:{}/mcp", free_port());
    assert_says(
        &home.run(&["add", "wiki", &url]),
        0,
        &["Added wiki", "does not work yet"],
    );
    assert_eq!(saved(&home, "wiki"), json!({"name": "wiki", "url": url}));
    assert_says(&home.run(&words("add bad nonsense")), 1, &["http"]);
    assert_says(
        &home.run_with_input(&words("add a --secret K -- x"), TOKEN),
        1,
        &["no keyring"],
    );
    assert_eq!(saved(&home, "a"), Value::Null);

    let project = home.write("project/server.js", "").with_file_name("");
    let mut add = home.router(&words(
        "add own --no-test -e API_KEY=sk-typed-0123456789 -- node server.js",
    ));
    assert_says(
        &home.finish(add.current_dir(project), ""),
        0,
        &["API_KEY looks like a token"],
    );
    assert_eq!(
        saved(&home, "own")["cwd"],
        json!(home.path().join("project"))
    );
}

#[test]
fn a_listed_server_is_found_shown_tested_and_saved() {
    let mut home = Home::new();
    home.install_runner("uvx", Mock::new("notes").probes(&["whoami"]));
    let _keyring = home.keyring();
    let other = |name: &str, status: &str| json!({"name": name, "status": status});
    let others = [
        other("com.a/notes", "deleted"),
        other("com.b/old-notes", "deprecated"),
    ];
    let registry = serve_registry(&home, others);
    home.run(&["check"]).success();
    assert_eq!(registry.requests(), [""; 0]);

    let shown = [
        "github.com/acme",
        "https://git.example/acme/notes",
        "uvx notes-mcp@1.2.3",
    ];
    assert_says(
        &home.run(&["search", "notes"]),
        0,
        &[&shown[..], &["(deprecated)"]].concat(),
    );
    let found = home.run(&words("search keep notes --json")).json();
    let ids: Vec<_> = found["servers"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| &it["id"])
        .collect();
    assert_eq!(ids, [NOTES, "com.b/old-notes"]);
    assert_eq!(
        home.run(&words("search notes --json --limit 1")).json()["more"],
        true
    );

    let add = |flags: &str, input: &str| {
        home.run_with_input(&words(&format!("add --registry {flags}")), input)
    };
    assert_says(&add("com.a/notes", ""), 1, &["was deleted"]);
    assert_says(
        &add("com.b/old-notes", ""),
        1,
        &["no package and no address"],
    );
    assert_says(&add(&format!("{NOTES} --via npm"), ""), 1, &["--via pypi"]);
    assert_says(&add(NOTES, ""), 1, &["needs --env TEAM="]);
    assert_says(
        &add(&format!("{NOTES} -e TEAM=red"), ""),
        1,
        &["each of: PHRASE"],
    );
    assert_says(
        &at_terminal(&home, &format!("add --registry {NOTES}"), "n\n"),
        1,
        &["nothing was added"],
    );
    assert_eq!(home.starts("notes").len(), 0);

    let added = add(&format!("{NOTES} -e TEAM=red -e EXTRA=1"), TOKEN);
    assert_says(&added, 0, &[&shown[..], &["It works"]].concat());
    let env = environment_of(&home, "notes");
    assert_eq!(
        [&env["PHRASE"], &env["TEAM"], &env["EXTRA"]],
        [TOKEN, "red", "1"]
    );
    assert_eq!(
        home.read("uvx.args"),
        "notes-mcp@1.2.3\na b; $(touch ran)\n"
    );
    assert_nowhere(&home, TOKEN);
}

#[test]
fn a_listed_server_that_cannot_run_leaves_nothing_behind() {
    let mut home = Home::new();
    home.install_runner("uvx", Mock::new("notes"));
    home.write(
        "bin/uvx",
        "#!/bin/sh\necho \"refused $PHRASE\" >&2; exit 1\n",
    );
    let _keyring = home.keyring();
    let _registry = serve_registry(&home, []);
    home.set("debug", json!(true));
    let (before, add) = (
        home.config(),
        ["add", "--registry", NOTES, "-e", "TEAM=red"],
    );

    let without_runner = home.finish(home.router(&add).env("PATH", home.path()), TOKEN);
    assert_says(
        &without_runner,
        1,
        &["needs uvx, which was not found; install uv"],
    );
    assert_says(
        &home.run_with_input(&add, TOKEN),
        1,
        &["nothing was added", "refused [secret]"],
    );
    assert_eq!(
        (home.config(), home.run(&["secret", "list"]).stdout),
        (before, String::new())
    );
    assert_nowhere(&home, TOKEN);
    home.run_with_input(&[&add[..], &["--no-test"]].concat(), TOKEN)
        .success();
    assert_eq!(
        saved(&home, "notes")["env"]["PHRASE"],
        "${keyring:notes.PHRASE}"
    );

    home.set(
        "registry",
        json!(format!("http://127.0.0.1:{}", free_port())),
    );
    assert_says(
        &home.run(&["search", "notes"]),
        1,
        &["cannot reach the Registry"],
    );
}

#[test]
fn real_npx_runs_a_listed_package_and_a_real_hosted_server_answers() {
    let mut home = Home::new();
    // npx finds the pinned version in the folder where it starts, and so fetches nothing.
    home.set_env("npm_config_offline", "true");
    home.set_env("npm_config_update_notifier", "false");
    std::os::unix::fs::symlink(node_module(""), home.path().join("node_modules")).unwrap();
    let package = "@modelcontextprotocol/server-memory";
    let manifest = home.read(node_module(&format!("{package}/package.json")));
    let version = &serde_json::from_str::<Value>(&manifest).unwrap()["version"];
    let hosted = home.everything_over("streamableHttp", free_port());
    let server = json!({
        "name": "com.example/both",
        "packages": [{"registryType": "npm", "identifier": package, "version": version}],
        "remotes": [{"type": "streamable-http", "url": hosted.url("/mcp")}],
    });
    let _registry = serve_registry(&home, [server]);
    assert_says(
        &home.run(&words("add --registry com.example/both")),
        0,
        &["--via hosted", "It works"],
    );
    assert_says(
        &home.run(&words("add far --registry com.example/both --via hosted")),
        0,
        &["It works"],
    );
    assert_eq!(
        [
            &saved(&home, "both")["command"],
            &saved(&home, "far")["type"]
        ],
        ["npx", "http"]
    );
}
