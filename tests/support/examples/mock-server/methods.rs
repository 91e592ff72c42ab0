//! The mock server's answers to the protocol's own methods.

use mcp_router_testkit::{MODERN, Quirk, Value, json};

use crate::server::{Request, Server};

impl Server {
    pub fn notified(&'static self, method: &str, params: &Value) {
        match method {
            "notifications/cancelled" => {
                let mut state = self.state.lock().unwrap();
                state.listeners.retain(|(id, _)| *id != params["requestId"]);
                state.cancelled.insert(params["requestId"].clone());
            }
            "notifications/initialized" | "notifications/roots/list_changed"
                if self.has(Quirk::AsksForRoots) =>
            {
                std::thread::spawn(|| {
                    self.log("roots", &self.ask(&json!("roots/list"), &json!({})))
                });
            }
            _ => {}
        }
    }

    pub fn requested(&'static self, method: &str, request: Request) {
        if !self.admits(method, &request) {
            return;
        }
        let (server, params) = (&self.mock.name, &request.params);
        let result = match (method, self.is_modern()) {
            ("tools/call", _) => return self.call(request),
            ("initialize", false) | ("server/discover", true) => self.greeting(),
            ("tools/list", _) if self.fails_refresh() => {
                return self.refuse(&request, -32603, "the list is broken");
            }
            ("tools/list", _) => self.page("tools", params),
            ("prompts/list", _) => self.page("prompts", params),
            ("resources/list", _) => self.page("resources", params),
            ("resources/templates/list", _) => self.page("resourceTemplates", params),
            ("prompts/get", _) => {
                let text = format!("{server}/{} {}", word(&params["name"]), params["arguments"]);
                json!({"messages": [{"role": "user", "content": {"type": "text", "text": text}}]})
            }
            ("resources/read", _) => {
                let text = format!("{server} has {}", word(&params["uri"]));
                self.cacheable(json!({"contents": [{"uri": params["uri"], "text": text}]}))
            }
            ("completion/complete", _) => {
                let subject = params["ref"].get("name").unwrap_or(&params["ref"]["uri"]);
                json!({"completion": {"values": [server, subject, params["argument"]["value"]]}})
            }
            ("tasks/get" | "tasks/cancel", _) => {
                let state = format!("{server} has {}", word(&params["taskId"]));
                json!({"taskId": params["taskId"], "status": "working", "statusMessage": state})
            }
            ("subscriptions/listen", true) => return self.listen(request),
            (
                "ping" | "logging/setLevel" | "resources/subscribe" | "resources/unsubscribe",
                false,
            ) => json!({}),
            _ => return self.refuse(&request, -32601, "Method not found"),
        };
        self.answer(&request, result);
    }

    /// Turns away a request from the other era of the protocol.
    fn admits(&self, method: &str, request: &Request) -> bool {
        if self.is_modern() {
            let meta = &request.params["_meta"];
            let admitted = meta["io.modelcontextprotocol/protocolVersion"] == MODERN
                && meta["io.modelcontextprotocol/clientCapabilities"].is_object();
            if !admitted {
                self.refuse(
                    request,
                    -32602,
                    &format!("Only {MODERN} is supported, with its _meta"),
                );
            }
            return admitted;
        }
        let mut state = self.state.lock().unwrap();
        state.initialized |= method == "initialize";
        if !state.initialized && self.has(Quirk::ExitsWhenProbed) {
            std::process::exit(1);
        }
        if !state.initialized && !self.has(Quirk::SilentWhenProbed) {
            self.refuse(request, -32601, "Not initialized");
        }
        state.initialized
    }

    fn fails_refresh(&self) -> bool {
        std::mem::replace(&mut self.state.lock().unwrap().tools_listed, true)
            && self.has(Quirk::FailsRefresh)
    }

    fn greeting(&self) -> Value {
        let mock = &self.mock;
        let mut capabilities =
            json!({"tools": {"listChanged": true}, "logging": {}, "completions": {}});
        if !mock.prompts.is_empty() {
            capabilities["prompts"] = json!({"listChanged": true});
        }
        if !mock.resources.is_empty() || !mock.templates.is_empty() {
            capabilities["resources"] = json!({"listChanged": true, "subscribe": true});
        }
        let info = json!({"name": mock.name, "version": "1.0.0"});
        let mut greeting = if self.is_modern() {
            self.cacheable(json!({"supportedVersions": [MODERN], "_meta": {"io.modelcontextprotocol/serverInfo": info}}))
        } else {
            json!({"protocolVersion": mock.revision, "serverInfo": info})
        };
        greeting["capabilities"] = capabilities;
        if let Some(instructions) = &mock.instructions {
            greeting["instructions"] = json!(instructions);
        }
        greeting
    }

    fn page(&self, list: &str, params: &Value) -> Value {
        let state = self.state.lock().unwrap();
        let items = &state.lists[list];
        let start = word(&params["cursor"])
            .parse()
            .unwrap_or(0)
            .min(items.len());
        let end = self
            .mock
            .page_size
            .map_or(items.len(), |size| items.len().min(start + size));
        let mut page = json!({list: items[start..end]});
        if self.has(Quirk::RepeatsCursor) {
            page["nextCursor"] = json!("again");
        } else if end < items.len() {
            page["nextCursor"] = json!(end.to_string());
        }
        self.cacheable(page)
    }

    fn cacheable(&self, mut result: Value) -> Value {
        if self.is_modern() {
            result["ttlMs"] = json!(60_000);
            result["cacheScope"] = json!("private");
        }
        result
    }

    fn listen(&self, request: Request) {
        let filter = &request.params["notifications"];
        let meta = json!({"io.modelcontextprotocol/subscriptionId": request.id});
        self.notify(
            "notifications/subscriptions/acknowledged",
            json!({"_meta": meta, "notifications": filter}),
        );
        self.state
            .lock()
            .unwrap()
            .listeners
            .push((request.id, filter.clone()));
    }
}

/// A JSON string's text; empty for anything else.
pub fn word(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
