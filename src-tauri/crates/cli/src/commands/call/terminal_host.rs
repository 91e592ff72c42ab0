//! The host's side of one call, with the terminal as the place to ask the user.

use mcp_router_engine::wire::{Json, Link, Message, Object, Outcome, RpcError, json, revision};
use serde_json::{Value, json};

use crate::failure::Failure;
use crate::output::printable;
use crate::question::yes_or_no;
use crate::shim::launch::answer_for_variables;

/// What `hosts`, in an entry or a profile, calls the command line.
const CLIENT_NAME: &str = "mcp-router";

pub async fn call(mut link: Link, tool: &str, arguments: Json) -> Result<Json, Failure> {
    // It offers to ask even without a terminal, so that the question is refused here, and does not
    // wait in the app's window.
    let greeting = json!({
        "protocolVersion": revision::LEGACY[0],
        "capabilities": { "elicitation": {} },
        "clientInfo": { "name": CLIENT_NAME, "version": env!("CARGO_PKG_VERSION") },
    });
    exchange(
        &mut link,
        Message::request(1, "initialize", json(&greeting)),
    )
    .await?;
    send(
        &link,
        Message::notification("notifications/initialized", None),
    )
    .await;
    let params = (Object::default().with("name", tool)).with("arguments", &arguments);
    exchange(
        &mut link,
        Message::request(2, "tools/call", params.to_json()),
    )
    .await
}

/// If the engine has gone, the next read says so.
async fn send(link: &Link, message: Message) {
    let _ = link.outgoing.send(message.into()).await;
}

/// Sends a request, and answers the engine's own until the response comes.
async fn exchange(link: &mut Link, request: Message) -> Result<Json, Failure> {
    send(link, request).await;
    while let Some(frame) = link.incoming.recv().await {
        if let Some(answer) = answer_for_variables(&frame.message) {
            send(link, answer).await;
            continue;
        }
        match frame.message {
            Message::Response { outcome, .. } => return Ok(outcome?),
            Message::Request { id, method, params } => {
                let answering = move || answer(&method, &Object::of(params.as_deref()));
                let outcome = tokio::task::spawn_blocking(answering).await?;
                send(link, Message::response(id, outcome)).await;
            }
            Message::Notification { .. } => {}
        }
    }
    Err(Failure::new(
        "the engine ended before it answered, so the tool may or may not have run",
    ))
}

fn answer(method: &str, params: &Object) -> Outcome {
    match method {
        "ping" => Ok(json(&json!({}))),
        "elicitation/create" => Ok(json(&ask(params))),
        _ => Err(RpcError::method_not_found(method)),
    }
}

/// Only a form that is one yes or no, as the router's own is, can be filled in here.
fn ask(params: &Object) -> Value {
    let message = printable(&params.text("message").unwrap_or_default());
    let schema: Value = params.get("requestedSchema").unwrap_or_default();
    let fields: Vec<_> = (schema["properties"].as_object().into_iter().flatten()).collect();
    let refusal = match fields[..] {
        [(name, field)] if field["type"] == "boolean" => match yes_or_no(&format!("{message}\n")) {
            Some(true) => return json!({ "action": "accept", "content": { name: true } }),
            Some(false) => return json!({ "action": "decline" }),
            None => "It needs your consent, and there is no terminal to ask at",
        },
        _ => "The server asks for more than yes or no, which takes a host",
    };
    let subject = message.lines().next().unwrap_or_default();
    eprintln!("{refusal}: {subject}");
    json!({ "action": "decline" })
}
