//! JSON-RPC over a child's pipes. It validates nothing, so tests see exactly what was sent.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::process::{ChildStdin, ChildStdout};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::{PATIENCE, Reply};

pub(crate) struct Peer {
    input: Mutex<Option<ChildStdin>>,
    last_id: AtomicU64,
    /// `None` once the child has closed its output.
    waiting: Mutex<Option<HashMap<u64, Sender<Reply>>>>,
    pub answers: Mutex<HashMap<String, Value>>,
    /// The requests and notifications that came in.
    pub received: Mutex<Vec<Value>>,
    /// Lines that are not JSON-RPC, and responses that nothing was waiting for.
    pub strays: Mutex<Vec<String>>,
}

impl Peer {
    pub fn start(
        input: ChildStdin,
        output: ChildStdout,
        answers: HashMap<String, Value>,
    ) -> Arc<Self> {
        let peer = Arc::new(Self {
            input: Mutex::new(Some(input)),
            last_id: AtomicU64::new(0),
            waiting: Mutex::new(Some(HashMap::new())),
            answers: Mutex::new(answers),
            received: Mutex::default(),
            strays: Mutex::default(),
        });
        let reader = Arc::clone(&peer);
        std::thread::spawn(move || {
            for line in BufReader::new(output).split(b'\n').map_while(Result::ok) {
                if reader.accept(&line).is_none() {
                    reader
                        .strays
                        .lock()
                        .unwrap()
                        .push(String::from_utf8_lossy(&line).into_owned());
                }
            }
            reader.waiting.lock().unwrap().take();
        });
        peer
    }

    pub fn send(&self, method: &str, params: Value) -> Pending {
        let id = self.last_id.fetch_add(1, Ordering::Relaxed) + 1;
        let (sender, reply) = channel();
        if let Some(waiting) = self.waiting.lock().unwrap().as_mut() {
            waiting.insert(id, sender);
        }
        self.write(json!({"id": id, "method": method, "params": params}));
        Pending {
            id,
            method: method.to_owned(),
            reply,
        }
    }

    pub fn write(&self, mut message: Value) {
        message["jsonrpc"] = json!("2.0");
        self.write_bytes(format!("{message}\n").as_bytes());
    }

    pub fn write_bytes(&self, bytes: &[u8]) {
        if let Some(input) = self.input.lock().unwrap().as_mut() {
            // A child that has gone shows as a missing reply, with a better message.
            let _ = input.write_all(bytes);
        }
    }

    pub fn close_input(&self) {
        self.input.lock().unwrap().take();
    }

    pub fn received(&self, method: &str) -> Vec<Value> {
        let received = self.received.lock().unwrap();
        received
            .iter()
            .filter(|message| message["method"] == method)
            .cloned()
            .collect()
    }

    /// Records a request or notification, and gives the prepared result for it.
    pub fn record(&self, message: &Value) -> Option<Value> {
        self.received.lock().unwrap().push(message.clone());
        self.answers
            .lock()
            .unwrap()
            .get(message["method"].as_str()?)
            .cloned()
    }

    fn accept(&self, line: &[u8]) -> Option<()> {
        let message: Value = serde_json::from_slice(line).ok()?;
        message.get("jsonrpc")?;
        if message.get("method").is_none() {
            let waiter = self
                .waiting
                .lock()
                .unwrap()
                .as_mut()?
                .remove(&message["id"].as_u64()?)?;
            let _ = waiter.send(Reply(message));
            return Some(());
        }
        match (self.record(&message), message.get("id")) {
            (Some(Value::Null), _) | (_, None) => {}
            (Some(result), Some(id)) => self.write(json!({"id": id, "result": result})),
            (None, Some(id)) => self
                .write(json!({"id": id, "error": {"code": -32601, "message": "Method not found"}})),
        }
        Some(())
    }
}

/// A request in flight.
pub struct Pending {
    pub id: u64,
    method: String,
    reply: Receiver<Reply>,
}

impl Pending {
    #[track_caller]
    pub fn wait(self) -> Reply {
        match self.reply.recv_timeout(PATIENCE) {
            Ok(reply) => reply,
            Err(error) => panic!("no answer to {} (id {}): {error}", self.method, self.id),
        }
    }

    /// The reply, if it has come.
    pub fn poll(&self) -> Option<Reply> {
        self.reply.try_recv().ok()
    }
}
