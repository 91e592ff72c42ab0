//! A JSON-RPC response, and the questions that tests ask of it.

use std::fmt;

use serde_json::Value;

/// A whole response, error or result.
#[derive(Clone, Debug, PartialEq)]
pub struct Reply(pub Value);

impl Reply {
    /// Neither a protocol error nor a tool result with `isError`.
    pub fn is_ok(&self) -> bool {
        self.0
            .get("result")
            .is_some_and(|result| result["isError"] != true)
    }

    /// The result. Panics unless [`is_ok`](Self::is_ok).
    #[track_caller]
    pub fn result(&self) -> Value {
        assert!(self.is_ok(), "the request failed: {self}");
        self.0["result"].clone()
    }

    /// The text blocks of a successful tool result.
    #[track_caller]
    pub fn text(&self) -> String {
        text_of(&self.result())
    }

    /// The `structuredContent` of a successful tool result.
    #[track_caller]
    pub fn structured(&self) -> Value {
        self.result()["structuredContent"].take()
    }

    /// What a failed request says, in either form. Panics if it succeeded.
    #[track_caller]
    pub fn failure(&self) -> String {
        assert!(!self.is_ok(), "the request should have failed: {self}");
        match self.0["error"]["message"].as_str() {
            Some(message) => message.to_owned(),
            None => text_of(&self.0["result"]),
        }
    }
}

impl fmt::Display for Reply {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:.2000}", self.0.to_string())
    }
}

/// The string under `key` in each object of a JSON array that has one.
#[track_caller]
pub fn strings(list: &Value, key: &str) -> Vec<String> {
    let Some(items) = list.as_array() else {
        panic!("not an array: {list}")
    };
    items
        .iter()
        .filter_map(|item| item[key].as_str())
        .map(str::to_owned)
        .collect()
}

/// The JSON on each line.
pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| line.parse().unwrap()).collect()
}

#[track_caller]
fn text_of(result: &Value) -> String {
    strings(&result["content"], "text").join("\n")
}
