//! Asks the user before a tool runs: through the host, or else in the app.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::sync::oneshot;

use crate::Confirmation;
use crate::backend::Caller;
use crate::catalogue::Rule;
use crate::plugins::ToolCall;
use crate::services::Services;
use crate::wire::Object;

const PATIENCE: Duration = Duration::from_secs(120);
/// The form's one field. It is required, since a host may accept an empty form unseen.
const FIELD: &str = "allow";

/// An error is the refusal, worded for the model.
pub(super) async fn ask(
    caller: &dyn Caller,
    app: Option<&Confirmations>,
    call: &ToolCall,
    rule: &Rule,
) -> Result<(), String> {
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
            None => app?.ask(question).await,
        }
    };
    let reason = match tokio::time::timeout(PATIENCE, asking).await {
        Ok(Some(true)) => return Ok(()),
        Ok(Some(false)) => {
            "the user declined it, or the host did for them. Do not try it again unless they ask"
                .into()
        }
        Ok(None) => format!(
            "it needs the user's consent ({rule}), this host cannot ask for it, and the MCP Router app is not running"
        ),
        Err(_) => "the user was asked for consent and gave no answer".into(),
    };
    Err(format!("{} was not called: {reason}.", call.tool.name))
}

/// `None` if the host cannot ask, or has accepted the form with nobody filling it in.
async fn ask_host(caller: &dyn Caller, name: &str, question: &Confirmation) -> Option<bool> {
    let Confirmation {
        server,
        tool,
        arguments,
        ..
    } = question;
    let message = format!("Run {name}?\n\nServer: {server}\nTool: {tool}\nArguments: {arguments}");
    let field = json!({ "type": "boolean", "title": "Allow this call" });
    let form = json!({ "type": "object", "properties": { FIELD: field }, "required": [FIELD] });
    let params = (Object::default().with("message", &message)).with("requestedSchema", &form);
    let answer = Object::of(Some(&caller.ask("elicitation/create", params).await.ok()?));
    match answer.text("action").as_deref() {
        Some("accept") => answer.get::<Object>("content")?.get(FIELD),
        _ => Some(false),
    }
}

/// The questions that wait in the app.
pub(crate) struct Confirmations {
    services: Arc<Services>,
    open: Mutex<Open>,
}

#[derive(Default)]
struct Open {
    last_id: u32,
    questions: BTreeMap<u32, (Confirmation, oneshot::Sender<bool>)>,
}

impl Confirmations {
    pub fn new(services: &Arc<Services>) -> Self {
        Self {
            services: services.clone(),
            open: Mutex::default(),
        }
    }

    pub fn waiting(&self) -> Vec<Confirmation> {
        let open = self.open.lock();
        let questions = open.questions.values();
        questions.map(|(question, _)| question.clone()).collect()
    }

    pub fn answer(&self, id: u32, allow: bool) {
        if let Some((_, reply)) = self.open.lock().questions.remove(&id) {
            let _ = reply.send(allow);
            self.services.status_changed();
        }
    }

    async fn ask(&self, question: Confirmation) -> Option<bool> {
        let (reply, answer) = oneshot::channel();
        let id = {
            let mut open = self.open.lock();
            open.last_id += 1;
            let id = open.last_id;
            (open.questions).insert(id, (Confirmation { id, ..question }, reply));
            id
        };
        let _guard = WithdrawOnDrop(self, id);
        self.services.status_changed();
        answer.await.ok()
    }
}

/// Takes a question out of the app when its call is cancelled or has waited too long.
struct WithdrawOnDrop<'a>(&'a Confirmations, u32);

impl Drop for WithdrawOnDrop<'_> {
    fn drop(&mut self) {
        self.0.answer(self.1, false);
    }
}
