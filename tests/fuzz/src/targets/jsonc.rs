//! JSON with comments reads as JSON does, and an edit of its text does what it would do to its value.

use crate::fixtures::{exact_json, fields, is_exact};
use mcp_router_config::jsonc::Document;
use serde_json::Value;

fn reread(document: &Document) -> Value {
    let again = Document::parse(&document.text()).unwrap();
    again.get(&[]).unwrap().clone()
}

pub fn check(input: &str) {
    let [text, key, value] = fields(input);
    let parsed = Document::parse(text);
    if let Some(strict) = exact_json(text).filter(Value::is_object) {
        assert_eq!(parsed.as_ref().unwrap().get(&[]), Some(&strict));
    }
    let (Ok(original), Some(value)) = (parsed, exact_json(value)) else {
        return;
    };
    assert_eq!(original.text(), text);
    let before = reread(&original);
    if !is_exact(&before) {
        return;
    }

    let (mut document, mut model) = (original.clone(), before.clone());
    document.set(&[key], &value);
    model[key] = value.clone();
    assert_eq!(reread(&document), model);

    document.remove(&[key]);
    model.as_object_mut().unwrap().remove(key);
    assert_eq!(reread(&document), model);
    if before.get(key).is_none() {
        let visible =
            |text: &str| text.replace(|c: char| c.is_whitespace() || ",{}".contains(c), "");
        assert_eq!(
            visible(&document.text()),
            visible(text),
            "a comment was lost"
        );
    }

    if value.is_object() {
        let mut document = original;
        document.set(&[], &value);
        assert_eq!(reread(&document), value);
    }
}
