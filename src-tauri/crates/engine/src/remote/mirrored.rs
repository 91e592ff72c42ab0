//! The parts of a request that 2026-07-28 repeats in HTTP headers, for clients to send and servers to check.

use std::collections::HashMap;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use parking_lot::Mutex;
use reqwest::header::{HeaderName, HeaderValue};
use rmcp::transport::common::http_header::{
    BASE64_HEADER_PREFIX, BASE64_HEADER_SUFFIX, HEADER_MCP_PARAM_PREFIX,
};
use serde_json::Value;

use crate::wire::{Json, Object};

pub(crate) const SESSION: HeaderName = HeaderName::from_static("mcp-session-id");
pub(crate) const VERSION: HeaderName = HeaderName::from_static("mcp-protocol-version");
pub(crate) const LAST_EVENT: HeaderName = HeaderName::from_static("last-event-id");
const METHOD: HeaderName = HeaderName::from_static("mcp-method");
const NAME: HeaderName = HeaderName::from_static("mcp-name");
const ANNOTATION: &str = "x-mcp-header";

/// A tool's argument that is sent as a header too.
struct Parameter {
    header: HeaderName,
    path: Vec<String>,
}

/// Knows the annotated parameters of the tools whose list it was shown.
#[derive(Default)]
pub(crate) struct Mirror(Mutex<HashMap<String, Vec<Parameter>>>);

impl Mirror {
    /// Gives the list without the tools whose annotations are invalid, as clients must.
    pub(crate) fn learn(&self, list: Json) -> Json {
        let mut result = Object::of(Some(&list));
        let Some(mut tools) = result.get::<Vec<Json>>("tools") else {
            return list;
        };
        let listed = tools.len();
        tools.retain(|tool| self.learn_tool(&Object::of(Some(tool))));
        if tools.len() == listed {
            return list;
        }
        result.set("tools", &tools);
        result.to_json()
    }

    fn learn_tool(&self, tool: &Object) -> bool {
        let name = tool.text("name").unwrap_or_default();
        let schema = tool.raw("inputSchema");
        if !schema.is_some_and(|schema| schema.get().contains(ANNOTATION)) {
            self.0.lock().remove(&name);
            return true;
        }
        let mut parameters = Vec::new();
        let schema = tool.get("inputSchema").unwrap_or_default();
        if let Err(fault) = collect(&schema, Some(Vec::new()), &mut parameters) {
            tracing::warn!("the tool {name:?} is left out: its {ANNOTATION} {fault}");
            return false;
        }
        self.0.lock().insert(name, parameters);
        true
    }

    /// Each header that applies to a request, with the text that it must carry, if any.
    pub(crate) fn headers(
        &self,
        method: &str,
        params: &Object,
    ) -> Vec<(HeaderName, Option<String>)> {
        let mut headers = vec![(METHOD, Some(method.to_owned()))];
        let name = match method {
            "tools/call" | "prompts/get" => params.text("name"),
            "resources/read" => params.text("uri"),
            "tasks/get" | "tasks/update" | "tasks/cancel" => params.text("taskId"),
            _ => None,
        };
        let Some(name) = name else { return headers };
        if method == "tools/call"
            && let Some(parameters) = self.0.lock().get(&name)
        {
            headers.extend(
                parameters
                    .iter()
                    .map(|parameter| (parameter.header.clone(), argument(params, &parameter.path))),
            );
        }
        headers.push((NAME, Some(name)));
        headers
    }
}

/// `path` is `None` once the way from the root has passed anything but `properties`.
fn collect(
    schema: &Value,
    path: Option<Vec<String>>,
    found: &mut Vec<Parameter>,
) -> Result<(), &'static str> {
    let members = match schema {
        Value::Array(schemas) => return schemas.iter().try_for_each(|s| collect(s, None, found)),
        Value::Object(members) => members,
        _ => return Ok(()),
    };
    for (key, value) in members {
        match (key.as_str(), value) {
            (ANNOTATION, name) => {
                let parameter = annotated(schema, name, path.clone())?;
                if found.iter().any(|other| other.header == parameter.header) {
                    return Err("names one header twice");
                }
                found.push(parameter);
            }
            ("properties", Value::Object(properties)) => {
                for (name, property) in properties {
                    let inner = path
                        .iter()
                        .map(|path| [&path[..], std::slice::from_ref(name)].concat())
                        .next();
                    collect(property, inner, found)?;
                }
            }
            ("default" | "const" | "enum" | "examples", _) => {}
            _ => collect(value, None, found)?,
        }
    }
    Ok(())
}

