//! The mock server's tools. The table on `Mock` says what each does.

use std::collections::BTreeMap;
use std::io::{Write, stderr, stdout};
use std::process::Command;
use std::thread::{sleep, spawn};
use std::time::{Duration, Instant};

use mcp_router_testkit::{Value, json};

use crate::LINGER;
use crate::methods::word;
use crate::server::{Request, Server};

/// What a retry after `input_required` must bring back.
const REQUEST_STATE: &str = "state of the mock";

impl Server {
    pub fn call(&'static self, request: Request) {
        let (name, arguments) = (word(&request.params["name"]), &request.params["arguments"]);
        let times = 0..arguments["times"].as_u64().unwrap_or(1);
        let result = match name {
            "echo" => text(word(&arguments["text"])),
            "whoami" => structured(json!({
                "server": self.mock.name,
                "pid": std::process::id(),
                "cwd": std::env::current_dir().ok(),
                "args": std::env::args().skip(2).collect::<Vec<_>>(),
                "env": std::env::vars().collect::<BTreeMap<_, _>>(),
            })),
            "sleep" => return drop(spawn(move || self.sleep(&request))),
            "hold" => return drop(spawn(move || self.hold(&request))),
            "ignore" => return,
            "ask" => {
                return drop(spawn(move || {
                    self.answer(&request, self.ask_client(&request))
                }));
            }
            "ask_later" => {
                self.answer(&request, text("will ask"));
                return drop(spawn(move || {
                    self.log("asked", &self.ask_client(&request)["structuredContent"])
                }));
            }
            "fail" => {
                json!({"content": text(word(&arguments["text"]))["content"], "isError": true})
            }
            "run" => run(word(&arguments["script"])),
            "crash" => {
                eprintln!("{}", word(&arguments["text"]));
                std::process::exit(1);
            }
            "big" if arguments["gate"].is_string() => {
                return drop(spawn(move || self.big(&request)));
            }
            "big" => return self.big(&request),
            "reply" => {
                let member = if arguments.get("error").is_some() {
                    "error"
                } else {
                    "result"
                };
                let raw = arguments[member]
                    .as_str()
                    .map_or_else(|| arguments[member].to_string(), str::to_owned);
                return self.answer_raw(&request, member, &raw);
            }
            "mirror" => text(&request.line),
            "print" => {
                for _ in times {
                    stdout()
                        .write_all(word(&arguments["stdout"]).as_bytes())
                        .unwrap();
                    stderr()
                        .write_all(word(&arguments["stderr"]).as_bytes())
                        .unwrap();
                }
                text("printed")
            }
            "notify" => {
                times.for_each(|_| self.notify(word(&arguments["method"]), params_of(arguments)));
                text("notified")
            }
            "add" => self.add(arguments),
            "deafen" => {
                self.answer(&request, text("deaf"));
                return sleep(LINGER);
            }
            _ if self.lists_tool(name) => text(&format!("called {}/{name}", self.mock.name)),
            _ => return self.refuse(&request, -32602, &format!("Unknown tool: {name}")),
        };
        self.answer(&request, result);
    }

    fn lists_tool(&self, name: &str) -> bool {
        self.state.lock().unwrap().lists["tools"]
            .iter()
            .any(|tool| tool["name"] == name)
    }

    fn answer_raw(&self, request: &Request, member: &str, raw: &str) {
        self.write_line(&format!(
            r#"{{"jsonrpc":"2.0","id":{},"{member}":{raw}}}"#,
            request.id
        ));
    }

    fn sleep(&self, request: &Request) {
        let arguments = &request.params["arguments"];
        let end = Instant::now() + Duration::from_millis(arguments["ms"].as_u64().unwrap());
        for step in 1.. {
            if let Some(token) = request.params["_meta"].get("progressToken") {
                self.notify(
                    "notifications/progress",
                    json!({"progressToken": token, "progress": step}),
                );
            }
            sleep(
                end.saturating_duration_since(Instant::now())
                    .min(Duration::from_millis(50)),
            );
            if self.state.lock().unwrap().cancelled.remove(&request.id) {
                return self.log("interrupted", arguments);
            }
            if Instant::now() >= end {
                return self.answer(request, text(word(&arguments["text"])));
            }
        }
    }

    fn big(&self, request: &Request) {
        let arguments = &request.params["arguments"];
        if let Some(gate) = arguments["gate"].as_str() {
            self.pass_gate(gate);
        }
        // One at a time, so that waiting answers take no memory.
        let _alone = stdout().lock();
        // Written by hand, as an unoptimised serde_json is slow on many megabytes.
        let filler = "x".repeat(arguments["bytes"].as_u64().unwrap() as usize);
        let result = format!(r#"{{"content":[{{"type":"text","text":"{filler}"}}]}}"#);
        self.answer_raw(request, "result", &result);
        self.log("big", arguments);
    }

    fn hold(&self, request: &Request) {
        let gate = word(&request.params["arguments"]["gate"]);
        self.pass_gate(gate);
        self.answer(request, text(gate));
    }

    fn add(&self, arguments: &Value) -> Value {
        let list = word(&arguments["list"]);
        self.state
            .lock()
            .unwrap()
            .lists
            .get_mut(list)
            .unwrap()
            .push(arguments["item"].clone());
        if arguments["quietly"] != true {
            self.notify(&format!("notifications/{list}/list_changed"), json!({}));
        }
        text("added")
    }

    fn ask_client(&self, request: &Request) -> Value {
        let arguments = &request.params["arguments"];
        if let Some(gate) = arguments["gate"].as_str() {
            self.pass_gate(gate);
        }
        let (method, params) = (&arguments["method"], params_of(arguments));
        if !self.is_modern() {
            return structured(self.ask(method, &params));
        }
        match request.params["inputResponses"].get("question") {
            Some(result) if request.params["requestState"] == REQUEST_STATE => {
                structured(json!({"result": result}))
            }
            _ => json!({
                "resultType": "input_required",
                "inputRequests": {"question": {"method": method, "params": params}},
                "requestState": REQUEST_STATE,
            }),
        }
    }
}

fn run(script: &str) -> Value {
    let output = Command::new("sh").args(["-c", script]).output().unwrap();
    let mut result = text(&String::from_utf8_lossy(
        &[output.stdout, output.stderr].concat(),
    ));
    result["isError"] = json!(!output.status.success());
    result
}

fn params_of(arguments: &Value) -> Value {
    arguments.get("params").cloned().unwrap_or(json!({}))
}

fn text(text: &str) -> Value {
    json!({"content": [{"type": "text", "text": text}]})
}

fn structured(value: Value) -> Value {
    let mut result = text(&value.to_string());
    result["structuredContent"] = value;
    result
}
