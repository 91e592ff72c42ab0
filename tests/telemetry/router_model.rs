//! A chat endpoint on loopback that plays the router model.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use axum::http::StatusCode;
use axum::{Json, Router, routing};
use mcp_router_testkit::{Home, Value, json};
use tokio::net::TcpListener;
use tokio::runtime::{Builder, Runtime};

pub struct RouterModel {
    requests: Arc<AtomicUsize>,
    _runtime: Runtime,
}

impl RouterModel {
    /// Picks these servers, and reports what that cost.
    pub fn picking(home: &Home, servers: &[&str]) -> Self {
        let mut body = completion(&json!({"servers": servers}).to_string());
        body["usage"] = json!({"prompt_tokens": 120, "completion_tokens": 8, "total_tokens": 128});
        Self::start(home, Some((StatusCode::OK, body)), 60_000)
    }

    /// Answers with this text, and reports no usage.
    pub fn saying(home: &Home, text: &str) -> Self {
        Self::start(home, Some((StatusCode::OK, completion(text))), 60_000)
    }

    /// The same, but it refuses a request that has a JSON schema.
    pub fn without_schemas(home: &Home, text: &str) -> Self {
        let answer = completion(text);
        Self::answering(home, 60_000, move |request| {
            Some(match request["response_format"]["type"] == "json_object" {
                true => (StatusCode::OK, answer.clone()),
                false => (
                    StatusCode::BAD_REQUEST,
                    json!({"error": {"message": "unknown type"}}),
                ),
            })
        })
    }

    pub fn failing(home: &Home) -> Self {
        let body = json!({"error": {"message": "overloaded"}});
        Self::start(home, Some((StatusCode::SERVICE_UNAVAILABLE, body)), 60_000)
    }

    pub fn silent(home: &Home, timeout_ms: u32) -> Self {
        Self::start(home, None, timeout_ms)
    }

    pub fn requests(&self) -> usize {
        self.requests.load(Ordering::SeqCst)
    }

    fn start(home: &Home, answer: Option<(StatusCode, Value)>, timeout_ms: u32) -> Self {
        Self::answering(home, timeout_ms, move |_| answer.clone())
    }

    fn answering(
        home: &Home,
        timeout_ms: u32,
        answer: impl Fn(&Value) -> Option<(StatusCode, Value)> + Clone + Send + Sync + 'static,
    ) -> Self {
        let requests = Arc::new(AtomicUsize::new(0));
        let counter = Arc::clone(&requests);
        let respond = async move |request: Json<Value>| {
            counter.fetch_add(1, Ordering::SeqCst);
            match answer(&request) {
                Some((status, body)) => (status, Json(body)),
                None => std::future::pending().await,
            }
        };
        let routes = Router::new().route("/v1/chat/completions", routing::post(respond));

        let mut builder = Builder::new_multi_thread();
        let runtime = builder.worker_threads(1).enable_all().build().unwrap();
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("http://{}/v1", listener.local_addr().unwrap());
        runtime.spawn(axum::serve(listener, routes).into_future());
        let settings = json!({"baseUrl": url, "model": "picker", "timeoutMs": timeout_ms});
        home.set("routerModel", settings);
        Self {
            requests,
            _runtime: runtime,
        }
    }
}

fn completion(text: &str) -> Value {
    json!({"choices": [{"message": {"role": "assistant", "content": text}}]})
}
