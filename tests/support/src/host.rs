//! An MCP host that launches a server over stdio and speaks raw JSON to it, in any revision.

use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use serde_json::{Map, Value, json};

use crate::peer::Peer;
use crate::{Client, Home, MODERN, Pending, Process, Reply, strings, wait_for, wait_until};

/// One editor window. It can be shared between threads.
pub struct Host {
    /// What the host launched: a shim or a private engine.
    pub process: Process,
    /// The result of `initialize`, or of `server/discover`.
    pub greeting: Value,
    client: Client,
    peer: Arc<Peer>,
}

impl Home {
    /// Launches `mcp-router` as a plain host would.
    #[track_caller]
    pub fn host(&self) -> Host {
        self.host_as(Client::new())
    }

    #[track_caller]
    pub fn host_as(&self, client: Client) -> Host {
        self.launch(&mut self.router(&[]), client)
    }

    /// A host that has this folder open.
    #[track_caller]
    pub fn host_in(&self, folder: &Path) -> Host {
        self.host_as(Client::new().workspace(folder))
    }

    /// Launches any stdio server and greets it.
    #[track_caller]
    pub fn launch(&self, command: &mut Command, client: Client) -> Host {
        let (process, input, output) = self.spawn_piped(command);
        let peer = Peer::start(input, output, client.answers.clone());
        let mut host = Host {
            process,
            greeting: Value::Null,
            client,
            peer,
        };
        host.greeting = host.greet();
        host
    }
}

impl Host {
    #[track_caller]
    fn greet(&self) -> Value {
        let Client {
            revision,
            capabilities,
            ..
        } = &self.client;
        if revision == MODERN {
            return self.request("server/discover", json!({})).result();
        }
        let hello = json!({"protocolVersion": revision, "capabilities": capabilities, "clientInfo": self.client.info()});
        let greeting = self.request("initialize", hello).result();
        self.notify("notifications/initialized", json!({}));
        greeting
    }

    /// Sends a request without waiting, with the `_meta` that the revision asks for.
    pub fn send(&self, method: &str, mut params: Value) -> Pending {
        if self.client.revision == MODERN {
            let meta = &mut params["_meta"];
            meta["io.modelcontextprotocol/protocolVersion"] = json!(MODERN);
            meta["io.modelcontextprotocol/clientInfo"] = self.client.info();
            meta["io.modelcontextprotocol/clientCapabilities"] = self.client.capabilities.clone();
        }
        self.peer.send(method, params)
    }

    /// Sends a request and waits. An `input_required` result is met from the client's answers,
    /// and its requests show in [`received`](Self::received) as they would in older revisions.
    #[track_caller]
    pub fn request(&self, method: &str, params: Value) -> Reply {
        let mut attempt = params.clone();
        for _ in 0..10 {
            let reply = self.send(method, attempt).wait();
            let result = &reply.0["result"];
            if self.client.revision != MODERN || result["resultType"] != "input_required" {
                return reply;
            }
            let mut responses = Map::new();
            for (key, request) in result["inputRequests"].as_object().into_iter().flatten() {
                let Some(answer) = self.peer.record(request) else {
                    panic!("the host was asked for what it never offered: {request}");
                };
                responses.insert(key.clone(), answer);
            }
            attempt = params.clone();
            attempt["inputResponses"] = responses.into();
            if let Some(state) = result.get("requestState") {
                attempt["requestState"] = state.clone();
            }
        }
        panic!("{method} keeps asking for input");
    }

    pub fn notify(&self, method: &str, params: Value) {
        self.peer.write(json!({"method": method, "params": params}));
    }

    /// Answers a request that the client [`holds`](Client::holds).
    pub fn respond(&self, request: &Value, result: Value) {
        self.peer
            .write(json!({"id": request["id"], "result": result}));
    }

    /// Changes how `method` is answered from now on.
    pub fn set_answer(&self, method: &str, result: Value) {
        self.peer
            .answers
            .lock()
            .unwrap()
            .insert(method.to_owned(), result);
    }

    /// Writes bytes as they are, with no newline added.
    pub fn write_raw(&self, bytes: impl AsRef<[u8]>) {
        self.peer.write_bytes(bytes.as_ref());
    }

    /// Closes the server's standard input, as a host does when it quits.
    pub fn close(&self) {
        self.peer.close_input();
    }

    /// Ends it the polite way, which lets a private engine save its state. Gives its standard error.
    #[track_caller]
    pub fn quit(mut self) -> String {
        self.close();
        assert!(self.process.wait().success());
        self.process.stderr()
    }

    /// The notifications or requests of this method so far, as whole messages.
    pub fn received(&self, method: &str) -> Vec<Value> {
        self.peer.received(method)
    }

    /// The first notification or request of this method, once it has come.
    #[track_caller]
    pub fn wait_for(&self, method: &str) -> Value {
        wait_for(&format!("the host gets {method}"), || {
            self.received(method).into_iter().next()
        })
    }

    /// Output that was not JSON-RPC, and answers to nothing, such as a second answer.
    pub fn strays(&self) -> Vec<String> {
        self.peer.strays.lock().unwrap().clone()
    }

    /// Every page of a list, such as `list("prompts/list", "prompts")`, as one array.
    #[track_caller]
    pub fn list(&self, method: &str, key: &str) -> Value {
        let (mut items, mut params) = (Vec::new(), json!({}));
        for _ in 0..1000 {
            let mut page = self.request(method, params).result();
            items.append(page[key].as_array_mut().unwrap());
            match page["nextCursor"].take() {
                Value::Null => return items.into(),
                cursor => params = json!({"cursor": cursor}),
            }
        }
        panic!("{method} never ends");
    }

    /// The listed tools' definitions, as an array.
    #[track_caller]
    pub fn tools(&self) -> Value {
        self.list("tools/list", "tools")
    }

    #[track_caller]
    pub fn tool_names(&self) -> Vec<String> {
        strings(&self.tools(), "name")
    }

    #[track_caller]
    pub fn lists(&self, tool: &str) -> bool {
        self.tool_names().iter().any(|name| name == tool)
    }

    #[track_caller]
    pub fn call(&self, tool: &str, arguments: Value) -> Reply {
        self.request("tools/call", json!({"name": tool, "arguments": arguments}))
    }

    pub fn start_call(&self, tool: &str, arguments: Value) -> Pending {
        self.send("tools/call", json!({"name": tool, "arguments": arguments}))
    }

    /// Repeats a call until it succeeds: for a backend that is being added or restarted.
    #[track_caller]
    pub fn call_until_ok(&self, tool: &str, arguments: Value) -> Reply {
        wait_for(&format!("{tool} answers"), || {
            Some(self.call(tool, arguments.clone())).filter(Reply::is_ok)
        })
    }

    /// The `structuredContent` of `find_tools`.
    #[track_caller]
    pub fn find(&self, query: &str) -> Value {
        self.call("find_tools", json!({"query": query}))
            .structured()
    }

    /// The names that `find_tools` gives, best first.
    #[track_caller]
    pub fn found(&self, query: &str) -> Vec<String> {
        strings(&self.find(query)["tools"], "name")
    }

    /// Waits until no backend is still loading. This makes queries, which shape the listed set.
    #[track_caller]
    pub fn settled(self) -> Self {
        wait_until("nothing is pending", || {
            self.find("anything")["pending"] == json!([])
        });
        self
    }
}
