//! The sessions of hosts that have a handshake, by id, and no more than a fixed number.

use std::collections::HashMap;
use std::sync::Arc;

use axum::http::StatusCode;
use parking_lot::Mutex;

use super::reply::Refusal;
use super::session::Session;
use crate::wire::Link;

const MAX_SESSIONS: usize = 256;

#[derive(Default)]
pub(super) struct Sessions(Mutex<HashMap<String, Arc<Session>>>);

impl Sessions {
    /// Few hosts say goodbye, so the longest unused session makes room. Its host would start a new one.
    pub(super) fn open(
        &self,
        attach: impl FnOnce() -> Link,
    ) -> Result<(String, Arc<Session>), Refusal> {
        let mut sessions = self.0.lock();
        sessions.retain(|_, session| !session.is_closed());
        if sessions.len() >= MAX_SESSIONS {
            let unused = sessions
                .values()
                .filter_map(|session| Some((session.unused_for()?, session)));
            let Some((_, oldest)) = unused.max_by_key(|(time, _)| *time) else {
                let reason = format!("The limit of {MAX_SESSIONS} sessions is reached");
                return Err(Refusal::new(StatusCode::SERVICE_UNAVAILABLE, reason));
            };
            oldest.close();
        }
        let (id, session) = (uuid::Uuid::new_v4().to_string(), Session::start(attach()));
        sessions.insert(id.clone(), session.clone());
        Ok((id, session))
    }

    pub(super) fn find(&self, id: &str) -> Result<Arc<Session>, Refusal> {
        let session = self.0.lock().get(id).cloned();
        session
            .filter(|session| !session.is_closed())
            .ok_or_else(gone)
    }
}

pub(super) fn gone() -> Refusal {
    Refusal::new(
        StatusCode::NOT_FOUND,
        "The session has ended: begin again with initialize",
    )
}
