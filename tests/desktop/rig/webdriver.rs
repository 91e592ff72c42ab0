//! The wire protocol of one WebDriver session.

use mcp_router_testkit::{PATIENCE, Process, Value, json, wait_for};
use reqwest::Method;
use reqwest::blocking::Client;

pub struct Session {
    http: Client,
    url: String,
    _driver: Process,
}

impl Session {
    pub fn start(driver: Process, port: u16) -> Self {
        #[allow(deprecated, reason = "the router is built with this provider")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let http = Client::builder().no_proxy().timeout(PATIENCE).build();
        let mut session = Self {
            http: http.unwrap(),
            url: format!("http://127.0.0.1:{port}/session"),
            _driver: driver,
        };
        let started = wait_for("WebDriver attaches to the window", || {
            session.post("", json!({"capabilities": {}})).ok()
        });
        session.url += &format!("/{}", started["sessionId"].as_str().unwrap());
        session
    }

    pub fn get(&self, path: &str) -> Result<Value, String> {
        self.send(Method::GET, path, None)
    }

    pub fn post(&self, path: &str, body: Value) -> Result<Value, String> {
        self.send(Method::POST, path, Some(body))
    }

    fn send(&self, method: Method, path: &str, body: Option<Value>) -> Result<Value, String> {
        let mut request = self.http.request(method, format!("{}{path}", self.url));
        if let Some(body) = body {
            request = request.json(&body);
        }
        let response = request.send().map_err(|error| error.to_string())?;
        let succeeded = response.status().is_success();
        let mut answer: Value = response.json().map_err(|error| error.to_string())?;
        if succeeded {
            Ok(answer["value"].take())
        } else {
            Err(answer.to_string())
        }
    }
}
