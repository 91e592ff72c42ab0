//! The JSON Schema of router.json, generated from the types that read it.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use crate::model::plugins::PLUGIN_NAMES;
use crate::model::written::WrittenEntry;
use crate::model::{LaterKeys, LaterSettings};
use crate::{Config, PluginChoice};

/// In draft 7, which every editor understands.
pub fn json_schema() -> Value {
    let mut generator = SchemaSettings::draft07().into_generator();
    let server = generator.subschema_for::<WrittenEntry>();
    let by_name = generator.subschema_for::<BTreeMap<String, WrittenEntry>>();
    let plugin = generator.subschema_for::<PluginChoice>();
    let later_settings = LaterSettings::json_schema(&mut generator).to_value();
    let later_keys = LaterKeys::json_schema(&mut generator).to_value();
    let mut schema = generator.into_root_schema_for::<Config>().to_value();
    add_properties(&mut schema, &later_settings);
    add_properties(&mut schema["definitions"]["Server"], &later_keys);
    schema["title"] = "router.json".into();

    let enabled = json!({
        "description": "false switches it off, and keeps its settings.",
        "type": "boolean",
    });
    let definitions = &mut schema["definitions"];
    definitions["RouterModel"]["properties"]["enabled"] = enabled.clone();
    let switch_alone =
        json!({ "type": "object", "properties": { "enabled": enabled }, "required": ["enabled"] });
    let encoders = definitions["EncoderChoice"]["anyOf"].as_array_mut();
    encoders
        .into_iter()
        .for_each(|it| it.push(switch_alone.clone()));
    let plugins = definitions["PluginChoice"]["oneOf"].as_array_mut();
    for plugin in plugins.into_iter().flatten() {
        plugin["properties"]["enabled"] = enabled.clone();
    }

    // These are read entry by entry, so that a bad one spares the others.
    let properties = &mut schema["properties"];
    properties["backends"] = json!({
        "description": "The servers behind the router.",
        "anyOf": [{ "type": "array", "items": { "allOf": [server, { "required": ["name"] }] } }, by_name],
    });
    properties["mcpServers"] = json!({
        "description": "Servers by name, as they stand in a host's file or a README.",
        "allOf": [by_name],
    });
    properties["plugins"] = json!({
        "description": "Built-in plugins, each by name or as an object with its options.",
        "type": "array",
        "items": { "anyOf": [{ "enum": PLUGIN_NAMES }, plugin] },
    });
    schema
}

fn add_properties(schema: &mut Value, later: &Value) {
    for (key, added) in later["properties"].as_object().into_iter().flatten() {
        match &mut schema["properties"][key] {
            new @ Value::Null => *new = added.clone(),
            known => known["properties"] = added["properties"].clone(),
        }
    }
}
