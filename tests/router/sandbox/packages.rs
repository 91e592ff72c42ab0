//! Servers that `npx` and `uvx` fetch. The real ones come from the package indexes.

use std::fs::{self, Permissions};
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;

use mcp_router_testkit::{Client, Home, json};

use super::{in_each_way, run, shell};

/// Where scripts/test installs it.
const UV_FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/target/uv/bin");
/// Copies of the developer's Node.js and uv, where nvm and uv's installer put them.
const INSTALL_RUNTIMES: &str = r#"set -e
node=.nvm/versions/node/v1
mkdir -p $node/bin $node/lib/node_modules .local/bin
cp "$(node -p process.execPath)" $node/bin/node
cp -RL "$(dirname "$(realpath "$(command -v npx)")")/.." $node/lib/node_modules/npm
ln -s ../lib/node_modules/npm/bin/npx-cli.js $node/bin/npx
cp "$0/uv" "$0/uvx" .local/bin
git init -q shop
"#;

/// How this computer reaches the indexes.
fn pass_on_network_settings(home: &mut Home) {
    for (name, value) in std::env::vars() {
        let marks = ["_PROXY", "_CERT", "_INDEX", "NPM_CONFIG_REGISTRY"];
        if marks.iter().any(|mark| name.to_uppercase().contains(mark)) {
            home.set_env(&name, value);
        }
    }
}

#[test]
fn the_real_servers_run_with_only_their_data_listed() {
    let mut home = Home::new();
    pass_on_network_settings(&mut home);
    home.finish(
        home.command("sh").args(["-c", INSTALL_RUNTIMES, UV_FOLDER]),
        "",
    )
    .success();
    let root = home.path().to_owned();
    let path = format!(
        "{0}/.nvm/versions/node/v1/bin:{0}/.local/bin:/usr/local/bin:/usr/bin:/bin",
        root.display()
    );
    home.set_env("PATH", path);
    home.write(".npmrc", "//registry.example.com/:_authToken=made-up\n");
    home.write(".gitconfig", "[user]\nname = Made Up\n");
    home.write("package.json", "{}");
    let (shop, plans) = (root.join("shop"), home.make_folder("shop/plans"));
    let offline = json!({"write": ["${workspaceFolder}"], "network": false});
    let npx = |name| format!("npx -y @modelcontextprotocol/server-{name}@2026.8.31");
    home.set("backends", json!([
        {"name": "files", "command": npx("filesystem"), "args": [shop], "sandbox": {"read": [shop], "write": [plans], "network": false}},
        {"name": "memory", "command": npx("memory"), "sandbox": {}},
        {"name": "git", "command": "uvx mcp-server-git", "inWorkspace": true, "sandbox": offline},
    ]));

    for (round, landlock) in ["99", "0"].into_iter().enumerate() {
        home.set_env("MCP_ROUTER_MAX_LANDLOCK", landlock);
        home.set_env("WORKSPACE_FOLDER_PATHS", shop.to_str().unwrap());
        let host = home.host_as(Client::new());
        let file = format!("plans/{round}.txt");
        host.call_until_ok(
            "files__write_file",
            json!({"path": shop.join(&file), "content": "ship it"}),
        );
        let failure = host
            .call(
                "files__write_file",
                json!({"path": shop.join("new"), "content": ""}),
            )
            .failure();
        assert!(failure.contains(super::HINT), "{failure}");

        host.call_until_ok("git__git_add", json!({"repo_path": shop, "files": [file]}));
        host.call(
            "git__git_commit",
            json!({"repo_path": shop, "message": file}),
        )
        .result();
        assert!(
            host.call("git__git_log", json!({"repo_path": shop}))
                .text()
                .contains(&file)
        );

        let entities = json!([{"name": file, "entityType": "plan", "observations": []}]);
        host.call_until_ok("memory__create_entities", json!({"entities": entities}));
        let graph = host.call("memory__read_graph", json!({})).structured();
        assert_eq!(
            graph["entities"].as_array().unwrap().len(),
            round + 1,
            "its cache lasts"
        );
        host.close();
    }
}

/// Notes in the cache what an install could reach, and otherwise runs the server that follows the package.
const RUNNER: &str = r#"#!/bin/bash
[ "${*: -1}" = --call=true ] || exec "${@:2}"
mkdir -p "$npm_config_cache"
{
    echo "fetched $2 from $npm_config_registry with token '$TOKEN'"
    cat ~/shop/data.txt ~/.npmrc
    echo > "/dev/tcp/127.0.0.1/${2#port-}" && echo online
} >> "$npm_config_cache/fetches" 2>/dev/null
"#;

#[test]
fn a_package_is_fetched_once_with_the_network_but_without_the_servers_data() {
    in_each_way(|home| {
        let index = TcpListener::bind("127.0.0.1:0").unwrap();
        let package = format!("port-{}", index.local_addr().unwrap().port());
        let runner = home.write("tools/npx", RUNNER);
        fs::set_permissions(&runner, Permissions::from_mode(0o755)).unwrap();
        home.write("shop/data.txt", "data");
        home.write(".npmrc", "registry=http://me:made-up@index.invalid/\n");
        let mock = mcp_router_testkit::binary("mock-server");
        let mut entry = home.entry(shell(
            "boxed",
            json!({"read": ["~/shop", mock], "network": false}),
        ));
        entry["args"] = json!([package, mock, entry["args"][0]]);
        entry["command"] = json!(runner);
        entry["env"] = json!({"TOKEN": "made-up"});
        home.add_entry(entry);

        for _ in 0..2 {
            let host = home.host();
            assert_eq!(
                run(
                    &host,
                    "boxed",
                    "cat $npm_config_cache/fetches ~/shop/data.txt"
                )
                .text(),
                format!("fetched {package} from http://index.invalid/ with token ''\nonline\ndata")
            );
            host.close();
        }
    });
}
