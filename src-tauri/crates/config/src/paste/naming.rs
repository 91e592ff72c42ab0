//! Guessing a short name for a server from its package, image, script or address.

use serde_json::Value;

/// Programs and subcommands that run something else.
const RUNNERS: &[&str] = &[
    "bun",
    "bunx",
    "cmd",
    "deno",
    "dlx",
    "docker",
    "exec",
    "java",
    "node",
    "npm",
    "npx",
    "pipx",
    "pnpm",
    "podman",
    "python",
    "python3",
    "run",
    "uv",
    "uvx",
    "yarn",
    "/c",
    "mcp-remote",
];
/// Their flags that take a value.
const VALUE_FLAGS: &[&str] = &[
    "-e",
    "--env",
    "--env-file",
    "-v",
    "--volume",
    "--mount",
    "-p",
    "--name",
    "--network",
    "-w",
    "--from",
    "--with",
    "--python",
    "--directory",
    "--package",
];
/// Words that say nothing about which server it is.
const FILLER: &[&str] = &[
    "mcp",
    "server",
    "modelcontextprotocol",
    "api",
    "www",
    "index",
    "main",
    "dist",
    "build",
    "src",
    "bin",
    "path",
    "to",
];

pub(super) fn guess(entry: &Value) -> String {
    let command = entry["command"]
        .as_str()
        .unwrap_or_default()
        .split_whitespace();
    let args = entry["args"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str);
    let mut words = entry["url"].as_str().into_iter().chain(command).chain(args);
    while let Some(word) = words.next() {
        let program = word.rsplit(['/', '\\']).next().unwrap_or(word);
        let program = program.split(['.', '@']).next().unwrap_or(program);
        if VALUE_FLAGS.contains(&word) {
            words.next();
        } else if !word.starts_with('-') && !RUNNERS.contains(&word) && !RUNNERS.contains(&program)
        {
            let name = if word.contains("://") {
                of_address(word)
            } else {
                of_path(word)
            };
            return name.map_or_else(
                || "server".to_owned(),
                |name| name.chars().take(40).collect(),
            );
        }
    }
    "server".to_owned()
}

fn of_address(address: &str) -> Option<String> {
    let address = url::Url::parse(address).ok()?;
    let Some(domain) = address.domain().filter(|domain| domain.contains('.')) else {
        return Some("local".to_owned());
    };
    let (without_ending, _) = domain.rsplit_once('.')?;
    without_ending
        .rsplit('.')
        .filter(|label| label.len() > 2)
        .find_map(telling_part)
}

/// Of `@scope/name@1`, `registry/name:tag` or `/a/name/dist/index.js`, the last part that tells.
fn of_path(path: &str) -> Option<String> {
    path.rsplit(['/', '\\'])
        .filter(|part| !part.starts_with('<'))
        .filter_map(|part| {
            part.trim_start_matches('@')
                .split(['@', ':', '=', '.'])
                .next()
        })
        .find_map(telling_part)
}

fn telling_part(name: &str) -> Option<String> {
    let words: Vec<_> = name
        .split(['-', '_'])
        .filter(|word| !word.is_empty() && !FILLER.contains(word))
        .collect();
    (!words.is_empty()).then(|| words.join("-"))
}
