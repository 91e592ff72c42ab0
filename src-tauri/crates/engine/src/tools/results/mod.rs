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
use crate::wire::{Json, Object, RpcError};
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

/// `None` where the whole is given.
fn limit_for(view: &View, listed: &ListedTool) -> Option<usize> {
    let entry = &view.server(listed.server).entry;
    let limit = (view.snapshot.applied.config).result_limit_for(entry)?;
    let is_for_a_model = !view.viewer.is_user()
        && view.viewer.label() != COMMAND_LINE
        && !listed.tool.marks.is_app_only;
    is_for_a_model.then_some(limit)
}

/// An error of the protocol has no place for an id, so it is only cut.
pub(super) fn limit_error(view: &View, listed: &ListedTool, mut error: RpcError) -> RpcError {
    if let Some(limit) = limit_for(view, listed) {
        error
            .message
            .truncate(error.message.floor_char_boundary(limit));
        error
            .data
            .take_if(|data| error.message.len() + data.get().len() > limit);
    }
    error
}

/// `None` if the result stays as it came.
pub(super) fn limit(
    kept: &Arc<KeptResults>,
    session: &ToolSession,
    view: &View,
    listed: &ListedTool,
    result: &Json,
) -> Option<Json> {
    let limit = limit_for(view, listed).filter(|limit| result.get().len() > *limit)?;
    let mut members = Object::of(Some(result));
    let (mut text, others) = split(members.get("content").unwrap_or_default(), limit);
    let structured = (members.take("structuredContent")).filter(|it| it.get() != "null");
    let structure = structured.as_ref().map_or("", |it| it.get());
    if text.len().max(structure.len()) <= limit {
        return None;
    }
    // A much shorter text is only a summary. A longer one, or an image, is usually the same again.
    let has_media = others.iter().any(|block| !is_link(block));
    let is_in_text = !has_media && text.len() <= limit && text.len() < structure.len() / 4;
    if is_in_text {
        text.extend([if text.is_empty() { "" } else { "\n" }, structure]);
    }
    let has_more = structured.is_some() && !is_in_text;
    let whole = Arc::new(Kept {
        text,
        structured,
        limit,
    });
    let (id, reader) = (
        kept.keep(session.results_owner, &whole),
        view.name_in_host(READ_RESULT),
    );
    let aside = (id.as_ref().filter(|_| has_more))
        .map(|id| format!(" Pointer / with id {id} gives its structured content."));
    let page = Page::of(
        &whole.text,
        0,
        limit,
        id.as_deref(),
        [&reader, &aside.unwrap_or_default()],
    );
    // Some hosts show the model nothing but `structuredContent`, and would drop the other blocks for it.
    if others.is_empty() {
        members.set("structuredContent", &page);
    }
    let blocks = page
        .blocks()
        .into_iter()
        .chain(others.iter().map(Object::to_json));
    members.set("content", &blocks.collect::<Vec<_>>());
    Some(members.to_json())
}

/// The text of all blocks, and the blocks that pass whole. Links are text too, once they are many.
fn split(blocks: Vec<Object>, limit: usize) -> (String, Vec<Object>) {
    let links = blocks.iter().filter(|block| is_link(block));
    let links_are_text = links.map(|link| link.to_json().get().len()).sum::<usize>() > limit;
    let is_alone = blocks.len() == 1;
    let text_of = |block: &Object| match block.text("type")?.as_str() {
        "text" => block.text("text"),
        "resource_link" if links_are_text => Some(block.to_json().get().to_owned()),
        "resource" => {
            let resource: Object = block.get("resource")?;
            let heading = resource
                .text("uri")
                .filter(|_| !is_alone)
                .map(|uri| uri + "\n");
            Some(heading.unwrap_or_default() + &resource.text("text")?)
        }
        _ => None,
    };
    let (mut texts, mut others) = (Vec::new(), Vec::new());
    for block in blocks {
        match text_of(&block) {
            Some(text) => texts.push(text),
            None => others.push(block),
        }
    }
    (texts.join("\n"), others)
}

fn is_link(block: &Object) -> bool {
    block.text("type").as_deref() == Some("resource_link")
}
