//! An MCP server on loopback whose HTTP behaviour a test scripts, and which records every request.

use std::convert::Infallible;
use std::sync::{Arc, Mutex};

use axum::body::{Body, Bytes};
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use futures::channel::mpsc;
use futures::{StreamExt, stream};
use mcp_router_testkit::{CLASSIC, Home, Host, MODERN, Value, json};

#[derive(Clone, Debug)]
pub struct Seen {
    pub verb: Method,
    pub uri: Uri,
    pub headers: HeaderMap,
    pub text: String,
    pub message: Value,
}

impl Seen {
    /// The JSON-RPC method, or else the HTTP one.
    pub fn method(&self) -> &str {
        self.message["method"]
            .as_str()
            .unwrap_or(self.verb.as_str())
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(|value| value.to_str().unwrap())
    }

    pub fn origin(&self) -> String {
        format!("http://{}", self.header("host").unwrap())
    }

    pub fn answer(&self, result: Value) -> Value {
        json!({"jsonrpc": "2.0", "id": self.message["id"], "result": result})
    }

    /// Pretty-printed, as some servers do.
    pub fn reply(&self, result: Value) -> Response {
        let body = format!("{:#}\n", self.answer(result));
        ([("content-type", "application/json")], body).into_response()
    }
}

/// Dropping it closes its port and its connections.
pub struct Scripted {
    pub origin: String,
    seen: Arc<Mutex<Vec<Seen>>>,
    _runtime: tokio::runtime::Runtime,
}

impl Scripted {
    pub fn start(script: impl FnMut(&Seen) -> Response + Send + 'static) -> Self {
        Self::start_on("127.0.0.1", script)
    }

    pub fn start_on(address: &str, script: impl FnMut(&Seen) -> Response + Send + 'static) -> Self {
        let mut runtime = tokio::runtime::Builder::new_multi_thread();
        let runtime = runtime.worker_threads(1).enable_all().build().unwrap();
        let listener = runtime
            .block_on(tokio::net::TcpListener::bind((address, 0)))
            .unwrap();
        let origin = format!("http://{}", listener.local_addr().unwrap());
        let seen = Arc::new(Mutex::new(Vec::new()));
        let (script, record) = (Arc::new(Mutex::new(script)), seen.clone());
        let handle = move |verb, uri, headers, text: String| async move {
            let message = serde_json::from_str(&text).unwrap_or_default();
            let request = Seen {
                verb,
                uri,
                headers,
                text,
                message,
            };
            record.lock().unwrap().push(request.clone());
            script.lock().unwrap()(&request)
        };
        runtime.spawn(axum::serve(listener, axum::Router::new().fallback(handle)).into_future());
        Self {
            origin,
            seen,
            _runtime: runtime,
        }
    }

    pub fn url(&self) -> String {
        format!("{}/mcp", self.origin)
    }

    pub fn all(&self) -> Vec<Seen> {
        self.seen.lock().unwrap().clone()
    }

    pub fn seen(&self, method: &str) -> Vec<Seen> {
        self.all()
            .into_iter()
            .filter(|seen| seen.method() == method)
            .collect()
    }

    /// A home in which this server is the backend `web`, and a host there.
    pub fn behind_router(&self) -> (Home, Host) {
        let home = Home::new();
        home.add_entry(json!({"name": "web", "url": self.url()}));
        let host = home.host();
        (home, host)
    }
}

pub fn text(text: &str) -> Value {
    json!({"content": [{"type": "text", "text": text}]})
}

/// A server of 2025-11-25 with the session `first` and the tool `work`, which says "done".
pub fn classic(seen: &Seen) -> Response {
    match seen.method() {
        "server/discover" => StatusCode::BAD_REQUEST.into_response(),
        "initialize" => greet(seen, "first"),
        "tools/list" => {
            seen.reply(json!({"tools": [{"name": "work", "inputSchema": {"type": "object"}}]}))
        }
        "tools/call" => seen.reply(text("done")),
        "GET" => StatusCode::METHOD_NOT_ALLOWED.into_response(),
        _ if seen.message["id"].is_null() || seen.method() == "POST" => {
            StatusCode::ACCEPTED.into_response()
        }
        _ => seen.reply(json!({})),
    }
}

pub fn greet(seen: &Seen, session: &str) -> Response {
    let greeting = json!({
        "protocolVersion": CLASSIC,
        "capabilities": {"tools": {}},
        "serverInfo": {"name": "scripted", "version": "1"},
    });
    ([("mcp-session-id", session)], seen.reply(greeting)).into_response()
}

/// A server of 2026-07-28 whose tool `work` wants its argument `region` in a header.
pub fn modern(seen: &Seen) -> Response {
    let tool = |name, header| {
        let region = json!({"type": "string", "x-mcp-header": header});
        json!({"name": name, "inputSchema": {"type": "object", "properties": {"region": region}}})
    };
    let mut result = match seen.method() {
        "server/discover" => {
            json!({"supportedVersions": [MODERN], "capabilities": {"tools": {"listChanged": true}}})
        }
        "tools/list" => json!({"tools": [tool("work", "Region"), tool("malformed", "not a name")]}),
        "tools/call" => text("done"),
        "subscriptions/listen" => return events_of(stream::pending()),
        _ => return StatusCode::NOT_FOUND.into_response(),
    };
    result["resultType"] = json!("complete");
    seen.reply(result)
}

/// An event stream that ends after this text.
pub fn events(text: String) -> Response {
    events_of(stream::iter([text]))
}

/// An event stream that stays open until the sender is dropped. The sender sees the client hang up.
pub fn open_events() -> (mpsc::UnboundedSender<String>, Response) {
    let (sender, chunks) = mpsc::unbounded();
    (sender, events_of(chunks))
}

pub fn events_of(chunks: impl futures::Stream<Item = String> + Send + 'static) -> Response {
    let chunks = chunks.map(|chunk| Ok::<_, Infallible>(Bytes::from(chunk)));
    (
        [("content-type", "text/event-stream")],
        Body::from_stream(chunks),
    )
        .into_response()
}

/// A server of HTTP+SSE. Each stream is a session, on which `answer`'s text is sent.
pub fn over_sse(
    mut answer: impl FnMut(&Seen) -> Option<String> + Send,
) -> impl FnMut(&Seen) -> Response + Send {
    let mut streams = Vec::new();
    move |seen| match (seen.method(), seen.uri.query()) {
        ("GET", _) => {
            let (stream, response) = open_events();
            let address = format!("event: endpoint\ndata: /messages?{}\n\n", streams.len());
            stream.unbounded_send(address).unwrap();
            streams.push(stream);
            response
        }
        (_, None) => StatusCode::METHOD_NOT_ALLOWED.into_response(),
        (_, Some(session)) => {
            if let Some(text) = answer(seen) {
                let stream = &streams[session.parse::<usize>().unwrap()];
                let _ = stream.unbounded_send(format!("data: {text}\n\n"));
            }
            StatusCode::ACCEPTED.into_response()
        }
    }
}

/// A JSON-RPC error under an HTTP status.
pub fn refusal(status: u16, id: &Value, code: i64, message: &str) -> Response {
    let body = json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}});
    (StatusCode::from_u16(status).unwrap(), axum::Json(body)).into_response()
}
