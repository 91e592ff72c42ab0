//! Which code answers which of a host's requests.

use std::sync::{Arc, OnceLock};

use super::identity::Identity;
use super::parked::Call;
use super::{Caller, Connection, results};
use crate::Engine;
use crate::backend::Kind;
use crate::wire::{Id, Object, Outcome, RpcError};

pub(super) struct Request {
    pub id: Id,
    pub method: String,
    /// Without `_meta`.
    pub params: Object,
    pub meta: Object,
    pub identity: Arc<Identity>,
    pub cancel_reason: Arc<OnceLock<String>>,
}

impl Engine {
    pub(super) async fn answer(&self, connection: &Arc<Connection>, request: Request) -> Outcome {
        let Request {
            id,
            method,
            params,
            meta,
            identity,
            cancel_reason,
        } = request;
        let is_modern = identity.is_modern();
        let outcome = match (method.as_str(), is_modern) {
            ("initialize", false) | ("server/discover", true) => {
                Ok(self.greet(connection, &identity).await.to_json())
            }
            ("ping", false) => Ok(Object::default().to_json()),
            _ => {
                self.await_workspace(connection).await;
                let mut caller = Caller::new(connection, identity.clone(), Some(id.clone()), meta);
                caller.cancel_reason = cancel_reason;
                if is_modern
                    && matches!(
                        method.as_str(),
                        "tools/call" | "prompts/get" | "resources/read"
                    )
                {
                    self.answer_in_rounds(connection, caller, &method, params)
                        .await
                } else if is_modern && method == "subscriptions/listen" {
                    Box::pin(self.listen(connection, Arc::new(caller), id, &params)).await
                } else {
                    self.dispatch(connection, &Arc::new(caller), &method, params)
                        .await
                }
            }
        };
        results::for_revision(outcome, &method, &identity)
    }

    /// These may need the host's input, which in 2026-07-28 ends the request and brings another.
    async fn answer_in_rounds(
        &self,
        connection: &Arc<Connection>,
        caller: Caller,
        method: &str,
        params: Object,
    ) -> Outcome {
        let subject = format!(
            "{method} {}",
            params
                .text("name")
                .or(params.text("uri"))
                .unwrap_or_default()
        );
        let call = self
            .0
            .parked
            .resume(&subject, &params, &caller)?
            .unwrap_or_else(|| {
                let (engine, connection, method) =
                    (self.clone(), connection.clone(), method.to_owned());
                Call::start(subject, caller, |caller| async move {
                    engine.learn_roots_within(&connection, &caller).await;
                    engine.dispatch(&connection, &caller, &method, params).await
                })
            });
        self.0.parked.drive(call).await
    }

    async fn dispatch(
        &self,
        connection: &Arc<Connection>,
        caller: &Arc<Caller>,
        method: &str,
        params: Object,
    ) -> Outcome {
        if method == "tools/call" {
            return self.answer_call(connection, caller, params).await;
        }
        // Boxed, so that the task of each call does not carry room for all of these.
        Box::pin(async {
            match (method, caller.identity.is_modern()) {
                ("tools/list", _) => Ok(self.list_tools(connection).await),
                ("prompts/list", _) => Ok(self.list_items(connection, Kind::Prompts).await),
                ("resources/list", _) => Ok(self.list_items(connection, Kind::Resources).await),
                ("resources/templates/list", _) => {
                    Ok(self.list_items(connection, Kind::Templates).await)
                }
                ("prompts/get", _) => self.get_prompt(connection, caller, params).await,
                ("resources/read", _) => self.read_resource(connection, caller, params).await,
                ("completion/complete", _) => self.complete(connection, caller, params).await,
                ("resources/subscribe", false) => self.subscribe(connection, caller, &params).await,
                ("resources/unsubscribe", false) => {
                    connection
                        .state
                        .lock()
                        .subscriptions
                        .remove(&params.text("uri").unwrap_or_default());
                    Ok(Object::default().to_json())
                }
                ("logging/setLevel", false) => self.set_log_level(connection, &params),
                ("tasks/list", false) => Ok(self.list_tasks(caller).await),
                ("tasks/get" | "tasks/cancel", _)
                | ("tasks/result", false)
                | ("tasks/update", true) => self.follow_task(caller, method, params).await,
                _ => Err(RpcError::method_not_found(method)),
            }
        })
        .await
    }

    fn set_log_level(&self, connection: &Connection, params: &Object) -> Outcome {
        let level = params.get("level").ok_or_else(|| {
            RpcError::invalid_params("level must be a log level, such as \"info\"")
        })?;
        connection.state.lock().log_level = Some(level);
        let view = self.view(connection);
        for backend in view.backends.iter().map(|seen| &seen.backend) {
            if let Some(lease) = backend.running(&view.viewer) {
                backend.ask_for_logs(&lease, &view.viewer);
            }
        }
        Ok(Object::default().to_json())
    }
}
