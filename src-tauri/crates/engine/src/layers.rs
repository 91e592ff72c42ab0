//! Checks that each module imports only from the layers below its own.

use std::fs;
use std::path::Path;

/// Top first, as in docs/architecture.md. A new module must be given its place.
const LAYERS: &[&[&str]] = &[
    &["engine"],
    &["socket", "http_server"],
    &["control"],
    &["host", "reload"],
    &["tools"],
    &["search"],
    &["plugins"],
    &["catalogue"],
    &["backend"],
    &["learning", "remote"],
    &["cache_file", "changes", "usage", "workspace"],
    &["wire", "file_watch", "services", "variables"],
    &[
        "backoff",
        "config_path",
        "limits",
        "logging",
        "open_folders",
        "reports",
    ],
];

/// What the crate's root re-exports, by the module that it comes from. Other types there are reports.
const AT_ROOT: [(&str, &str); 11] = [
    ("Learned", "learning"),
    ("Lessons", "learning"),
    ("RecentCall", "tools"),
    ("OpenProject", "control"),
    ("UseCounts", "usage"),
    ("Engine", "engine"),
    ("EngineBuilder", "engine"),
    ("RelevantTool", "control"),
    ("Attachment", "host"),
    ("HostContext", "host"),
    ("model_hub", "search"),
];

fn layer_of(name: &str) -> usize {
    let module = match AT_ROOT.iter().find(|(item, _)| *item == name) {
        Some((_, module)) => module,
        None if name.starts_with(char::is_uppercase) => "reports",
        None => name,
    };
    let layer = LAYERS.iter().position(|layer| layer.contains(&module));
    layer.unwrap_or_else(|| panic!("{module} has no layer"))
}

/// The first name of each path from the crate's root, in a file that is `depth` modules down.
fn imports(source: &str, depth: usize) -> Vec<String> {
    let lines = source.lines().filter(|line| !line.trim().starts_with("//"));
    let code = lines
        .collect::<String>()
        .replace(&"super::".repeat(depth), "crate::");
    let mut names = Vec::new();
    for path in code.split("crate::").skip(1) {
        let (mut nesting, mut at_start) = (0, true);
        for token in path.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_') {
            let word = token.trim_end_matches(|c: char| !c.is_alphanumeric() && c != '_');
            if !word.is_empty() && std::mem::take(&mut at_start) {
                names.push(word.to_owned());
            }
            match token.chars().last() {
                Some('{') => nesting += 1,
                Some('}') => nesting -= 1,
                Some(',') => at_start = nesting == 1,
                _ => {}
            }
            if nesting <= 0 || !path.starts_with('{') {
                break;
            }
        }
    }
    names
}

fn upward_imports(module: &str, path: &Path, depth: usize) -> Vec<String> {
    if path.file_stem().is_some_and(|name| name == "tests") {
        return Vec::new();
    }
    if path.is_dir() {
        let files = fs::read_dir(path)
            .unwrap()
            .map(|entry| entry.unwrap().path());
        let within = |file: &Path| depth + usize::from(!file.ends_with("mod.rs"));
        return (files.flat_map(|file| upward_imports(module, &file, within(&file)))).collect();
    }
    let source = fs::read_to_string(path).unwrap();
    let source = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let is_own = |name: &str| name == module || AT_ROOT.contains(&(name, module));
    (imports(source, depth).iter())
        .filter(|name| !is_own(name) && layer_of(name) <= layer_of(module))
        .map(|name| format!("{} imports {name}", path.display()))
        .collect()
}

#[test]
fn imports_point_down() {
    let mut found = Vec::new();
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src")).unwrap() {
        let path = entry.unwrap().path();
        let module = path.file_stem().unwrap().to_str().unwrap();
        if !["lib", "layers"].contains(&module) {
            layer_of(module);
            found.extend(upward_imports(module, &path, 1));
        }
    }
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn every_form_of_import_is_seen() {
    let source = "use crate::{Engine, host::{a, b},\n wire};\n// crate::no\nuse super::super::tools::Call;\n\
                  use super::sibling;\nfn f() { crate::search::decide(x, y) }";
    assert_eq!(
        imports(source, 2),
        ["Engine", "host", "wire", "tools", "search"]
    );
}