fn annotated(
    schema: &Value,
    name: &Value,
    path: Option<Vec<String>>,
) -> Result<Parameter, &'static str> {
    let path = path.filter(|path| !path.is_empty());
    let path = path.ok_or("is not on a plain property")?;
    let is_primitive =
        |kind: &Value| matches!(kind.as_str(), Some("string" | "integer" | "boolean"));
    let fits = match &schema["type"] {
        Value::Array(kinds) => kinds
            .iter()
            .all(|kind| is_primitive(kind) || kind == "null"),
        kind => is_primitive(kind),
    };
    if !fits {
        return Err("is not on a string, an integer or a boolean");
    }
    let name = name.as_str().filter(|name| !name.is_empty());
    let header = name.and_then(|name| format!("{HEADER_MCP_PARAM_PREFIX}{name}").parse().ok());
    let header = header.ok_or("is not a header name")?;
    Ok(Parameter { header, path })
}

fn argument(params: &Object, path: &[String]) -> Option<String> {
    let (last, outer) = path.split_last()?;
    let arguments = Object::parse(params.raw("arguments")?)?;
    let open = |object: Object, key: &String| Object::parse(object.raw(key)?);
    match outer.iter().try_fold(arguments, open)?.get(last)? {
        Value::String(text) => Some(text),
        Value::Bool(flag) => Some(flag.to_string()),
        // Written as a float, 42.0 is 42.
        Value::Number(number) if number.is_f64() => Some(number.as_f64()?.to_string()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

fn wrapped(text: &str) -> Option<&str> {
    let inner = text.strip_prefix(BASE64_HEADER_PREFIX)?;
    inner.strip_suffix(BASE64_HEADER_SUFFIX)
}

pub(crate) fn encode(text: &str) -> HeaderValue {
    let is_plain = text.bytes().all(|byte| (b' '..=b'~').contains(&byte))
        && text.trim() == text
        && wrapped(text).is_none();
    let value = match is_plain {
        true => HeaderValue::from_str(text),
        false => {
            let encoded = STANDARD.encode(text);
            format!("{BASE64_HEADER_PREFIX}{encoded}{BASE64_HEADER_SUFFIX}").parse()
        }
    };
    value.expect("printable ASCII is a valid header value")
}

pub(crate) fn decode(value: &HeaderValue) -> Option<String> {
    let text = value.to_str().ok()?;
    match wrapped(text) {
        Some(encoded) => String::from_utf8(STANDARD.decode(encoded).ok()?).ok(),
        None => Some(text.to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;

    use super::*;
    use crate::wire::json;

    fn list(properties: Value) -> Json {
        json(
            &json!({ "tools": [{ "name": "query", "inputSchema": { "properties": properties } }] }),
        )
    }

    #[test]
    fn nested_arguments_are_mirrored_and_absent_ones_are_not() {
        let mirror = Mirror::default();
        mirror.learn(list(json!({
            "where": { "properties": { "shard": { "type": "integer", "x-mcp-header": "Shard" } } },
            "dry": { "type": "boolean", "x-mcp-header": "Dry" },
        })));
        let call =
            json!({ "name": "query", "arguments": { "where": { "shard": 7.0 }, "dry": null } });
        let headers = mirror.headers("tools/call", &Object::of(Some(&json(&call))));
        let headers: Vec<_> = headers
            .iter()
            .map(|(n, v)| (n.as_str(), v.as_deref()))
            .collect();
        let expected = [
            ("mcp-method", Some("tools/call")),
            ("mcp-param-shard", Some("7")),
            ("mcp-param-dry", None),
            ("mcp-name", Some("query")),
        ];
        assert_eq!(headers, expected);
    }

    #[test]
    fn a_tool_with_an_invalid_annotation_is_left_out() {
        let text = |name: &str| json!({ "type": "string", "x-mcp-header": name });
        for properties in [
            json!({ "a": text("") }),
            json!({ "a": text("two words") }),
            json!({ "a": text("Zone"), "b": text("zone") }),
            json!({ "a": { "type": "number", "x-mcp-header": "A" } }),
            json!({ "a": { "type": "array", "items": text("A") } }),
            json!({ "a": { "anyOf": [text("A")] } }),
        ] {
            let kept = Mirror::default().learn(list(properties.clone()));
            assert_eq!(kept.get(), r#"{"tools":[]}"#, "{properties}");
        }
        let harmless = list(json!({ "x-mcp-header": { "type": "string" } }));
        assert_eq!(
            Mirror::default().learn(harmless.clone()).get(),
            harmless.get()
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_text_survives_a_header(text in r"(=\?base64\?)?[ -~\t\r\né世]{0,12}(\?=)?") {
            let value = encode(&text);
            prop_assert_eq!(value.as_bytes().trim_ascii(), value.as_bytes());
            prop_assert_eq!(decode(&value), Some(text));
        }
    }
}
