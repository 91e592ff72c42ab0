//! One JSON-RPC message: reading it from text and writing it back.

use rmcp::model::ErrorCode;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;

use super::{Json, Object, RpcError, lenient};
use crate::limits::{MAX_BATCH_LENGTH, MAX_MESSAGE_BYTES, MAX_NESTING};

/// The members that make a result a list or a greeting.
const DESCRIBING_MEMBERS: [&str; 5] = [
    "tools",
    "prompts",
    "resources",
    "resourceTemplates",
    "capabilities",
];

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Id {
    Number(serde_json::Number),
    Text(String),
}

impl Id {
    /// The number of a request that the router sent. Some peers echo it as a string.
    pub fn number(&self) -> Option<u64> {
        match self {
            Self::Number(number) => number.as_u64(),
            Self::Text(text) => text.parse().ok(),
        }
    }
}

impl From<u64> for Id {
    fn from(number: u64) -> Self {
        Self::Number(number.into())
    }
}

/// What a request was answered with.
pub type Outcome = Result<Json, RpcError>;

#[derive(Clone, Debug)]
pub enum Message {
    Request {
        id: Id,
        method: String,
        params: Option<Json>,
    },
    Notification {
        method: String,
        params: Option<Json>,
    },
    /// Without an id, it is the error for a message that could not be read.
    Response { id: Option<Id>, outcome: Outcome },
}

/// Why some text is not a message.
#[derive(Debug, thiserror::Error)]
pub enum Unreadable {
    #[error("the message is larger than the limit of {} MiB", MAX_MESSAGE_BYTES >> 20)]
    TooLarge,
    #[error("the message is nested deeper than the limit of {MAX_NESTING} levels")]
    TooDeep,
    #[error("the batch is longer than the limit of {MAX_BATCH_LENGTH} messages")]
    TooMany,
    #[error("the message is not JSON (line {}, column {})", .0.line(), .0.column())]
    NotJson(serde_json::Error),
    #[error("the message is not a JSON-RPC 2.0 request, notification or response")]
    NotJsonRpc,
}

impl From<serde_json::Error> for Unreadable {
    fn from(error: serde_json::Error) -> Self {
        if error.is_data() {
            Self::NotJsonRpc
        } else {
            Self::NotJson(error)
        }
    }
}

impl From<&Unreadable> for RpcError {
    fn from(cause: &Unreadable) -> Self {
        match cause {
            Unreadable::NotJson(_) => Self::new(ErrorCode::PARSE_ERROR, cause),
            _ => Self::new(ErrorCode::INVALID_REQUEST, cause),
        }
    }
}

#[derive(Deserialize)]
struct Incoming {
    #[serde(rename = "jsonrpc")]
    _version: serde::de::IgnoredAny,
    id: Option<Id>,
    method: Option<String>,
    params: Option<Json>,
    #[serde(default, deserialize_with = "even_if_null")]
    result: Option<Json>,
    error: Option<Json>,
}

fn even_if_null<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Json>, D::Error> {
    Json::deserialize(deserializer).map(Some)
}

impl TryFrom<Incoming> for Message {
    type Error = Unreadable;

    fn try_from(incoming: Incoming) -> Result<Self, Unreadable> {
        let Incoming {
            id,
            method,
            params,
            result,
            error,
            ..
        } = incoming;
        match (id, method, result, error) {
            (Some(id), Some(method), ..) => Ok(Self::Request { id, method, params }),
            (None, Some(method), ..) => Ok(Self::Notification { method, params }),
            (id, None, _, Some(error)) => Ok(Self::Response {
                id,
                outcome: Err(RpcError::read(&error)),
            }),
            (id @ Some(_), None, Some(result), None) => Ok(Self::Response {
                id,
                outcome: Ok(result),
            }),
            _ => Err(Unreadable::NotJsonRpc),
        }
    }
}

impl Message {
    pub fn request(id: impl Into<Id>, method: &str, params: Json) -> Self {
        Self::Request {
            id: id.into(),
            method: method.to_owned(),
            params: Some(params),
        }
    }

    pub fn notification(method: &str, params: Option<Json>) -> Self {
        Self::Notification {
            method: method.to_owned(),
            params,
        }
    }

    pub fn response(id: Id, outcome: Outcome) -> Self {
        Self::Response {
            id: Some(id),
            outcome,
        }
    }

    /// Reads one message, or the several of a batch (which 2025-03-26 allows).
    pub fn parse(text: &str) -> Result<Vec<Self>, Unreadable> {
        if text.len() > MAX_MESSAGE_BYTES {
            return Err(Unreadable::TooLarge);
        }
        if is_too_deep(text.as_bytes()) {
            return Err(Unreadable::TooDeep);
        }
        if !text.trim_start().starts_with('[') {
            let message =
                Self::one(text).or_else(|cause| Self::with_finite_numbers(text).ok_or(cause));
            return Ok(vec![message?]);
        }
        // Counted first, because a parsed message takes many times the room of a short one's text.
        let items: Vec<serde::de::IgnoredAny> = serde_json::from_str(text)?;
        if items.len() > MAX_BATCH_LENGTH {
            return Err(Unreadable::TooMany);
        }
        let batch: Vec<&RawValue> = serde_json::from_str(text)?;
        // serde would take an array's items for a message's members.
        if batch.is_empty() || !batch.iter().all(|item| item.get().starts_with('{')) {
            return Err(Unreadable::NotJsonRpc);
        }
        batch.iter().map(|item| Self::one(item.get())).collect()
    }

