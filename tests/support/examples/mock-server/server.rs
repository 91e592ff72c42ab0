//! The mock server's state, its log, and its end of the wire.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{Write, stdout};
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::mpsc::{Sender, channel};
use std::time::Duration;

use mcp_router_testkit::{MODERN, Mock, Quirk, Value, json};

pub struct Request {
    pub id: Value,
    pub params: Value,
    pub line: String,
}

#[derive(Default)]
pub struct State {
    pub initialized: bool,
    pub tools_listed: bool,
    /// The items of `tools`, `prompts`, `resources` and `resourceTemplates`.
    pub lists: HashMap<String, Vec<Value>>,
    /// The id of each open `subscriptions/listen` stream, and its filter.
    pub listeners: Vec<(Value, Value)>,
    pub cancelled: HashSet<Value>,
    asked: Vec<Sender<Value>>,
}

pub struct Server {
    pub mock: Mock,
    pub state: Mutex<State>,
    file: PathBuf,
    log: File,
}

impl Server {
    pub fn new(mock: Mock, file: PathBuf) -> Self {
        let lists = [
            ("tools", &mock.tools),
            ("prompts", &mock.prompts),
            ("resources", &mock.resources),
            ("resourceTemplates", &mock.templates),
        ];
        let lists = lists
            .map(|(key, items)| (key.to_owned(), items.clone()))
            .into();
        let log = File::options()
            .create(true)
            .append(true)
            .open(file.with_extension("log"))
            .unwrap();
        Self {
            mock,
            state: Mutex::new(State {
                lists,
                ..State::default()
            }),
            file,
            log,
        }
    }

    pub fn has(&self, quirk: Quirk) -> bool {
        self.mock.quirks.contains(&quirk)
    }

    pub fn is_modern(&self) -> bool {
        self.mock.revision == MODERN
    }

    pub fn log(&self, event: &str, data: &Value) {
        if event == "start" || !self.mock.unlogged {
            let entry = json!({"event": event, "pid": std::process::id(), "data": data});
            (&self.log)
                .write_all(format!("{entry}\n").as_bytes())
                .unwrap();
        }
    }

    pub fn pass_gate(&self, gate: &str) {
        while !self.file.with_file_name(format!("{gate}.gate")).exists() {
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    pub fn receive(&'static self, line: String) {
        let Ok(mut message) = serde_json::from_str::<Value>(&line) else {
            return self.log("unreadable", &json!(line.len()));
        };
        let Value::String(method) = message["method"].take() else {
            let state = self.state.lock().unwrap();
            let asker = message["id"]
                .as_u64()
                .and_then(|id| state.asked.get(id as usize));
            return asker
                .into_iter()
                .for_each(|asker| drop(asker.send(message.clone())));
        };
        let params = message["params"].take();
        self.log(&method, &params);
        match message["id"].take() {
            _ if self.has(Quirk::Mute) => {}
            Value::Null => self.notified(&method, &params),
            id => self.requested(&method, Request { id, params, line }),
        }
    }

    pub fn write_line(&self, line: &str) {
        let mut output = stdout().lock();
        if self.has(Quirk::Noisy) {
            let _ = output.write_all(
                b"starting up...\n{\"level\":\"info\",\"id\":1,\"msg\":\"ok\"}\n\xff\xfe\xc3\n",
            );
        }
        let _ = output.write_all(format!("{line}\n").as_bytes());
    }

    fn write(&self, mut message: Value) {
        message["jsonrpc"] = json!("2.0");
        self.write_line(&message.to_string());
    }

    pub fn answer(&self, request: &Request, mut result: Value) {
        if self.is_modern() && result.get("resultType").is_none() {
            result["resultType"] = json!("complete");
        }
        if self.has(Quirk::InventsIds) {
            for id in [json!(987_654_321), json!("nobody"), Value::Null] {
                self.write(json!({"id": id, "result": {"content": []}}));
            }
        }
        if self.has(Quirk::AnswersTwice) {
            self.write(json!({"id": request.id, "result": result}));
        }
        self.write(json!({"id": request.id, "result": result}));
    }

    pub fn refuse(&self, request: &Request, code: i32, message: &str) {
        self.write(json!({"id": request.id, "error": {"code": code, "message": message}}));
    }

    /// Sends a notification. In the newest revision, a change goes only to those who listen for it.
    pub fn notify(&self, method: &str, mut params: Value) {
        let filter = match method.split('/').collect::<Vec<_>>()[..] {
            [_, list, "list_changed"] if self.is_modern() => format!("{list}ListChanged"),
            [_, "resources", "updated"] if self.is_modern() => "resourceSubscriptions".to_owned(),
            _ => return self.write(json!({"method": method, "params": params})),
        };
        let listeners = self.state.lock().unwrap().listeners.clone();
        for (id, wanted) in listeners {
            let wanted = &wanted[&filter];
            if wanted == true
                || wanted
                    .as_array()
                    .is_some_and(|uris| uris.contains(&params["uri"]))
            {
                params["_meta"]["io.modelcontextprotocol/subscriptionId"] = id;
                self.write(json!({"method": method, "params": params}));
            }
        }
    }

    /// Sends the client a request, and waits for the whole response.
    pub fn ask(&self, method: &Value, params: &Value) -> Value {
        let (sender, response) = channel();
        let id = {
            let mut state = self.state.lock().unwrap();
            state.asked.push(sender);
            state.asked.len() - 1
        };
        self.write(json!({"id": id, "method": method, "params": params}));
        response.recv().unwrap()
    }
}
