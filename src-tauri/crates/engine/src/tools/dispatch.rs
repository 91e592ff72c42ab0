//! The one path of a tool call: resolve, policy, plugins, consent, send, shape the result, record.

use std::sync::Arc;

use mcp_router_telemetry::CallOutcome;

use super::own::{self, CALL_READ_TOOL, CALL_TOOL};
use super::record::Record;
use super::{
    Confirmations, KeptResults, RecentCalls, ToolSession, consent, renewal, resolve, results, send,
    shape,
};
use crate::backend::{Caller, with_fixed_arguments};
use crate::catalogue::{Access, ListedTool, Reach, Rule, View};
use crate::plugins::{Chain, ToolCall};
use crate::search::Search;
use crate::wire::content::error_result;
use crate::wire::{Json, Object, Outcome};

pub(crate) struct Dispatcher {
    pub search: Arc<Search>,
    /// `None` without an app to ask in.
    pub confirmations: Option<Confirmations>,
    pub results: Arc<KeptResults>,
    pub recent: Arc<RecentCalls>,
}

/// A call as it was asked for.
pub(crate) struct Call<'a> {
    pub caller: &'a Arc<dyn Caller>,
    pub session: &'a ToolSession,
    pub name: String,
    pub arguments: Option<Json>,
    /// The other members of the request's params, which pass through.
    pub rest: Object,
}

impl Dispatcher {
    pub async fn answer(&self, call: Call<'_>) -> Outcome {
        renewal::renew_old_lists(call.session);
        match own::named(&call.name, call.session) {
            Some(own) => (own.handler)(self, call).await,
            None => self.call(call, Reach::ByName).await,
        }
    }

    pub(super) async fn call(&self, call: Call<'_>, reach: Reach) -> Outcome {
        self.recorded(call, |call| self.call_backend(call, reach))
            .await
    }

    /// Shows the call among the recent ones, while the user has them recorded.
    pub(super) async fn recorded<'a, Work: Future<Output = Outcome>>(
        &self,
        call: Call<'a>,
        work: impl FnOnce(Call<'a>) -> Work,
    ) -> Outcome {
        let recording = self.recent.begin(&call);
        let outcome = work(call).await;
        recording.inspect(|recording| recording.end(&outcome));
        outcome
    }

    async fn call_backend(&self, mut call: Call<'_>, reach: Reach) -> Outcome {
        let (view, tool) = match resolve::tool(call.session, &call.name).await {
            Ok(resolved) => resolved,
            Err(message) => return Ok(error_result(&message)),
        };
        let (listed, plugins) = (view.tool(tool), self.search.plugins.chain());
        let Some(arguments) = as_object(call.arguments.take()) else {
            let name = &listed.names.name;
            return Ok(error_result(&format!(
                "The arguments of {name} must be a JSON object."
            )));
        };
        let change = (view.server(listed.server).entry.overrides()).get(&*listed.names.tool);
        let arguments = with_fixed_arguments(arguments, change);
        let sent = ToolCall {
            host: view.viewer.label().to_owned(),
            tool: listed.names.clone(),
            arguments,
        };
        let searches = call.session.trail.take_for(&listed.names.name);
        let mut record = Record::begin(call.session, &view, &plugins, sent);
        let checked = self.check(&call, &view, tool, reach, &plugins, record.call());
        let (outcome, answer) = match checked.await {
            Err(refusal) => (CallOutcome::Refused, Ok(error_result(&refusal))),
            Ok(()) => {
                let mut params = call.rest.with("name", &listed.names.tool);
                params.set_raw("arguments", record.call().arguments.clone());
                send::call(call.caller, call.session, &view, (listed, reach), params).await
            }
        };
        let shaped = answer.as_ref().ok().and_then(|result| {
            let linked = shape::result(call.session, &view, &listed.names.server, result);
            let whole = linked.as_ref().unwrap_or(result);
            results::limit(&self.results, call.session, &view, listed, whole).or(linked)
        });
        record.end(outcome, answer.as_ref().ok()).await;
        if let Some(searches) = searches {
            let succeeded = outcome == CallOutcome::Ok;
            Box::pin(call.session.learn(searches, &listed.names.name, succeeded)).await;
        }
        (shaped.map_or(answer, Ok)).map_err(|error| results::limit_error(&view, listed, error))
    }

    /// Policy, plugins and consent. An error is the refusal, worded for the model.
    async fn check(
        &self,
        call: &Call<'_>,
        view: &View,
        tool: usize,
        reach: Reach,
        plugins: &Chain,
        sent: &mut ToolCall,
    ) -> Result<(), String> {
        let listed = view.tool(tool);
        let access = view.access(tool, reach);
        if let Access::Hidden(rule) = &access {
            return Err(refusal(&listed.names.name, rule));
        }
        plugins.before_call(sent).await?;
        check_required(listed, sent)?;
        // The user's own call is their consent.
        if let (Access::AskFirst(rule), false) = (&access, view.viewer.is_user()) {
            let app = self.confirmations.as_ref();
            Box::pin(consent::ask(&**call.caller, app, sent, rule)).await?;
            // The question may have been open for minutes.
            Box::pin(resolve::tool(call.session, &listed.names.name)).await?;
        }
        Ok(())
    }
}

pub(super) fn refusal(name: &str, rule: &Rule) -> String {
    match rule {
        Rule::NotReadOnly => format!(
            "{name} is not marked read-only, so {CALL_READ_TOOL} does not run it. Use {CALL_TOOL}."
        ),
        Rule::Mark => {
            format!("{name} is for its server's own app page, so the model cannot call it.")
        }
        rule => format!("The user has switched {name} off ({rule}), so it cannot be called."),
    }
}

fn check_required(listed: &ListedTool, sent: &ToolCall) -> Result<(), String> {
    let required = &listed.tool.required;
    if required.is_empty() {
        return Ok(());
    }
    let given = Object::of(Some(&sent.arguments));
    let missing: Vec<_> = required.iter().filter(|name| !given.has(name)).collect();
    if missing.is_empty() {
        return Ok(());
    }
    let (name, schema) = (
        &listed.names.name,
        listed.tool.input_schema().unwrap_or_default(),
    );
    Err(format!(
        "{name} was not called: it lacks the required {missing:?}.\nInput schema: {schema}"
    ))
}

/// Models sometimes send the arguments as a string of JSON.
fn as_object(arguments: Option<Json>) -> Option<Json> {
    let text = match arguments {
        Some(raw) if raw.get().starts_with('{') => return Some(raw),
        Some(raw) => serde_json::from_str::<Option<String>>(raw.get())
            .ok()?
            .unwrap_or_default(),
        None => String::new(),
    };
    let text = if text.trim().is_empty() { "{}" } else { &text };
    serde_json::from_str::<Json>(text)
        .ok()
        .filter(|raw| raw.get().starts_with('{'))
}
