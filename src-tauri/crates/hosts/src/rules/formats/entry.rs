//! The rules that an entry has in keys of its own.

use serde_json::Value;

use crate::ENTRY_NAME;
use crate::rules::addition::TOOL;
use crate::rules::reader::Reader;
use crate::rules::{Addition, Approval, Effect, Names, Scope, strings};

const ONLY_KEYS: [&str; 4] = ["includeTools", "enabled_tools", "available_tools", "tools"];
const EXCEPT_KEYS: [&str; 3] = ["excludeTools", "disabled_tools", "disabledTools"];

pub(super) fn hides_tools(key: &str) -> bool {
    ONLY_KEYS.contains(&key) || EXCEPT_KEYS.contains(&key)
}

pub(in crate::rules) fn is_off(entry: &Value) -> bool {
    entry["disabled"] == true || entry["enabled"] == false
}

pub(in crate::rules) fn hidden_tools(entry: &Value) -> impl Iterator<Item = &str> {
    EXCEPT_KEYS.iter().flat_map(|key| strings(&entry[key]))
}

/// The only tools that an entry lets through, if it lists them.
pub(in crate::rules) fn only_tools(entry: &Value) -> Option<Vec<String>> {
    let lists = ONLY_KEYS.iter().map(|&key| (key, &entry[key]));
    // To Goose an empty list means all.
    let mut lists = lists.filter(|(key, list)| {
        (list.is_array() || list.is_string())
            && !(*key == "available_tools" && strings(list).is_empty())
    });
    // Gemini CLI takes `name(arguments)` for the name.
    let name = |tool: &str| tool.split('(').next().unwrap_or(tool).to_owned();
    let tools: Vec<_> = strings(lists.next()?.1).into_iter().map(name).collect();
    (!tools.iter().any(|tool| tool == "*")).then_some(tools)
}

pub(super) fn read_approvals(reader: &mut Reader, key: &str) {
    let (main, path) = (reader.main, reader.in_router_entry(&[key]));
    let effect = Effect::Allow(Approval {
        template: Some(Addition::item(&main.path, &path, TOOL)),
        is_conditional: false,
    });
    let lists = reader.servers.iter().map(|it| (&*it.name, &it.entry[key]));
    for (name, list) in lists.chain(main.get(&path).map(|list| (ENTRY_NAME, list))) {
        for tool in strings(list) {
            let scope = Scope::everywhere(&main.path);
            reader.add(&scope, 0, Names::tools(name, tool), effect.clone());
        }
    }
}
