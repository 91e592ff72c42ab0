//! One module for each parser, with what must hold for any input.

mod hook_input;
mod host_entry;
mod host_file;
mod jsonc;
mod launch;
mod lines;
mod message;
mod paste;
mod patterns;
mod query;
mod router_json;
mod tokens;

/// Panics if the parser of that name breaks one of its properties on this input.
pub fn check(target: &str, input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    match target {
        "hook_input" => hook_input::check(input),
        "host_entry" => host_entry::check(&text),
        "host_file" => host_file::check(&text),
        "jsonc" => jsonc::check(&text),
        "launch" => launch::check(&text),
        "lines" => lines::check(input),
        "message" => message::check(&text),
        "paste" => paste::check(&text),
        "patterns" => patterns::check(&text),
        "query" => query::check(&text),
        "router_json" => router_json::check(&text),
        "tokens" => tokens::check(&text),
        _ => panic!("there is no target named {target}"),
    }
}
