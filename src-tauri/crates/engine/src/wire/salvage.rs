//! Finds whose message a refused line was, so that its sender or its waiter gets an answer.

use super::Id;

/// How much of each end of a line is searched.
pub(super) const EDGE_BYTES: usize = 256;

#[derive(Debug, PartialEq)]
pub(crate) enum Owner {
    Request(Id),
    Response(Id),
    /// An id with no method and no payload, as JavaScript writes a result that is `undefined`.
    Empty(Id),
}

pub(crate) fn owner_of(text: &[u8]) -> Option<Owner> {
    let edge = text.len().min(EDGE_BYTES);
    owner(&text[..edge], &text[text.len() - edge..])
}

/// SDKs write the id either before the payload or last of all.
fn owner(head: &[u8], tail: &[u8]) -> Option<Owner> {
    let (head, tail) = (String::from_utf8_lossy(head), String::from_utf8_lossy(tail));
    // A log line may quote a message, after some words or under a key of its own.
    let first_key = head.trim_start().strip_prefix('{')?.split('"').nth(1)?;
    if !["jsonrpc", "id", "method", "params", "result", "error"].contains(&first_key) {
        return None;
    }
    if !head.contains("\"jsonrpc\"") && !tail.contains("\"jsonrpc\"") {
        return None;
    }
    let payload = ["\"params\"", "\"result\"", "\"error\""]
        .into_iter()
        .filter_map(|key| Some((head.find(key)?, key)))
        .min();
    let Some((payload_at, key)) = payload else {
        let id = last_id(&head).filter(|_| !head.contains("\"method\""));
        return id.map(Owner::Empty);
    };
    let id = last_id(&head[..payload_at]).or_else(|| last_id(tail.rsplit(['}', ']']).nth(1)?))?;
    Some(match key {
        "\"params\"" => Owner::Request(id),
        _ => Owner::Response(id),
    })
}

fn last_id(members: &str) -> Option<Id> {
    let value = members
        .rsplit_once("\"id\"")?
        .1
        .trim_start()
        .strip_prefix(':')?;
    serde_json::Deserializer::from_str(value)
        .into_iter()
        .next()?
        .ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_log_line_that_quotes_a_message_belongs_to_nobody() {
        let message = r#"{"jsonrpc":"2.0","id":3,"result":{}}"#;
        for line in [
            format!("sending {message}"),
            format!(r#"{{"level":"debug","sent":{message}}}"#),
        ] {
            assert_eq!(owner(line.as_bytes(), line.as_bytes()), None);
        }
    }

    #[test]
    fn finds_the_id_at_either_end_but_not_inside_the_payload() {
        let first = owner(
            br#"{"jsonrpc": "2.0", "id": "a", "method": "m", "params": {"id": 9"#,
            b"x\"}}",
        );
        assert_eq!(first, Some(Owner::Request(Id::Text("a".into()))));
        let last = owner(
            br#"{"result":{"id":9,"#,
            br#"x","id":8},"jsonrpc":"2.0","id":7}"#,
        );
        assert_eq!(last, Some(Owner::Response(7.into())));
        assert_eq!(
            owner(
                br#"{"jsonrpc":"2.0","method":"m","params":{"id":9,"#,
                br#"x","id":8}}"#
            ),
            None
        );
    }
}
