//! Asks the user before a tool in `confirmTools` runs: through the host, or else in the app.

use std::collections::BTreeMap;
use std::time::Duration;

use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::sync::oneshot;

use super::Caller;
use crate::plugins::ToolCall;
use crate::wire::Object;
use crate::{Confirmation, Engine};

const PATIENCE: Duration = Duration::from_secs(120);

/// The questions that wait in the app.
#[derive(Default)]
pub(crate) struct Confirmations(Mutex<Open>);

#[derive(Default)]
struct Open {
    last_id: u32,
    questions: BTreeMap<u32, (Confirmation, oneshot::Sender<bool>)>,
}

impl Confirmations {
    pub fn waiting(&self) -> Vec<Confirmation> {
        self.0
            .lock()
            .questions
            .values()
            .map(|(question, _)| question.clone())
            .collect()
    }
}

impl Engine {
    /// Allows or refuses a call in [`Status::confirmations`](crate::Status::confirmations).
    pub fn answer_confirmation(&self, id: u32, allow: bool) {
        if let Some((_, reply)) = self
            .0
            .confirmations
            .as_ref()
            .and_then(|open| open.0.lock().questions.remove(&id))
        {
            let _ = reply.send(allow);
            self.services().status_changed();
        }
    }

    /// An error is the refusal, worded for the model.
    pub(super) async fn confirm(&self, caller: &Caller, call: &ToolCall) -> Result<(), String> {
        let readable = serde_json::from_str::<Value>(call.arguments.get())
            .map(|arguments| format!("{arguments:#}"));
        let question = Confirmation {
            id: 0,
            host: call.host.clone(),
            server: call.tool.server.to_string(),
            tool: call.tool.tool.to_string(),
            arguments: readable.unwrap_or_else(|_| call.arguments.get().to_owned()),
        };
        let asking = async {
            match ask_host(caller, &call.tool.name, &question).await {
                Some(answer) => Some(answer),
                None => self.ask_in_app(question).await,
            }
        };
        let reason = match tokio::time::timeout(PATIENCE, asking).await {
            Ok(Some(true)) => return Ok(()),
            Ok(Some(false)) => "the user declined it. Do not try it again unless they ask",
            Ok(None) => {
                "it needs the user's consent (confirmTools), this host cannot ask for it, and the MCP Router app is not running"
            }
            Err(_) => "the user was asked for consent and gave no answer",
        };
        Err(format!("{} was not called: {reason}.", call.tool.name))
    }

    async fn ask_in_app(&self, question: Confirmation) -> Option<bool> {
        let (reply, answer) = oneshot::channel();
        let id = {
            let mut open = self.0.confirmations.as_ref()?.0.lock();
            open.last_id += 1;
            let id = open.last_id;
            open.questions
                .insert(id, (Confirmation { id, ..question }, reply));
            id
        };
        let _withdrawn = Withdrawal(self, id);
        self.services().status_changed();
        answer.await.ok()
    }
}

/// `None` if the host cannot ask.
async fn ask_host(caller: &Caller, name: &str, question: &Confirmation) -> Option<bool> {
    let Confirmation {
        server,
        tool,
        arguments,
        ..
    } = question;
    let message = format!("Run {name}?\n\nServer: {server}\nTool: {tool}\nArguments: {arguments}");
    let params = Object::default().with("message", &message).with(
        "requestedSchema",
        &json!({ "type": "object", "properties": {} }),
    );
    let answer = caller.ask("elicitation/create", params).await.ok()?;
    Some(Object::of(Some(&answer)).text("action").as_deref() == Some("accept"))
}

/// Takes a question out of the app when its call is cancelled or has waited too long.
struct Withdrawal<'a>(&'a Engine, u32);

impl Drop for Withdrawal<'_> {
    fn drop(&mut self) {
        self.0.answer_confirmation(self.1, false);
    }
}
