//! The log level and the subscriptions, which each new session must be told.

use std::sync::{Arc, Weak};
use std::time::Duration;

use indexmap::IndexMap;
use parking_lot::Mutex;
use tokio::time::timeout;

use super::call::Call;
use super::session::Session;
use crate::wire::Json;

const SUBSCRIBE: &str = "resources/subscribe";
const ANSWER_TIMEOUT: Duration = Duration::from_secs(10);

/// By method and URI.
#[derive(Default)]
pub(super) struct SessionSettings(Mutex<IndexMap<(String, Option<String>), Setting>>);

struct Setting {
    params: Option<Json>,
    accepted_in: Weak<Session>,
}

impl Setting {
    fn is_known_to(&self, session: &Arc<Session>) -> bool {
        self.accepted_in.as_ptr() == Arc::as_ptr(session)
    }
}

impl SessionSettings {
    /// Keeps a request that `session` has accepted, if it is a setting.
    pub(super) fn remember(&self, call: &Call, session: &Arc<Session>) {
        if matches!(call.method.as_str(), "logging/setLevel" | SUBSCRIBE) {
            let setting = Setting {
                params: call.params.clone(),
                accepted_in: Arc::downgrade(session),
            };
            let key = (call.method.clone(), call.params().text("uri"));
            self.0.lock().insert(key, setting);
        }
    }

    /// Drops the subscription that this request ends, if any, whatever the server will answer.
    pub(super) fn forget(&self, call: &Call) {
        if call.method == "resources/unsubscribe" {
            let key = (SUBSCRIBE.to_owned(), call.params().text("uri"));
            self.0.lock().shift_remove(&key);
        }
    }

    pub(super) fn are_known_to(&self, session: &Arc<Session>) -> bool {
        let settings = self.0.lock();
        settings
            .values()
            .all(|setting| setting.is_known_to(session))
    }

    /// Sends, once each, those that `session` has not accepted yet.
    pub(super) async fn restore(&self, session: &Arc<Session>) {
        let keys: Vec<_> = self.0.lock().keys().cloned().collect();
        for key in keys {
            let call = match self.0.lock().get(&key) {
                Some(setting) if !setting.is_known_to(session) => {
                    Call::own(&key.0, setting.params.clone())
                }
                _ => continue,
            };
            if let Ok(Ok(Ok(_))) = timeout(ANSWER_TIMEOUT, session.request(&call)).await
                && let Some(setting) = self.0.lock().get_mut(&key)
            {
                setting.accepted_in = Arc::downgrade(session);
            }
        }
    }
}
