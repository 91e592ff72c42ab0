//! A set of requests, and the real router in front of mocks that offer the recorded tools.

use std::fs;
use std::path::Path;

use mcp_router_testkit::{Home, Host, Mock, Process, Value, files_under, json, wait_until};
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Request {
    /// `single`, `task`, `native` (in the tools' own language) or `foreign`.
    pub kind: String,
    pub query: String,
    /// Every list is needed, and any one of its tools will do.
    pub expected: Vec<Vec<String>>,
    /// A task's steps, as a model would search for them.
    #[serde(default)]
    pub queries: Vec<String>,
    #[serde(default)]
    pub reworded: String,
}

impl Request {
    pub fn is_met_by(&self, hits: &[Value]) -> bool {
        (self.expected.iter()).all(|need| hits.iter().any(|hit| is_one_of(hit, need)))
    }
}

fn is_one_of(hit: &Value, tools: &[String]) -> bool {
    let [server, tool] = ["server", "tool"].map(|key| hit[key].as_str().unwrap());
    tools.contains(&format!("{server}/{tool}"))
}

pub struct Set {
    pub requests: Vec<Request>,
    pub servers: usize,
    pub tools: usize,
    pub host: Host,
    pub engine: Process,
    pub home: Home,
}

impl Set {
    pub fn start(name: &str, folder: &Path, with_encoder: bool) -> Self {
        let mut home = Home::new();
        home.set_env("HF_HUB_CACHE", folder.join("models").to_str().unwrap());
        if with_encoder {
            home.set("semanticThreshold", json!(0.8));
        }
        let (mut servers, mut tools) = (0, 0);
        let mut files = files_under(&folder.join("catalogue").join(name));
        files.sort();
        for file in files {
            let mut recorded: Value = serde_json::from_slice(&fs::read(file).unwrap()).unwrap();
            // A lesson's call has no arguments.
            for tool in recorded["tools"].as_array_mut().unwrap() {
                tool["inputSchema"]["required"] = json!([]);
            }
            let offered = recorded["tools"].as_array().unwrap();
            let mut mock = Mock::new(recorded["server"].as_str().unwrap());
            mock.instructions = recorded["instructions"].as_str().map(String::from);
            home.add(mock.only_tools(offered.clone()).unlogged());
            (servers, tools) = (servers + 1, tools + offered.len());
        }
        let engine = home.serve();
        let host = home.host().settled();
        wait_until("the encoder is ready", || {
            let status = home.run(&["status", "--json"]).json();
            !with_encoder || status["encoder"]["state"] == "ready"
        });
        let file = format!("{}/../accuracy/{name}.jsonl", env!("CARGO_MANIFEST_DIR"));
        let lines = fs::read_to_string(file).unwrap();
        let requests = lines.lines().map(|it| serde_json::from_str(it).unwrap());
        Self {
            requests: requests.collect(),
            servers,
            tools,
            host,
            engine,
            home,
        }
    }

    pub fn of_kind(&self, kinds: &[&str]) -> Vec<&Request> {
        let all = self.requests.iter();
        all.filter(|it| kinds.contains(&&*it.kind)).collect()
    }

    pub fn find(&self, arguments: Value) -> Vec<Value> {
        let found = self.host.call("find_tools", arguments).structured();
        found["tools"].as_array().unwrap().clone()
    }

    pub fn top(&self, limit: usize, query: &str) -> Vec<Value> {
        self.find(json!({"query": query, "limit": limit}))
    }

    /// As a model does after a miss: it looks through the server's tools, and calls the right one.
    pub fn teach(&self, request: &Request) {
        let host = self.home.host();
        let (server, tool) = request.expected[0][0].split_once('/').unwrap();
        host.find(&request.query);
        let found = host.call("find_tools", json!({"query": tool, "server": server}));
        let name = found.structured()["tools"][0]["name"].take();
        host.call("call_tool", json!({"name": name})).result();
    }

    /// The hook's note for the request: whether there is one, and if so whether it names a right tool.
    pub fn note_is_right(&self, request: &Request) -> Option<bool> {
        let prompt = json!({"prompt": request.query, "cwd": self.home.path()});
        let hook = ["hook", "claude-code"];
        let note = self.home.run_with_input(&hook, prompt.to_string()).stdout;
        let is_named = |tool: &String| note.contains(&tool.replacen('/', "__", 1));
        (note.contains("__")).then(|| request.expected[0].iter().any(is_named))
    }
}
