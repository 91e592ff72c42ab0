//! Hosts' files, their hooks, and the ways in which they spell a folder.

use std::path::Path;

use mcp_router_testkit::{Client, Home, Mock, Value, binary, json, wait_for};

use crate::{home_with_notes, whoami};

const TOKEN: &str = "planted-71c0de-token";

fn read_json(home: &Home, file: &str) -> Value {
    serde_json::from_str(&home.read(file)).unwrap()
}

fn words(list: &Value) -> impl Iterator<Item = &str> {
    (list.as_array().unwrap().iter()).map(|word| word.as_str().unwrap())
}

#[test]
fn a_server_is_imported_called_and_put_back() {
    for (id, file) in [
        ("cursor", r".cursor\mcp.json"),
        (
            "claude-desktop",
            r"AppData\Roaming\Claude\claude_desktop_config.json",
        ),
        ("windsurf", r"AppData\Roaming\devin\mcp_config.json"),
    ] {
        let home = Home::new();
        let mock = Mock::new("hub").probes(&["whoami"]);
        let mut hub = home.entry(mock.with("env", json!({"ROUTER_TEST_TOKEN": TOKEN})));
        hub.as_object_mut().unwrap().shift_remove("name");
        let before = json!({"mcpServers": {"hub": hub}});
        home.write(file, format!("{before:#}\n").replace('\n', "\r\n"));

        home.run(&["connect", id, "--import"]).success();
        assert_eq!(home.files_containing(TOKEN), [Path::new(""); 0], "{id}");
        let servers = read_json(&home, file)["mcpServers"].take();
        assert_eq!(servers.as_object().unwrap().len(), 1, "{servers}");
        let program = servers["router"]["command"].as_str().unwrap();
        assert_eq!(Path::new(program), binary("mcp-router"));
        {
            // With an engine there, the entry launches no app.
            let _engine = home.serve();
            let mut command = home.command(program);
            let host = home.launch(
                command.args(words(&servers["router"]["args"])),
                Client::new(),
            );
            assert_eq!(whoami(&host, "hub")["env"]["ROUTER_TEST_TOKEN"], TOKEN);
        }

        home.run(&["disconnect", id, "--put-back"]).success();
        assert_eq!(read_json(&home, file), before);
        assert!(!home.read(file).replace("\r\n", "").contains('\n'));
        for line in home.run(&["secret", "list"]).stdout.lines() {
            let name = line.split('\t').next().unwrap();
            home.run(&["secret", "rm", name]).success();
        }
    }
}

#[test]
fn the_installed_hook_names_a_tool() {
    let home = home_with_notes();
    home.set("routingThreshold", json!(0));
    home.write(".claude.json", "{}");
    home.run(&["connect", "claude-code", "--hook"]).success();
    home.set("listing", json!({}));
    let settings = read_json(&home, r".claude\settings.json");
    let hook = &settings["hooks"]["UserPromptSubmit"][0]["hooks"][0];
    let _engine = home.serve();
    let _host = home.host_as(Client::new().name("claude-code")).settled();

    // A new prompt each time, because on a slow machine the hook rightly gives up.
    let mut prompt = "run the whoami probe of notes".to_owned();
    wait_for("the hook gives a note", || {
        prompt.push('!');
        let input = json!({"prompt": prompt, "cwd": home.path()}).to_string();
        let mut command = home.command(hook["command"].as_str().unwrap());
        let output = home.finish(command.args(words(&hook["args"])), input);
        output.success().stdout.find("notes__whoami")
    });
}

#[test]
fn doctor_reads_back_the_hook_of_each_host() {
    for (id, folder) in [
        ("claude-code", ".claude"),
        ("codex", ".codex"),
        ("cursor", ".cursor"),
        ("gemini-cli", ".gemini"),
    ] {
        let home = Home::new();
        home.make_folder(folder);
        home.write(".claude.json", "{}");
        home.run(&["connect", id, "--hook"]).success();
        let _engine = home.serve();
        let report = home.run(&["doctor"]).stdout;
        let hook = report.lines().find(|line| line.contains("prompt hook"));
        assert!(
            hook.is_some_and(|it| it.ends_with("installed")),
            "{id}: {report}"
        );
    }
}

#[test]
fn a_project_is_the_same_folder_however_a_host_spells_it() {
    let home = Home::new();
    let shop = home.make_folder("My Shop");
    let db = home.entry(Mock::new("db").probes(&["whoami"]));
    home.write(
        shop.join(".mcp-router.json"),
        json!({"backends": [db]}).to_string(),
    );
    let scoped = Mock::new("scoped").probes(&["whoami"]);
    home.add(scoped.with("workspaces", json!([r"~\My Shop"])));
    let allowed = home.run(&["allow", "My Shop", "--yes"]).success().stdout;
    assert!(!allowed.contains(r"\\?\"), "{allowed}");

    // As VS Code does, with a small drive letter and its colon escaped.
    let path = shop
        .to_str()
        .unwrap()
        .replace('\\', "/")
        .replace(' ', "%20");
    let uri = format!("file:///{}%3A{}", path[..1].to_lowercase(), &path[2..]);
    let by_root = Client::new().answers("roots/list", json!({"roots": [{"uri": uri}]}));
    let mut by_variable = home.router(&[]);
    by_variable.env(
        "WORKSPACE_FOLDER_PATHS",
        shop.to_str().unwrap().to_lowercase(),
    );
    for host in [
        home.host_as(by_root),
        home.launch(&mut by_variable, Client::new()),
    ] {
        assert_eq!(whoami(&host, "scoped")["server"], "scoped");
        let folder = whoami(&host, "db")["cwd"].take();
        assert_eq!(
            Path::new(folder.as_str().unwrap()).canonicalize().unwrap(),
            shop.canonicalize().unwrap()
        );
    }
}
