//! A local MCP Registry, with the two read operations of its OpenAPI description.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use url::Url;

use crate::Home;

const NOTES: &str = "io.modelcontextprotocol.registry/official";

/// It serves until the test's process ends.
pub struct MockRegistry {
    pub url: String,
    state: Arc<Mutex<State>>,
}

#[derive(Clone)]
pub enum RegistryFault {
    /// Takes the request, and never answers.
    Silent,
    Answer(u16, String),
}

#[derive(Default)]
struct State {
    rows: Vec<Value>,
    page_size: usize,
    fault: Option<RegistryFault>,
    requests: Vec<String>,
}

impl MockRegistry {
    /// Each is a `server.json`, whose `status` moves to the Registry's notes. It lists deleted
    /// servers too, as a Registry may.
    pub fn start(page_size: usize, servers: impl IntoIterator<Item = Value>) -> Self {
        let row = |mut server: Value| {
            let status = server.as_object_mut().unwrap().remove("status");
            let notes = json!({"status": status.unwrap_or(json!("active")), "isLatest": true});
            json!({"server": server, "_meta": {NOTES: notes}})
        };
        let mut rows: Vec<_> = servers.into_iter().map(row).collect();
        rows.sort_by(|a, b| name_of(a).cmp(name_of(b)));
        let state = Arc::new(Mutex::new(State {
            rows,
            page_size,
            ..State::default()
        }));
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (url, served) = (
            format!("http://{}", listener.local_addr().unwrap()),
            state.clone(),
        );
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let state = served.clone();
                std::thread::spawn(move || serve(&stream, &state));
            }
        });
        Self { url, state }
    }

    pub fn set_fault(&self, fault: Option<RegistryFault>) {
        self.state.lock().unwrap().fault = fault;
    }

    /// The path and query of each request so far.
    pub fn requests(&self) -> Vec<String> {
        self.state.lock().unwrap().requests.clone()
    }
}

impl Home {
    /// Puts a stand-in for a runner such as `uvx` first in `PATH`. It starts the mock, and writes its
    /// own arguments to `RUNNER.args`, one on each line.
    #[cfg(unix)]
    pub fn install_runner(&mut self, runner: &str, mock: crate::Mock) {
        use std::os::unix::fs::PermissionsExt;

        let entry = self.entry(mock);
        let (program, file) = (&entry["command"], &entry["args"][0]);
        let script = format!(
            "#!/bin/sh\nprintf '%s\\n' \"$@\" > \"$HOME/{runner}.args\"\nexec {program} {file}\n"
        );
        let path = self.write(format!("bin/{runner}"), script);
        std::fs::set_permissions(path, PermissionsExt::from_mode(0o755)).unwrap();
        let others = std::env::var("PATH").unwrap();
        self.set_env("PATH", format!("{}/bin:{others}", self.path().display()));
    }
}

fn name_of(row: &Value) -> &str {
    row["server"]["name"].as_str().unwrap_or_default()
}

fn serve(mut stream: &TcpStream, state: &Mutex<State>) {
    let mut lines = BufReader::new(stream).lines().map_while(Result::ok);
    let head: Vec<_> = lines.by_ref().take_while(|line| !line.is_empty()).collect();
    let Some(target) = head.first().and_then(|line| line.split(' ').nth(1)) else {
        return;
    };
    let mut state = state.lock().unwrap();
    state.requests.push(target.to_owned());
    let answer = (state.fault.clone()).unwrap_or_else(|| state.answer(target));
    drop(state);
    match answer {
        RegistryFault::Silent => lines.for_each(drop),
        RegistryFault::Answer(status, body) => {
            let head = "Content-Type: application/json\r\nConnection: close";
            let _ = write!(stream, "HTTP/1.1 {status} \r\n{head}\r\n\r\n{body}");
        }
    }
}

impl State {
    fn answer(&self, target: &str) -> RegistryFault {
        let url = Url::parse(&format!("http://registry{target}")).unwrap();
        let (status, body) = match url.path_segments().unwrap().collect::<Vec<_>>()[..] {
            ["v0.1", "servers"] => self.list(&url.query_pairs().into_owned().collect()),
            ["v0.1", "servers", name, "versions", "latest"] => {
                let name = name.replace("%2F", "/");
                match self.rows.iter().find(|row| name_of(row) == name) {
                    Some(row) => (200, row.clone()),
                    None => (404, json!({"error": "no such server"})),
                }
            }
            _ => (404, json!({"error": "no such path"})),
        };
        RegistryFault::Answer(status, body.to_string())
    }

    fn list(&self, query: &HashMap<String, String>) -> (u16, Value) {
        let term = query.get("search").map(|term| term.to_lowercase());
        let limit = query.get("limit").map_or(30, |it| it.parse().unwrap());
        if limit > 100 || term.as_ref().is_some_and(|term| term.len() < 3) {
            return (422, json!({"error": "validation failed"}));
        }
        let mut rows = self.rows.iter().filter(|row| {
            let name = name_of(row);
            (term.as_ref()).is_none_or(|term| name.to_lowercase().contains(term))
                && query.get("cursor").is_none_or(|last| name > last.as_str())
        });
        let page: Vec<_> = rows.by_ref().take(self.page_size.min(limit)).collect();
        let mut metadata = json!({"count": page.len()});
        if rows.next().is_some() {
            metadata["nextCursor"] = name_of(page[page.len() - 1]).into();
        }
        (200, json!({"servers": page, "metadata": metadata}))
    }
}
