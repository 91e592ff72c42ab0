//! A running `mcp-router serve --http`, and raw requests to it.

use std::io::{BufRead, BufReader};

use mcp_router_testkit::{CLASSIC, Home, MODERN, Mock, Process, Value, json, wait_for};
use reqwest::Method;
use reqwest::blocking::{RequestBuilder, Response};

use crate::http::client;

pub struct Served {
    pub engine: Process,
    pub url: String,
    pub client: reqwest::blocking::Client,
}

pub fn serve(home: &Home, flags: &[&str]) -> Served {
    let engine = home.start_engine(home.router(&["serve", "--http", "0"]).args(flags));
    let url = wait_for("the URL is printed", || {
        let said = engine.stderr();
        let mut words = said.split_whitespace();
        words
            .find(|word| word.starts_with("http://127.0.0.1:") && word.ends_with("/mcp"))
            .map(str::to_owned)
    });
    Served {
        engine,
        url,
        client: client(),
    }
}

pub fn serve_mock() -> (Home, Served) {
    let home = Home::new();
    home.add(Mock::new("a").probes(&["sleep", "hold", "add"]));
    let served = serve(&home, &["--no-token"]);
    (home, served)
}

pub fn request(id: u64, method: &str, params: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params})
}

pub fn call(id: u64, tool: &str, arguments: Value) -> Value {
    request(
        id,
        "tools/call",
        json!({"name": tool, "arguments": arguments}),
    )
}

pub fn hello() -> Value {
    let info = json!({"name": "by-url", "version": "1"});
    request(
        0,
        "initialize",
        json!({"protocolVersion": CLASSIC, "capabilities": {}, "clientInfo": info}),
    )
}

pub fn modern(mut message: Value) -> Value {
    let meta = &mut message["params"]["_meta"];
    meta["io.modelcontextprotocol/protocolVersion"] = json!(MODERN);
    meta["io.modelcontextprotocol/clientCapabilities"] = json!({});
    message
}

/// The values of one field of an event stream, as they arrive.
pub fn field(response: Response, name: &'static str) -> impl Iterator<Item = String> {
    let lines = BufReader::new(response).lines().map(Result::unwrap);
    lines.filter_map(move |line| Some(line.strip_prefix(name)?.strip_prefix(": ")?.to_owned()))
}

pub fn messages(response: Response) -> impl Iterator<Item = Value> {
    field(response, "data").filter_map(|data| serde_json::from_str(&data).ok())
}

impl Served {
    pub fn post(&self, message: &Value) -> RequestBuilder {
        let post = self.client.post(&self.url).json(message);
        post.header("accept", "application/json, text/event-stream")
    }

    pub fn open_session(&self) -> String {
        let greeting = self.post(&hello()).send().unwrap();
        let session = greeting.headers()["mcp-session-id"]
            .to_str()
            .unwrap()
            .to_owned();
        let initialized = json!({"jsonrpc": "2.0", "method": "notifications/initialized"});
        assert_eq!(self.send_in(&session, &initialized).status(), 202);
        session
    }

    pub fn in_session(&self, method: Method, session: &str) -> RequestBuilder {
        self.client
            .request(method, &self.url)
            .header("mcp-session-id", session)
    }

    pub fn send_in(&self, session: &str, message: &Value) -> Response {
        let post = self.post(message).header("mcp-session-id", session);
        post.header("mcp-protocol-version", CLASSIC).send().unwrap()
    }

    pub fn stateless(&self, message: Value) -> RequestBuilder {
        let post = self
            .post(&modern(message.clone()))
            .header("mcp-protocol-version", MODERN);
        let post = post.header("mcp-method", message["method"].as_str().unwrap());
        match message["params"]["name"].as_str() {
            Some(name) => post.header("mcp-name", name),
            None => post,
        }
    }
}
