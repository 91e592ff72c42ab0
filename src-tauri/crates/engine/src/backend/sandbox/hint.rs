//! Says so when a sandboxed server's failure looks like the sandbox's doing.

use crate::BackendError;
use crate::backend::Failure;
use crate::wire::content::is_error;
use crate::wire::{Json, Object, json};

const HINT: &str = "The server's sandbox may be the cause: it reaches only the folders that \"sandbox\" lists in its entry, and no network if \"network\" is false.";

/// Under bubblewrap, what is forbidden is missing or read-only.
#[rustfmt::skip]
const SIGNS: &[&str] = &[
    "permission denied", "eacces", "not permitted", "eperm", "read-only file system", "erofs",
    "no such file", "enoent", "cannot find module", "cannot find package", "err_module_not_found",
    "eai_again", "name resolution", "could not resolve", "fetch failed", "enotcached",
];

fn has_a_sign(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    SIGNS.iter().any(|sign| text.contains(sign))
}

/// For a server that did not start, or went away. The hint goes into the first line, which is all that some places show.
pub fn explain(error: &mut BackendError) {
    let message = &error.message;
    if let Some(reason) = message
        .lines()
        .find_map(|line| line.strip_prefix("bwrap: "))
        && !reason.starts_with("execvp")
    {
        *error = super::unavailable(format_args!(
            "bubblewrap failed, perhaps because this system forbids it user namespaces: {reason}"
        ));
    } else if has_a_sign(message) {
        let end = message.find('\n').unwrap_or(message.len());
        error.message.insert_str(end, &format!(". {HINT}"));
    }
}

pub fn add_to_answer(answer: &mut Result<Json, Failure>) {
    match answer {
        Ok(result) if is_error(result) && has_a_sign(result.get()) => {
            let mut members = Object::of(Some(result));
            let mut blocks: Vec<Json> = members.get("content").unwrap_or_default();
            blocks.push(json(&serde_json::json!({"type": "text", "text": HINT})));
            members.set("content", &blocks);
            *result = members.to_json();
        }
        Err(Failure::Answered(error)) if has_a_sign(&error.message) => {
            error.message += &format!("\n{HINT}");
        }
        _ => {}
    }
}