    fn one(text: &str) -> Result<Self, Unreadable> {
        serde_json::from_str::<Incoming>(text)?.try_into()
    }

    /// One `NaN` does not cost a server a whole list, nor an error its words. A result that is
    /// only relayed is never altered, so there it makes the message unreadable.
    fn with_finite_numbers(text: &str) -> Option<Self> {
        let message = Self::one(&lenient::finite_numbers(text)?).ok()?;
        let Self::Response { outcome, .. } = &message else {
            return None;
        };
        let describes = |result: &Json| {
            let members = Object::of(Some(result));
            !members.has("content") && DESCRIBING_MEMBERS.iter().any(|key| members.has(key))
        };
        outcome.as_ref().map_or(true, describes).then_some(message)
    }

    /// Appends the message as JSON on one line, without a line end.
    pub fn write_to(&self, buffer: &mut Vec<u8>) {
        let mut from = buffer.len();
        serde_json::to_writer(&mut *buffer, self).expect("a message is valid JSON");
        // A payload that came over HTTP may be pretty-printed. Inside strings, line ends are escaped.
        while let Some(found) = memchr::memchr2(b'\n', b'\r', &buffer[from..]) {
            from += found;
            buffer[from] = b' ';
        }
    }
}

impl Serialize for Message {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeMap;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("jsonrpc", "2.0")?;
        let (method, params): (&str, Option<&RawValue>) = match self {
            Self::Request { id, method, params } => {
                map.serialize_entry("id", id)?;
                (method, params.as_deref())
            }
            Self::Notification { method, params } => (method, params.as_deref()),
            Self::Response { id, outcome } => {
                map.serialize_entry("id", id)?;
                match outcome {
                    Ok(result) => map.serialize_entry("result", result)?,
                    Err(error) => map.serialize_entry("error", error)?,
                }
                return map.end();
            }
        };
        map.serialize_entry("method", method)?;
        if let Some(params) = params {
            map.serialize_entry("params", params)?;
        }
        map.end()
    }
}

/// Raw payloads are skipped without recursion here, but the peer that receives them may recurse.
fn is_too_deep(text: &[u8]) -> bool {
    if memchr::memchr2_iter(b'[', b'{', text)
        .nth(MAX_NESTING)
        .is_none()
    {
        return false;
    }
    let (mut depth, mut in_string, mut escaped) = (0usize, false, false);
    text.iter().any(|byte| {
        match byte {
            _ if escaped => escaped = false,
            b'\\' if in_string => escaped = true,
            b'"' => in_string = !in_string,
            b'[' | b'{' if !in_string => depth += 1,
            b']' | b'}' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth > MAX_NESTING
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn relayed(text: &str) -> String {
        let mut buffer = Vec::new();
        Message::parse(text).unwrap()[0].write_to(&mut buffer);
        String::from_utf8(buffer).unwrap()
    }

    #[test]
    fn payloads_keep_their_bytes() {
        let text = r#"{"jsonrpc":"2.0","id":"a","result":{"z":1.10, "big":123456789012345678901234567890,"s":"\ud83d"}}"#;
        assert_eq!(relayed(text), text);
    }

    #[test]
    fn a_pretty_printed_payload_is_written_on_one_line() {
        let text = "{\"jsonrpc\":\"2.0\",\"method\":\"m\",\"params\":{\r\n\"a\":\"x\\ny\"\n}}";
        assert_eq!(
            relayed(text),
            r#"{"jsonrpc":"2.0","method":"m","params":{  "a":"x\ny" }}"#
        );
    }

    #[test]
    fn a_json_log_line_is_no_message() {
        for log in [
            r#"{"level":"info","id":1,"result":"ok"}"#,
            r#"{"jsonrpc":"2.0","id":1}"#,
            "[]",
            "[[0,1,null,null,2,null]]",
            "7",
        ] {
            assert!(
                matches!(Message::parse(log), Err(Unreadable::NotJsonRpc)),
                "{log}"
            );
        }
    }

    #[test]
    fn only_brackets_outside_strings_count_as_nesting() {
        let with = |params: String| {
            Message::parse(&format!(
                r#"{{"jsonrpc":"2.0","method":"m","params":{params}}}"#
            ))
        };
        let nested = |depth: usize| "[".repeat(depth) + &"]".repeat(depth);
        assert!(with(nested(MAX_NESTING - 1)).is_ok());
        assert!(matches!(
            with(nested(MAX_NESTING)),
            Err(Unreadable::TooDeep)
        ));
        assert!(with(format!(r#"["\"{}"]"#, "[".repeat(2 * MAX_NESTING))).is_ok());
    }
}
