//! A tool's two JSON Schemas. A model's API reads the input's; the official client compiles the output's.

use std::collections::HashSet;

use percent_encoding::percent_decode_str;
use serde_json::{Map, Value, json};

use super::edits::Edits;

const TYPES: [&str; 7] = [
    "object", "array", "string", "number", "integer", "boolean", "null",
];
/// The keywords whose mistakes model APIs refuse. In an input schema, other mistakes pass.
const VITAL: [&str; 11] = [
    "type",
    "required",
    "enum",
    "properties",
    "$defs",
    "definitions",
    "anyOf",
    "oneOf",
    "allOf",
    "items",
    "additionalProperties",
];
/// The client compiles a chain of references by recursion, and its stack is not deep.
const MAX_REFERENCED: usize = 128;

/// What a keyword holds.
#[derive(Clone, Copy)]
enum Holds {
    Types,
    Names,
    Values,
    Text,
    Number,
    Flag,
    Schema,
    SchemaList,
    SchemaOrList,
    SchemasByName,
    Dependencies,
}

fn holds(keyword: &str) -> Option<Holds> {
    Some(match keyword {
        "type" => Holds::Types,
        "required" => Holds::Names,
        "enum" => Holds::Values,
        "$id" | "$anchor" | "$ref" | "format" | "pattern" => Holds::Text,
        "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" | "multipleOf"
        | "minLength" | "maxLength" | "minItems" | "maxItems" | "minProperties"
        | "maxProperties" => Holds::Number,
        "uniqueItems" | "nullable" => Holds::Flag,
        "additionalProperties"
        | "additionalItems"
        | "contains"
        | "propertyNames"
        | "not"
        | "if"
        | "then"
        | "else"
        | "unevaluatedItems"
        | "unevaluatedProperties" => Holds::Schema,
        "anyOf" | "oneOf" | "allOf" | "prefixItems" => Holds::SchemaList,
        "items" => Holds::SchemaOrList,
        "properties" | "patternProperties" | "$defs" | "definitions" | "dependentSchemas" => {
            Holds::SchemasByName
        }
        "dependencies" => Holds::Dependencies,
        _ => return None,
    })
}

pub(super) fn check_input(schema: &Value, edits: &mut Edits) -> Result<(), String> {
    // Arguments are always an object, so to say so changes nothing.
    match &schema["type"] {
        kind if kind == "object" => {}
        Value::Null if schema.is_object() => edits.set("type", json!("object")),
        Value::Array(kinds) if kinds.contains(&json!("object")) => {
            edits.set("type", json!("object"))
        }
        _ => return Err("its inputSchema must have \"type\": \"object\"".into()),
    }
    write_properties_as_objects(schema, edits)?;
    Walk::default().schema(schema, edits)
}

pub(super) fn check_output(schema: &Value, edits: &mut Edits) -> Result<(), String> {
    if schema["type"] != "object" {
        return Err("it does not have \"type\": \"object\"".into());
    }
    write_properties_as_objects(schema, edits)?;
    let mut walk = Walk {
        is_compiled: true,
        ..Walk::default()
    };
    walk.schema(schema, edits)?;
    let (depth, mut referenced) = (edits.at.len(), HashSet::new());
    while let Some(reference) = walk.references.pop() {
        if walk.has_inner_id || referenced.len() > MAX_REFERENCED {
            return Err("its references are too intricate to check".into());
        }
        if referenced.insert(reference) {
            let (path, target) = resolve(schema, reference)
                .filter(|(_, target)| leads_somewhere(schema, target))
                .ok_or_else(|| format!("the reference {reference:?} leads to no schema"))?;
            // It may lie under a keyword that was not walked.
            edits.at.extend(path);
            let walked = walk.schema(target, edits);
            edits.at.truncate(depth);
            walked?;
        }
    }
    Ok(())
}

