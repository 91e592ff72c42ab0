//! Results as a host's revision needs them.

use rmcp::model::ErrorCode;

use crate::wire::content::edit_blocks;
use crate::wire::identity::Identity;
use crate::wire::{Json, Object, Outcome};

const CACHEABLE: [&str; 6] = [
    "server/discover",
    "tools/list",
    "prompts/list",
    "resources/list",
    "resources/templates/list",
    "resources/read",
];

pub(super) fn for_revision(outcome: Outcome, method: &str, host: &Identity) -> Outcome {
    match outcome {
        Ok(result) if host.is_modern() => Ok(with_modern_members(result, method)),
        Ok(result)
            if host.revision < "2025-06-18" && matches!(method, "tools/call" | "prompts/get") =>
        {
            Ok(edit_blocks(&result, |block| downgrade(block, host.revision)).unwrap_or(result))
        }
        Err(mut error) if host.is_modern() && error.is(ErrorCode::RESOURCE_NOT_FOUND) => {
            error.code = ErrorCode::INVALID_PARAMS.0.into();
            Err(error)
        }
        outcome => outcome,
    }
}

fn with_modern_members(result: Json, method: &str) -> Json {
    let Some(mut members) = Object::parse(&result) else {
        return result;
    };
    if !members.has("resultType") {
        members.set("resultType", "complete");
    }
    if CACHEABLE.contains(&method) && !members.has("ttlMs") && !members.has("inputRequests") {
        members = members.with("ttlMs", &0).with("cacheScope", "private");
    }
    members.to_json()
}

/// An old host refuses a whole result for one block of a type that it does not know.
fn downgrade(block: &mut Object, revision: &str) -> bool {
    let member = |key| block.text(key).unwrap_or_default();
    let text = match member("type").as_str() {
        "resource_link" => format!("Resource {}: {}", member("name"), member("uri")),
        "audio" if revision < "2025-03-26" => format!(
            "[{} audio, which this host cannot receive]",
            member("mimeType")
        ),
        _ => return false,
    };
    *block = Object::default().with("type", "text").with("text", &text);
    true
}
