//! No bytes keep the next line from being read, and a refused message is answered under its own id.

use crate::fixtures::{exact_json, fields};
use mcp_router_engine::limits::MAX_NESTING;
use mcp_router_engine::wire::{Garbage, Id, Message, over_lines};
use tokio::io::AsyncReadExt;

const LAST: &str = r#"{"jsonrpc":"2.0","method":"the last line"}"#;

/// What is delivered before the last line, and what is sent back.
fn read(input: &[u8]) -> (Vec<Message>, Vec<Message>) {
    let stream = std::io::Cursor::new([input, b"\n", LAST.as_bytes()].concat());
    let runtime = tokio::runtime::Builder::new_current_thread().build();
    runtime.unwrap().block_on(async {
        let (writer, mut peer) = tokio::io::duplex(1 << 20);
        let (mut link, _) = over_lines(stream, writer, Garbage::Refuse);
        let mut delivered = Vec::new();
        while let Some(frame) = link.incoming.recv().await {
            delivered.push(frame.message);
        }
        drop(link);
        let last = delivered.pop();
        assert!(
            matches!(last, Some(Message::Notification { method, .. }) if method == "the last line")
        );
        let mut replies = String::new();
        peer.read_to_string(&mut replies).await.unwrap();
        let replies = replies
            .lines()
            .flat_map(|line| Message::parse(line).unwrap());
        (delivered, replies.collect())
    })
}

fn refused_ids(messages: &[Message]) -> Vec<&Id> {
    let ids = messages.iter().filter_map(|message| match message {
        Message::Response {
            id,
            outcome: Err(_),
        } => id.as_ref(),
        other => panic!("{other:?} is no refusal"),
    });
    ids.collect()
}

/// Puts the payload, nested too deep, in each envelope that the SDKs write.
fn salvage(id: &str, payload: &str) -> Option<()> {
    let id: Id = serde_json::from_value(exact_json(id)?).ok()?;
    let payload = exact_json(payload)?;
    let deep = "[".repeat(MAX_NESTING) + &"]".repeat(MAX_NESTING);
    let payload = format!(r#"{{"a":{payload},"deep":{deep},"z":{payload}}}"#);
    let written = serde_json::to_string(&id).unwrap();
    let is_usual =
        written.len() < 64 && !written.contains(['\\', '}', ']']) && id_is_no_key(&written);
    let member = format!(r#""jsonrpc":"2.0","id":{written}"#);
    for (is_request, line) in [
        (
            true,
            format!(r#"{{{member},"method":"m","params":{payload}}}"#),
        ),
        (
            true,
            format!(r#"{{"method":"m","params":{payload},{member}}}"#),
        ),
        (false, format!(r#"{{{member},"result":{payload}}}"#)),
        (false, format!(r#"{{"result":{payload},{member}}}"#)),
    ] {
        let (delivered, replies) = read(line.as_bytes());
        let (right, wrong) = if is_request {
            (replies, delivered)
        } else {
            (delivered, replies)
        };
        let answered = refused_ids(&right);
        assert!(
            answered == [&id] || (answered.is_empty() && !is_usual),
            "{line}"
        );
        assert!(refused_ids(&wrong).is_empty(), "{line}");
    }
    let notification = format!(r#"{{"jsonrpc":"2.0","method":"m","params":{payload}}}"#);
    let (delivered, replies) = read(notification.as_bytes());
    assert!(delivered.is_empty() && refused_ids(&replies).is_empty());
    Some(())
}

fn id_is_no_key(written: &str) -> bool {
    !["id", "params", "result", "error"].contains(&written.trim_matches('"'))
}

pub fn check(input: &[u8]) {
    let lines = input.split(|byte| *byte == b'\n').count();
    let (_, replies) = read(input);
    assert!(refused_ids(&replies).len() <= lines);
    let text = String::from_utf8_lossy(input);
    let [id, payload] = fields(&text);
    salvage(id, payload);
}
