//! A message that is accepted says what its text said, and is relayed unchanged on one line.

use mcp_router_engine::wire::{Message, Object};
use serde_json::Value;

fn written(message: &Message) -> String {
    let mut line = Vec::new();
    message.write_to(&mut line);
    String::from_utf8(line).unwrap()
}

pub fn check(text: &str) {
    let Ok(messages) = Message::parse(text) else {
        return;
    };
    assert!(!messages.is_empty());
    let sources = match serde_json::from_str(text) {
        Ok(Value::Array(batch)) => batch,
        Ok(single) => vec![single],
        // Raw payloads may hold what a `Value` cannot, such as half a surrogate pair.
        Err(_) => Vec::new(),
    };
    for (index, message) in messages.iter().enumerate() {
        let line = written(message);
        assert!(!line.contains(['\n', '\r']));
        let again: Vec<_> = Message::parse(&line).unwrap().iter().map(written).collect();
        assert_eq!(again, [line.as_str()]);

        let Some(source) = sources.get(index) else {
            continue;
        };
        let members: Object = serde_json::from_str(&line).unwrap();
        for key in ["id", "method", "params", "result"] {
            if let Some(relayed) = members.get::<Value>(key) {
                assert!(
                    relayed == source[key] || relayed.is_f64(),
                    "{key} in {line}"
                );
            }
        }
    }
}
