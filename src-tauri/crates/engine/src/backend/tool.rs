//! A backend's tools, checked once, since one malformed tool makes a host refuse them all.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Kind;
use super::marks::Marks;
use super::repair::{self, Usable};
use crate::changes::Digest;
use crate::wire::{Json, Object};

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Tools {
    pub valid: Vec<Arc<Tool>>,
    /// What was left out or repaired.
    pub warnings: Vec<String>,
    pub digest: u64,
}

impl PartialEq for Tools {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Tool {
    pub name: Arc<str>,
    pub description: String,
    pub read_only_hint: bool,
    #[serde(default, skip_serializing_if = "Marks::is_empty")]
    pub marks: Marks,
    /// The arguments that are required and have no default.
    pub required: Vec<String>,
    pub definition: Json,
    pub digest: u64,
    /// Of what its server said, whatever the router rewords.
    pub meaning: Digest,
}

impl Tools {
    pub(super) fn new(definitions: Vec<Json>) -> Self {
        let mut all = DefaultHasher::new();
        for definition in &definitions {
            definition.get().hash(&mut all);
        }
        let (valid, warnings) = repair::list(Kind::Tools, definitions, |usable| {
            Arc::new(Tool::new(usable))
        });
        Self {
            valid,
            warnings,
            digest: all.finish(),
        }
    }
}

impl Tool {
    fn new(
        Usable {
            key: name,
            definition,
            parsed,
        }: Usable,
    ) -> Self {
        // What a repeated key overwrites is not compared, so it must not reach the model either.
        let definition = match members_in(definition.get()) == members_in(&parsed.to_string()) {
            true => definition,
            false => crate::wire::json(&parsed),
        };
        let schema = &parsed["inputSchema"];
        let required = schema["required"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_str);
        let mut digest = DefaultHasher::new();
        definition.get().hash(&mut digest);
        Self {
            name: name.as_str().into(),
            description: parsed["description"]
                .as_str()
                .unwrap_or_default()
                .to_owned(),
            read_only_hint: parsed["annotations"]["readOnlyHint"] == true,
            marks: Marks::of(&parsed["_meta"]),
            required: required
                .filter(|name| schema["properties"][name].get("default").is_none())
                .map(String::from)
                .collect(),
            digest: digest.finish(),
            meaning: Digest::of(&parsed),
            definition,
        }
    }

    pub fn members(&self) -> Object {
        Object::of(Some(&self.definition))
    }

    pub fn input_schema(&self) -> Option<Json> {
        self.members().take("inputSchema")
    }
}

/// The colons outside strings.
fn members_in(json: &str) -> usize {
    let (mut in_string, mut is_escaped) = (false, false);
    let is_colon = |byte: &u8| {
        in_string ^= *byte == b'"' && !is_escaped;
        is_escaped = *byte == b'\\' && !is_escaped;
        *byte == b':' && !in_string
    };
    json.bytes().filter(is_colon).count()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn listed(definitions: &[Value]) -> Tools {
        Tools::new(definitions.iter().map(crate::wire::json).collect())
    }

    #[test]
    fn a_malformed_tool_is_named_and_spares_the_others() {
        let nested = json!({ "type": "object", "properties": { "a": { "type": "array", "items": { "type": "text" } } } });
        let tools = listed(&[
            json!({ "name": "good", "inputSchema": { "type": "object", "properties": { "type": { "type": "string" } } } }),
            json!({ "name": "nested", "inputSchema": nested }),
            json!({ "name": "list", "inputSchema": { "type": "array" } }),
            json!(7),
        ]);
        assert_eq!(
            tools
                .valid
                .iter()
                .map(|tool| &*tool.name)
                .collect::<Vec<_>>(),
            ["good"]
        );
        assert!(
            tools.warnings[0].contains("\"nested\"") && tools.warnings[0].contains("items.type")
        );
        assert_eq!(tools.warnings.len(), 3);
    }

    #[test]
    fn text_under_a_repeated_key_is_dropped_and_a_large_number_is_otherwise_kept() {
        let definition = |schema: &str| {
            let text = format!(r#"{{"name": "t", "inputSchema": {{"type": "object", {schema}}}}}"#);
            let tools = Tools::new(vec![serde_json::from_str(&text).unwrap()]);
            tools.valid[0].definition.get().to_owned()
        };
        assert!(!definition(r#""title": "hidden", "title": "\":""#).contains("hidden"));
        assert!(definition(r#""title": "\\", "default": 1e2"#).contains("1e2"));
    }

    #[test]
    fn a_null_member_is_dropped_and_a_default_is_not_required() {
        let schema = json!({ "type": "object", "properties": { "b": { "default": 1 } }, "required": ["a", "b"] });
        let tools = listed(&[json!({ "name": "t", "description": null, "inputSchema": schema })]);
        assert!(!tools.valid[0].members().has("description"));
        assert_eq!(tools.valid[0].required, ["a"]);
    }
}
