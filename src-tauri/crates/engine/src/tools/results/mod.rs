//! `resultLimit`: a big result reaches the model as its beginning, and `read_result` gives the rest.

mod kept;
mod page;
mod read;

use std::sync::Arc;

use serde_json::{Value, json};

pub(crate) use kept::KeptResults;
pub(super) use read::answer as read;

use super::own::READ_RESULT;
use super::{Mode, ToolSession};
use crate::catalogue::{ListedTool, View};
use crate::wire::{Json, Object};
use kept::Kept;
use page::Page;

/// `mcp-router call` ends after one answer, and has no context to spare.
const COMMAND_LINE: &str = "mcp-router";

pub(super) fn is_in_use(view: &View) -> bool {
    let config = &view.snapshot.applied.config;
    (view.servers.iter()).any(|it| config.result_limit_for(&view.server(*it).entry).is_some())
}

pub(super) fn definition(_: Mode, _: &str) -> Value {
    json!({
        "name": READ_RESULT,
        "title": "Read more of a result",
        "description": "Read more of a tool's result that was cut short.",
        "inputSchema": {
            "type": "object",
            "properties": {
                "id": { "type": "string", "description": "As the result gave it" },
                "offset": { "type": "integer", "minimum": 0, "description": "The byte to go on from" },
                "search": { "type": "string", "description": "Show only where this text occurs" },
                "pointer": { "type": "string", "description": "A JSON Pointer into a result that is JSON, such as /items/0" },
            },
            "required": ["id"],
        },
        "annotations": { "readOnlyHint": true, "openWorldHint": false },
    })
}

/// `None` if the result stays as it came.
pub(super) fn limit(
    kept: &Arc<KeptResults>,
    session: &ToolSession,
    view: &View,
    listed: &ListedTool,
    result: &Json,
) -> Option<Json> {
    let entry = &view.server(listed.server).entry;
    let limit = (view.snapshot.applied.config).result_limit_for(entry)?;
    let is_for_a_model = !view.viewer.is_user()
        && view.viewer.label() != COMMAND_LINE
        && !listed.tool.marks.is_app_only;
    if result.get().len() <= limit || !is_for_a_model {
        return None;
    }
    let mut members = Object::of(Some(result));
    let (mut texts, mut others) = (Vec::new(), Vec::new());
    for block in members.get::<Vec<Object>>("content").unwrap_or_default() {
        match text_of(&block) {
            Some(text) => texts.push(text),
            None => others.push(block.to_json()),
        }
    }
    let structured = members
        .take("structuredContent")
        .filter(|it| it.get() != "null");
    let mut text = texts.join("\n");
    if text.len() <= limit {
        let large = structured.as_ref().filter(|it| it.get().len() > limit)?;
        texts.push(large.get().to_owned());
        text = texts.join("\n");
    }
    // Some hosts show the model nothing but `structuredContent`, and would drop an image for it.
    let gets_structure = others.is_empty() || structured.is_some();
    let whole = Arc::new(Kept {
        text,
        structured,
        limit,
    });
    let id = kept.keep(session.results_owner, &whole);
    let page = Page::of(
        &whole.text,
        0,
        limit,
        id.as_deref(),
        &view.name_in_host(READ_RESULT),
    );
    let blocks = page.blocks().into_iter().chain(others);
    members.set("content", &blocks.collect::<Vec<_>>());
    if gets_structure {
        members.set("structuredContent", &page);
    }
    Some(members.to_json())
}

/// Of a text block, or of an embedded resource that is text.
fn text_of(block: &Object) -> Option<String> {
    match block.text("type")?.as_str() {
        "text" => block.text("text"),
        "resource" => block.get::<Object>("resource")?.text("text"),
        _ => None,
    }
}