/// JSON Schema allows `true` and `false` as the schema of a property. At the top level, MCP does not.
fn write_properties_as_objects(schema: &Value, edits: &mut Edits) -> Result<(), String> {
    edits.within("properties", |edits| {
        for (name, property) in schema["properties"].as_object().into_iter().flatten() {
            match property {
                Value::Bool(true) => edits.set(name, json!({})),
                Value::Bool(false) => edits.set(name, json!({ "not": {} })),
                _ => {}
            }
        }
        Ok(())
    })
}

#[derive(Default)]
struct Walk<'a> {
    is_compiled: bool,
    references: Vec<&'a str>,
    /// An `$id` below the top changes what the references under it mean.
    has_inner_id: bool,
}

impl<'a> Walk<'a> {
    fn schema(&mut self, schema: &'a Value, edits: &mut Edits) -> Result<(), String> {
        let members = match schema {
            Value::Bool(_) => return Ok(()),
            Value::Object(members) => members,
            _ => return Err(invalid(edits, None)),
        };
        for (keyword, value) in members {
            let is_checked = self.is_compiled || VITAL.contains(&keyword.as_str());
            match (holds(keyword).filter(|_| is_checked), value) {
                (Some(_), Value::Null) => edits.remove(keyword, "it is null"),
                (Some(Holds::Names), Value::Bool(false)) => {
                    edits.remove(keyword, "it says nothing")
                }
                // PHP writes an empty object so.
                (Some(Holds::SchemasByName), Value::Array(none)) if none.is_empty() => {
                    edits.set(keyword, json!({}))
                }
                (holds, _) => {
                    if let Some(holds) = holds {
                        edits.within(keyword, |edits| self.keyword(holds, value, edits))?;
                    }
                    if self.is_compiled && !self.compiles(keyword, value, members, edits) {
                        return Err(invalid(edits, Some(keyword)));
                    }
                }
            }
        }
        Ok(())
    }

    fn keyword(&mut self, holds: Holds, value: &'a Value, edits: &mut Edits) -> Result<(), String> {
        let is_type = |name: &Value| TYPES.iter().any(|known| name == known);
        let is_valid = match (holds, value) {
            (Holds::SchemaList | Holds::SchemaOrList, Value::Array(schemas)) => {
                let mut schemas = schemas.iter().enumerate();
                return schemas.try_for_each(|(index, schema)| {
                    edits.within(index, |edits| self.schema(schema, edits))
                });
            }
            (Holds::SchemasByName | Holds::Dependencies, Value::Object(members)) => {
                return members.iter().try_for_each(|(name, member)| {
                    let names_others = matches!(holds, Holds::Dependencies) && member.is_array();
                    let holds = if names_others {
                        Holds::Names
                    } else {
                        Holds::Schema
                    };
                    edits.within(name, |edits| self.keyword(holds, member, edits))
                });
            }
            (Holds::Schema | Holds::SchemaOrList, schema) => return self.schema(schema, edits),
            (Holds::Types, Value::Array(names)) => names.iter().all(is_type),
            (Holds::Types, name) => is_type(name),
            (Holds::Names, Value::Array(names)) => names.iter().all(Value::is_string),
            (Holds::Values, Value::Array(_))
            | (Holds::Text, Value::String(_))
            | (Holds::Number, Value::Number(_))
            | (Holds::Flag, Value::Bool(_)) => true,
            _ => false,
        };
        is_valid.then_some(()).ok_or_else(|| invalid(edits, None))
    }

