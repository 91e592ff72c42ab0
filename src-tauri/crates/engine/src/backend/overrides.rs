//! A tool as the user has reworded it, and a call with the arguments that they have fixed.

use std::hash::{DefaultHasher, Hash, Hasher};

use mcp_router_config::ToolOverride;

use super::Tool;
use crate::wire::{Json, Object};

impl Tool {
    /// It keeps its own `name`, by which its server and the rules know it.
    pub fn overridden(&self, change: &ToolOverride) -> Self {
        let is_fixed = |name: &String| change.arguments.contains_key(name);
        let mut definition = self.members();
        if let Some(description) = &change.description {
            definition.set("description", description);
        }
        definition.edit("inputSchema", |schema| {
            let mut required: Option<Vec<String>> = schema.get("required");
            if let Some(required) = &mut required {
                required.retain(|name| !is_fixed(name));
                schema.set("required", required);
            }
            schema.edit("properties", |properties| {
                (change.arguments.keys()).for_each(|name| drop(properties.take(name)));
                true
            });
            !change.arguments.is_empty()
        });
        let (definition, mut digest) = (definition.to_json(), DefaultHasher::new());
        definition.get().hash(&mut digest);
        Self {
            name: self.name.clone(),
            description: (change.description.as_ref().unwrap_or(&self.description)).clone(),
            read_only_hint: self.read_only_hint,
            marks: self.marks,
            required: (self.required.iter().filter(|it| !is_fixed(it)).cloned()).collect(),
            digest: digest.finish(),
            definition,
        }
    }
}

/// They come last, since a server that ignores case takes the last of two spellings.
pub(crate) fn with_fixed_arguments(arguments: Json, change: Option<&ToolOverride>) -> Json {
    let Some(change) = change.filter(|it| !it.arguments.is_empty()) else {
        return arguments;
    };
    let mut arguments = Object::of(Some(&arguments));
    for (name, value) in &change.arguments {
        arguments.take(name);
        arguments.set(name, value);
    }
    arguments.to_json()
}
