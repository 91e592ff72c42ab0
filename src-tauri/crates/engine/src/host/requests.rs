//! Which code answers which of a host's requests.

use std::sync::Arc;

use super::caller::HostCaller;
use super::rounds::Work;
use super::span::HostSpan;
use super::{Connection, announce, greeting, prompts, resources, results, roots, subscriptions};
use crate::backend::{Caller, Kind};
use crate::tools::Call;
use crate::wire::{Id, Object, Outcome, RpcError};

/// `params` is without `_meta`, which the caller has.
pub(super) async fn answer(
    connection: &Arc<Connection>,
    mut caller: HostCaller,
    id: &Id,
    method: &str,
    params: Object,
) -> Outcome {
    let span = HostSpan::begin(connection, &mut caller, id, method, &params);
    let identity = caller.envelope().identity.clone();
    if !matches!(method, "initialize" | "server/discover" | "ping") {
        roots::wait_until_settled(connection).await;
    }
    let outcome = match (method, identity.is_modern()) {
        ("initialize", false) | ("server/discover", true) => {
            Ok(Box::pin(greeting::greet(connection, &identity))
                .await
                .to_json())
        }
        ("ping", false) => Ok(Object::default().to_json()),
        ("tools/call" | "prompts/get" | "resources/read", true) => {
            answer_in_rounds(connection, caller, method, params).await
        }
        ("subscriptions/listen", true) => {
            Box::pin(subscriptions::listen(
                connection,
                Arc::new(caller),
                id,
                &params,
            ))
            .await
        }
        _ => serve(connection, Arc::new(caller), method, params).await,
    };
    let outcome = results::for_revision(outcome, method, &identity);
    if let Some(span) = span {
        span.end(&outcome);
    }
    outcome
}

/// These may need the host's input, which in 2026-07-28 ends the request and brings another.
async fn answer_in_rounds(
    connection: &Arc<Connection>,
    caller: HostCaller,
    method: &str,
    params: Object,
) -> Outcome {
    let named = params.text("name").or(params.text("uri"));
    let (subject, rounds) = (
        format!("{method} {}", named.unwrap_or_default()),
        &connection.hosts.rounds,
    );
    let work = rounds
        .resume(&subject, &params, &caller)?
        .unwrap_or_else(|| {
            let (connection, method) = (connection.clone(), method.to_owned());
            Work::start(subject, caller, |caller| async move {
                roots::learn_within(&connection, &*caller).await;
                serve(&connection, caller, &method, params).await
            })
        });
    rounds.drive(work).await
}

async fn serve(
    connection: &Arc<Connection>,
    caller: Arc<dyn Caller>,
    method: &str,
    mut params: Object,
) -> Outcome {
    if method != "tools/call" {
        // Boxed, so that the task of each call does not carry room for all the others.
        return Box::pin(serve_other(connection, &caller, method, params)).await;
    }
    let unnamed = || RpcError::invalid_params("tools/call needs the \"name\" of a tool");
    let call = Call {
        caller: &caller,
        session: &connection.tools,
        name: params.text("name").ok_or_else(unnamed)?,
        arguments: params.take("arguments"),
        rest: params,
    };
    connection.hosts.dispatcher.answer(call).await
}

async fn serve_other(
    connection: &Arc<Connection>,
    caller: &Arc<dyn Caller>,
    method: &str,
    params: Object,
) -> Outcome {
    let tasks = &connection.hosts.backends.common.tasks;
    let backends = || Vec::from_iter(connection.tools.view().all_backends().cloned());
    match (method, caller.envelope().identity.is_modern()) {
        ("tools/list", _) => Ok(announce::list_tools(connection).await),
        ("prompts/list", _) => Ok(resources::list(connection, Kind::Prompts).await),
        ("resources/list", _) => Ok(resources::list(connection, Kind::Resources).await),
        ("resources/templates/list", _) => Ok(resources::list(connection, Kind::Templates).await),
        ("prompts/get", _) => prompts::get(connection, caller, params).await,
        ("resources/read", _) => resources::read(connection, caller, params).await,
        ("completion/complete", _) => prompts::complete(connection, caller, params).await,
        ("resources/subscribe", false) => {
            subscriptions::subscribe(connection, caller, &params).await
        }
        ("resources/unsubscribe", false) => {
            let uri = params.text("uri").unwrap_or_default();
            connection.state.lock().subscriptions.remove(&uri);
            Ok(Object::default().to_json())
        }
        ("logging/setLevel", false) => set_log_level(connection, &params),
        ("tasks/list", false) => Ok(tasks.list(&backends(), caller).await),
        ("tasks/get" | "tasks/cancel", _) | ("tasks/result", false) | ("tasks/update", true) => {
            tasks.serve(&backends(), method, params, caller).await
        }
        _ => Err(RpcError::method_not_found(method)),
    }
}

fn set_log_level(connection: &Connection, params: &Object) -> Outcome {
    let unknown = || RpcError::invalid_params("level must be a log level, such as \"info\"");
    connection.state.lock().log_level = Some(params.get("level").ok_or_else(unknown)?);
    let view = connection.tools.view();
    for backend in view.all_backends() {
        if let Some(lease) = backend.running(&view.viewer) {
            backend.ask_for_logs(&lease, &view.viewer);
        }
    }
    Ok(Object::default().to_json())
}