    /// What Ajv, the official client's validator, demands beyond a keyword's type.
    fn compiles(
        &mut self,
        keyword: &str,
        value: &'a Value,
        schema: &Map<String, Value>,
        edits: &mut Edits,
    ) -> bool {
        match (keyword, value) {
            ("$ref", Value::String(reference)) => self.references.push(reference),
            ("$id" | "$anchor", _) => {
                self.has_inner_id |= keyword == "$id" && edits.at.len() > 1;
                edits.remove(keyword, "hosts would confuse it with another tool's");
            }
            ("pattern", Value::String(pattern)) => return is_pattern(pattern),
            ("patternProperties", Value::Object(by_pattern)) => {
                return by_pattern.keys().all(|key| is_pattern(key));
            }
            ("enum", Value::Array(values)) => return !values.is_empty(),
            ("nullable", _) => {
                let types = match schema.get("type") {
                    Some(Value::Array(types)) => types.as_slice(),
                    one => one
                        .filter(|one| one.is_string())
                        .map_or(&[][..], std::slice::from_ref),
                };
                if types.is_empty() || types.contains(&json!("null")) && value == false {
                    edits.remove(keyword, "it does not fit the \"type\"");
                }
            }
            (
                "id"
                | "$async"
                | "$dynamicAnchor"
                | "formatMinimum"
                | "formatMaximum"
                | "formatExclusiveMinimum"
                | "formatExclusiveMaximum",
                _,
            ) => return false,
            ("default" | "const", _) => {}
            _ => return holds(keyword).is_some() || !declares_a_name(value),
        }
        true
    }
}

/// Whether JavaScript compiles it. Inline flags and a repeated group name are too new for Node 22.
fn is_pattern(pattern: &str) -> bool {
    let mut names = HashSet::new();
    let is_old_enough = pattern
        .split("(?")
        .skip(1)
        .all(|group| match group.strip_prefix('<') {
            Some(named) => named.starts_with(['=', '!']) || names.insert(named.split('>').next()),
            None => !group.starts_with(['i', 'm', 's', '-']),
        });
    // regress accepts this, and JavaScript does not.
    let repeats_a_boundary = [r"\b", r"\B"].iter().any(|boundary| {
        let mut after = pattern.split(boundary).skip(1);
        after.any(|rest| rest.starts_with(['*', '+', '?', '{']))
    });
    is_old_enough && !repeats_a_boundary && regress::Regex::with_flags(pattern, "u").is_ok()
}

fn invalid(edits: &Edits, keyword: Option<&str>) -> String {
    format!(
        "{} is not JSON Schema that hosts accept",
        edits.place(keyword)
    )
}

/// Ajv collects names under unknown keywords too, and fails on one that it has seen before.
fn declares_a_name(value: &Value) -> bool {
    let is_name = |key: &str| ["$id", "$anchor", "$dynamicAnchor"].contains(&key);
    match value {
        Value::Object(members) => members
            .iter()
            .any(|(key, member)| is_name(key) || declares_a_name(member)),
        Value::Array(items) => items.iter().any(declares_a_name),
        _ => false,
    }
}

/// Only a pointer into the same schema resolves: no host fetches another.
fn resolve<'a>(root: &'a Value, reference: &str) -> Option<(Vec<String>, &'a Value)> {
    let mut segments = reference.split('/');
    segments.next().filter(|first| *first == "#")?;
    segments.try_fold((Vec::new(), root), |(mut path, parent), segment| {
        let key = percent_decode_str(segment).decode_utf8().ok()?;
        let key = key.replace("~1", "/").replace("~0", "~");
        let child = match parent {
            _ if key.is_empty() || key.contains(['%', '#']) || key.contains(char::is_control) => {
                return None;
            }
            Value::Array(items) => items.get(
                key.parse::<usize>()
                    .ok()
                    .filter(|index| index.to_string() == key)?,
            )?,
            _ => parent.get(&key)?,
        };
        path.push(key);
        Some((path, child))
    })
}

/// False for references that only lead to one another.
fn leads_somewhere<'a>(root: &'a Value, start: &'a Value) -> bool {
    let next = |schema: &&'a Value| Some(resolve(root, schema["$ref"].as_str()?)?.1);
    std::iter::successors(Some(start), next)
        .nth(MAX_REFERENCED)
        .is_none()
}
