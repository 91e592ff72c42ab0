//! Turns questions for a 2026-07-28 host into `input_required`, and holds the call until the host comes back.
//!
//! The call keeps running meanwhile, so the backend gets it only once.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::mpsc;
use tokio_util::task::AbortOnDropHandle;

use super::caller::{HostCaller, Question};
use crate::backend::Caller;
use crate::limits::{MAX_REQUESTS_IN_FLIGHT, QUEUE_LENGTH};
use crate::services::finished;
use crate::wire::{Object, Outcome, RpcError};

/// Tells the router's `requestState` from a backend's, which passes through.
const STATE_PREFIX: &str = "mcp-router:";
const EXPIRY: Duration = Duration::from_secs(10 * 60);

/// The calls that wait for a host's input. Shared by all connections, as over HTTP each request is a connection of its own.
#[derive(Clone, Default)]
pub(crate) struct Rounds(Arc<Mutex<HashMap<String, Waiting>>>);

struct Waiting {
    call: Work,
    _expiry: AbortOnDropHandle<()>,
}

pub(super) struct Work {
    /// The method and what it names, which the retry must repeat.
    subject: String,
    caller: Arc<HostCaller>,
    task: AbortOnDropHandle<Outcome>,
    questions: mpsc::Receiver<Question>,
    unanswered: Vec<(String, Question)>,
    asked: u32,
}

impl Work {
    pub fn start<W>(
        subject: String,
        mut caller: HostCaller,
        work: impl FnOnce(Arc<HostCaller>) -> W,
    ) -> Self
    where
        W: Future<Output = Outcome> + Send + 'static,
    {
        let (sender, questions) = mpsc::channel(QUEUE_LENGTH);
        caller.questions = Some(sender);
        let caller = Arc::new(caller);
        let task = AbortOnDropHandle::new(tokio::spawn(work(caller.clone())));
        Self {
            subject,
            caller,
            task,
            questions,
            unanswered: Vec::new(),
            asked: 0,
        }
    }

    fn queue(&mut self, question: Question) {
        self.asked += 1;
        self.unanswered
            .push((format!("input-{}", self.asked), question));
    }
}

impl Rounds {
    /// The call that these params continue, with the host's answers handed to it.
    pub(super) fn resume(
        &self,
        subject: &str,
        params: &Object,
        retry: &HostCaller,
    ) -> Result<Option<Work>, RpcError> {
        let Some(state) = params
            .text("requestState")
            .filter(|state| state.starts_with(STATE_PREFIX))
        else {
            return Ok(None);
        };
        let mut held = self.0.lock();
        let is_theirs = |call: &Work| {
            call.subject == subject
                && call.caller.envelope().identity.client == retry.envelope().identity.client
        };
        let waiting = held
            .get(&state)
            .is_some_and(|waiting| is_theirs(&waiting.call))
            .then(|| held.remove(&state));
        let unknown = || {
            RpcError::invalid_params(
                "This requestState has expired, was used, or belongs to another request",
            )
        };
        let mut call = waiting.flatten().ok_or_else(unknown)?.call;
        *call.caller.address.lock() = retry.address.lock().clone();
        let mut answers: Object = params.get("inputResponses").unwrap_or_default();
        for (key, question) in std::mem::take(&mut call.unanswered) {
            match answers.take(&key) {
                Some(answer) => drop(question.reply.send(Ok(answer))),
                None => call.unanswered.push((key, question)),
            }
        }
        Ok(Some(call))
    }

    /// The call's result, or the questions that stand in its way.
    pub(super) async fn drive(&self, mut call: Work) -> Outcome {
        call.unanswered
            .retain(|(_, question)| !question.reply.is_closed());
        if call.unanswered.is_empty() {
            tokio::select! {
                biased;
                outcome = &mut call.task => return finished(outcome).await,
                Some(question) = call.questions.recv() => call.queue(question),
            }
        }
        while let Ok(question) = call.questions.try_recv() {
            call.queue(question);
        }
        let mut requests = Object::default();
        for (key, question) in &call.unanswered {
            requests.set(
                key,
                &Object::default()
                    .with("method", &question.method)
                    .with("params", &question.params),
            );
        }
        let state = self.hold(call)?;
        Ok(Object::default()
            .with("resultType", "input_required")
            .with("inputRequests", &requests)
            .with("requestState", &state)
            .to_json())
    }

    fn hold(&self, call: Work) -> Result<String, RpcError> {
        let mut held = self.0.lock();
        if held.len() >= MAX_REQUESTS_IN_FLIGHT {
            return Err(RpcError::internal(format!(
                "The limit is {MAX_REQUESTS_IN_FLIGHT} calls that wait for input"
            )));
        }
        *call.caller.address.lock() = None;
        let state = format!("{STATE_PREFIX}{}", uuid::Uuid::new_v4());
        let (all, expired) = (Arc::downgrade(&self.0), state.clone());
        let expiry = tokio::spawn(async move {
            tokio::time::sleep(EXPIRY).await;
            all.upgrade().map(|all| all.lock().remove(&expired));
        });
        held.insert(
            state.clone(),
            Waiting {
                call,
                _expiry: AbortOnDropHandle::new(expiry),
            },
        );
        Ok(state)
    }
}
