//! A tool as the router rewords it, and a call with the arguments that the user has fixed.

use std::hash::{DefaultHasher, Hash, Hasher};

use mcp_router_config::ToolOverride;

use super::Tool;
use crate::wire::{Json, Object};

impl Tool {
    /// It keeps its own `name`, by which its server and the rules know it.
    pub fn overridden(&self, change: &ToolOverride) -> Self {
        let is_fixed = |name: &String| change.arguments.contains_key(name);
        let mut tool = self.edited(|definition| {
            if let Some(description) = &change.description {
                definition.set("description", description);
            }
            definition.edit("inputSchema", |schema| {
                if let Some(mut required) = schema.get::<Vec<String>>("required") {
                    required.retain(|name| !is_fixed(name));
                    schema.set("required", &required);
                }
                schema.edit("properties", |properties| {
                    (change.arguments.keys()).for_each(|name| drop(properties.take(name)));
                    true
                });
                !change.arguments.is_empty()
            });
        });
        tool.description = change.description.clone().unwrap_or(tool.description);
        tool.required.retain(|name| !is_fixed(name));
        tool
    }

    /// Hosts run a read-only tool unasked, so they must not see the hint either.
    pub fn without_read_only_hint(&self) -> Self {
        let strip = |definition: &mut Object| {
            definition.edit("annotations", |it| it.take("readOnlyHint").is_some());
        };
        Self {
            read_only_hint: false,
            ..self.edited(strip)
        }
    }

    pub fn edited(&self, edit: impl FnOnce(&mut Object)) -> Self {
        let mut definition = self.members();
        edit(&mut definition);
        let (definition, mut digest) = (definition.to_json(), DefaultHasher::new());
        definition.get().hash(&mut digest);
        Self {
            digest: digest.finish(),
            definition,
            ..self.clone()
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
