//! The router model's dialog and switch: a key goes only to the address that it was saved for.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use axum::extract::Path;
use axum::http::HeaderMap;
use axum::{Json, Router, routing};
use mcp_router_testkit::{Home, Mock, Value, json};
use tokio::net::TcpListener;
use tokio::runtime::{Builder, Runtime};

use crate::rig::Desktop;

const SWITCH: &str = "Let a model pick the servers";

/// Chat endpoints at `/NAME`, which note the key of each request.
struct Endpoints {
    authority: String,
    heard: Arc<Mutex<BTreeSet<String>>>,
    _runtime: Runtime,
}

impl Endpoints {
    fn start() -> Self {
        let heard = Arc::<Mutex<BTreeSet<String>>>::default();
        let notes = Arc::clone(&heard);
        let answer = async move |Path(name): Path<String>, headers: HeaderMap, _: Json<Value>| {
            let key = headers.get("authorization").map(|it| it.to_str().unwrap());
            let note = format!("{name}: {}", key.unwrap_or("no key"));
            notes.lock().unwrap().insert(note);
            // The Test button's question is about the weather.
            let pick = json!({"servers": ["notes", "weather"]}).to_string();
            Json(json!({"choices": [{"message": {"content": pick}}]}))
        };
        let routes = Router::new().route("/{name}/chat/completions", routing::post(answer));
        let mut builder = Builder::new_multi_thread();
        let runtime = builder.worker_threads(1).enable_all().build().unwrap();
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let authority = listener.local_addr().unwrap().to_string();
        runtime.spawn(axum::serve(listener, routes).into_future());
        Self {
            authority,
            heard,
            _runtime: runtime,
        }
    }

    fn url(&self, name: &str) -> String {
        format!("http://{}/{name}", self.authority)
    }

    fn take_heard(&self) -> Vec<String> {
        Vec::from_iter(std::mem::take(&mut *self.heard.lock().unwrap()))
    }
}

#[test]
fn a_key_changes_only_with_its_address_and_the_switch_keeps_both() {
    let home = Home::new();
    home.add(Mock::new("notes"));
    home.add(Mock::new("mail"));
    home.set("routingThreshold", json!(1));
    let endpoints = Endpoints::start();
    let desktop = Desktop::new(&home);
    let (_app, window) = desktop.open();
    let host = home.host().settled();
    let heard_on = |query: &str| {
        host.find(query);
        endpoints.take_heard()
    };

    window.click("Routing");
    window.click(SWITCH);
    window.fill("Address", &endpoints.url("old"));
    window.fill("Model", "tiny");
    window.fill("API key", "sk-planted-old");
    window.fill("Seconds to wait", "60");
    window.click("Test");
    window.sees("It answered");
    window.fill("Model", "small");
    window.sees_no("It answered");
    window.click("Save");
    window.sees("small picks them");
    assert_eq!(endpoints.take_heard(), ["old: Bearer sk-planted-old"]);

    window.click("Edit…");
    window.fill("Address", &format!("{}/new", endpoints.authority));
    window.fill("API key", "sk-planted-new");
    window.click("Save");
    window.sees("http://");
    window.click("Cancel");
    assert_eq!(heard_on("echo a note"), ["old: Bearer sk-planted-old"]);

    window.click("Edit…");
    window.fill("Address", &endpoints.url("new"));
    window.fill("API key", "sk-planted-new");
    window.click("Save");
    window.sees_no("Seconds to wait");
    window.click(SWITCH);
    window.sees_checked(SWITCH, false);
    assert_eq!(heard_on("echo a letter"), [""; 0]);
    window.click(SWITCH);
    window.sees("small picks them");
    assert_eq!(heard_on("echo a word"), ["new: Bearer sk-planted-new"]);

    window.click("Edit…");
    window.click("Remove the saved key");
    window.click("Save");
    window.sees_no("Seconds to wait");
    assert_eq!(heard_on("echo a line"), ["new: no key"]);

    assert_eq!(home.config()["routerModel"]["timeoutMs"], 60_000);
    assert!(home.files_containing("sk-planted").is_empty());
}
