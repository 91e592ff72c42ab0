//! A backend's tool definitions, checked once, since one malformed schema makes a model's API refuse them all.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::marks::Marks;
use crate::wire::{Json, Object};

const TYPES: [&str; 7] = [
    "object", "array", "string", "number", "integer", "boolean", "null",
];
const OPTIONAL_MEMBERS: [&str; 6] = [
    "title",
    "description",
    "annotations",
    "outputSchema",
    "icons",
    "_meta",
];
const MAX_WARNINGS: usize = 20;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Tools {
    pub valid: Vec<Arc<Tool>>,
    /// One for each tool that was left out.
    pub warnings: Vec<String>,
    pub digest: u64,
}

impl PartialEq for Tools {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Tool {
    pub name: Arc<str>,
    pub description: String,
    pub read_only_hint: bool,
    pub marks: Marks,
    /// The arguments that are required and have no default.
    pub required: Vec<String>,
    pub definition: Json,
    pub digest: u64,
}

impl Tools {
    pub(super) fn new(definitions: Vec<Json>) -> Self {
        let (mut tools, mut names, mut all) =
            (Self::default(), HashSet::new(), DefaultHasher::new());
        for definition in definitions {
            definition.get().hash(&mut all);
            match Tool::new(definition) {
                Ok(tool) if names.insert(tool.name.clone()) => tools.valid.push(Arc::new(tool)),
                Err(warning) if tools.warnings.len() < MAX_WARNINGS => tools.warnings.push(warning),
                _ => {}
            }
        }
        Self {
            digest: all.finish(),
            ..tools
        }
    }
}

impl Tool {
    fn new(mut definition: Json) -> Result<Self, String> {
        let mut members = Object::of(Some(&definition));
        let name = members
            .text("name")
            .filter(|name| !name.is_empty())
            .ok_or("a tool without a name is left out")?;
        let left_out = |cause: &str| format!("the tool {name:?} is left out: {cause}");
        let parsed: Value =
            serde_json::from_str(definition.get()).map_err(|error| left_out(&error.to_string()))?;
        let schema = &parsed["inputSchema"];
        if schema["type"] != "object" {
            return Err(left_out("its inputSchema must have \"type\": \"object\""));
        }
        check_schema(schema).map_err(|cause| left_out(&format!("in its inputSchema, {cause}")))?;
        for key in OPTIONAL_MEMBERS {
            match (key, parsed.get(key)) {
                // Several SDKs write null for "absent", and others refuse the whole list for it.
                (_, Some(Value::Null)) => {
                    members.take(key);
                    definition = members.to_json();
                }
                (_, None)
                | ("title" | "description", Some(Value::String(_)))
                | ("icons", Some(Value::Array(_)))
                | ("annotations" | "outputSchema" | "_meta", Some(Value::Object(_))) => {}
                _ => return Err(left_out(&format!("its {key} has the wrong type"))),
            }
        }
        let required = schema["required"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_str);
        let mut digest = DefaultHasher::new();
        definition.get().hash(&mut digest);
        Ok(Self {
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
            definition,
        })
    }

    pub fn members(&self) -> Object {
        Object::of(Some(&self.definition))
    }

    pub fn input_schema(&self) -> Option<Json> {
        self.members().take("inputSchema")
    }
}

/// The mistakes that model APIs refuse, wherever in the schema they are.
fn check_schema(schema: &Value) -> Result<(), String> {
    let members = match schema {
        Value::Bool(_) => return Ok(()),
        Value::Object(members) => members,
        _ => return Err("a schema is not an object".into()),
    };
    let is_type = |name: &Value| name.as_str().is_some_and(|name| TYPES.contains(&name));
    members
        .iter()
        .try_for_each(|(keyword, value)| match (keyword.as_str(), value) {
            ("type", Value::Array(names)) if names.iter().all(is_type) => Ok(()),
            ("type", name) if is_type(name) => Ok(()),
            ("required", Value::Array(names)) if names.iter().all(Value::is_string) => Ok(()),
            ("enum", Value::Array(_)) => Ok(()),
            ("properties" | "$defs" | "definitions", Value::Object(schemas)) => {
                schemas.values().try_for_each(check_schema)
            }
            ("anyOf" | "oneOf" | "allOf" | "items", Value::Array(schemas)) => {
                schemas.iter().try_for_each(check_schema)
            }
            ("items" | "additionalProperties", schema) => check_schema(schema),
            (
                "type" | "required" | "enum" | "properties" | "$defs" | "definitions" | "anyOf"
                | "oneOf" | "allOf",
                _,
            ) => Err(format!("a \"{keyword}\" is not valid JSON Schema")),
            _ => Ok(()),
        })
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
            json!({ "name": "bare" }),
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
        assert!(tools.warnings[0].contains("\"nested\"") && tools.warnings[0].contains("\"type\""));
        assert_eq!(tools.warnings.len(), 3);
    }

    #[test]
    fn a_null_member_is_dropped_and_a_default_is_not_required() {
        let schema = json!({ "type": "object", "properties": { "b": { "default": 1 } }, "required": ["a", "b"] });
        let tools = listed(&[json!({ "name": "t", "description": null, "inputSchema": schema })]);
        assert!(!tools.valid[0].members().has("description"));
        assert_eq!(tools.valid[0].required, ["a"]);
    }
}
