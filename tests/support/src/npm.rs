//! The official TypeScript client and the real servers that tests/package.json pins.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};

use crate::peer::Peer;
use crate::{Client, Home, Process, Reply, binary, strings, wait_for};

/// A file of a package in tests/node_modules.
#[track_caller]
pub fn node_module(relative: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_MANIFEST_DIR"))
        .with_file_name("node_modules")
        .join(relative);
    assert!(
        path.exists(),
        "{} is missing: run `npm ci` in tests/",
        path.display()
    );
    path
}

/// The stdio entry (`name`, `command`, `args`) of `everything`, `filesystem` or `memory`.
#[track_caller]
pub fn npm_server(name: &str, args: &[&str]) -> Value {
    let script = server_script(name);
    json!({"name": name, "command": "node", "args": ([&[script.to_str().unwrap()], args].concat())})
}

#[track_caller]
fn server_script(name: &str) -> PathBuf {
    node_module(&format!(
        "@modelcontextprotocol/server-{name}/dist/index.js"
    ))
}

fn own_script(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("node")
        .join(name)
}

/// A Node server that listens on loopback.
pub struct HttpServer {
    pub process: Process,
    pub port: u16,
}

impl HttpServer {
    pub fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.port)
    }
}

impl Home {
    /// `server-everything` over `streamableHttp` (at `/mcp`) or `sse` (at `/sse`). Port 0 is any.
    #[track_caller]
    pub fn everything_over(&self, transport: &str, port: u16) -> HttpServer {
        let mut command = self.node_on_loopback(&server_script("everything"));
        let process = self.spawn(command.arg(transport).env("PORT", port.to_string()));
        let port = wait_for("the server listens", || {
            assert!(
                process.is_running(),
                "the server ended: {}",
                process.stderr()
            );
            process
                .stderr()
                .lines()
                .find_map(|line| line.strip_prefix("loopback port ")?.parse().ok())
        });
        HttpServer { process, port }
    }

    /// A command for a Node script whose every server is forced onto 127.0.0.1. Each writes
    /// `loopback port N` to standard error when it listens.
    pub fn node_on_loopback(&self, script: &Path) -> std::process::Command {
        let mut command = self.command("node");
        command
            .arg("--import")
            .arg(own_script("loopback.js"))
            .arg(script);
        command
    }

    /// Connects the official client to `mcp-router`.
    #[track_caller]
    pub fn sdk(&self, client: Client) -> Sdk {
        self.sdk_to(json!({"command": binary("mcp-router")}), client)
    }

    /// Connects the official client to `{command, args, env}` or `{url, headers}`.
    #[track_caller]
    pub fn sdk_to(&self, mut server: Value, client: Client) -> Sdk {
        node_module("@modelcontextprotocol/sdk");
        for (name, value) in self.fences() {
            server["env"][name] = value.into();
        }
        let (process, input, output) =
            self.spawn_piped(self.command("node").arg(own_script("sdk-client.js")));
        let peer = Peer::start(input, output, client.answers.clone());
        let setup =
            json!({"server": server, "info": client.info(), "capabilities": client.capabilities});
        peer.send("connect", setup).wait().result();
        Sdk { peer, process }
    }
}

/// The official TypeScript client, in a Node process. It checks what it gets against the schemas.
pub struct Sdk {
    peer: Arc<Peer>,
    pub process: Process,
}

impl Sdk {
    /// Calls a method of the SDK's `Client`, such as `readResource` or `getInstructions`.
    /// `callTool` always asks for progress.
    #[track_caller]
    pub fn invoke(&self, method: &str, argument: Value) -> Reply {
        self.peer.send(method, argument).wait()
    }

    #[track_caller]
    pub fn call(&self, tool: &str, arguments: Value) -> Reply {
        self.invoke("callTool", json!({"name": tool, "arguments": arguments}))
    }

    #[track_caller]
    pub fn tool_names(&self) -> Vec<String> {
        strings(
            &self.invoke("listTools", json!({})).result()["tools"],
            "name",
        )
    }

    /// The notifications or requests of this method so far, as whole messages.
    pub fn received(&self, method: &str) -> Vec<Value> {
        self.peer.received(method)
    }
}
