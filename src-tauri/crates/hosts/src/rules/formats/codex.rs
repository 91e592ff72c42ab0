//! Codex: approval modes in each entry, and what trusted projects change about an entry.

use serde_json::Value;

use super::hooks_and_agents;
use crate::ENTRY_NAME;
use crate::rules::addition::TOOL;
use crate::rules::reader::{Reader, members};
use crate::rules::{Addition, Approval, Effect, Names, Scope};

const DEFAULT_MODE: &str = "default_tools_approval_mode";

pub(super) fn read(reader: &mut Reader, around: Vec<String>) {
    let user = Scope::everywhere(&reader.main.path);
    let settings = reader.main.get(&[]).unwrap_or(&Value::Null);
    let router = &settings["mcp_servers"][ENTRY_NAME];
    let entries = reader.servers.iter().map(|it| (&*it.name, &it.entry));
    for (name, entry) in entries.chain([(ENTRY_NAME, router)]) {
        read_modes(reader, &user, name, entry, router);
    }
    read_hooks(reader, &user, settings);

    let trusted: Vec<_> = members(&settings["projects"])
        .filter(|(_, project)| project["trust_level"] == "trusted")
        .map(|(folder, _)| folder.clone())
        .collect();
    let is_trusted = |folder: &String| {
        let folder = std::path::Path::new(folder);
        trusted.iter().any(|project| folder.starts_with(project))
    };
    let around: Vec<_> = around.into_iter().filter(is_trusted).collect();
    for project in reader.search([trusted, around].concat()) {
        let scope = Scope::in_project(&project, ".codex/config.toml");
        let settings = reader.open(&scope);
        for (name, entry) in members(&settings["mcp_servers"]) {
            // Codex merges the two entries, and refuses to start if only a part of one is left.
            if name != ENTRY_NAME {
                let effect = Effect::Foreign("settings that are merged into its entry");
                reader.add_for_server(&scope, name, effect);
            } else if entry["enabled"] == false {
                reader.add_for_server(&scope, name, Effect::Off);
            }
        }
        read_hooks(reader, &scope, &settings);
    }
}

fn read_modes(reader: &mut Reader, scope: &Scope, name: &str, entry: &Value, router: &Value) {
    let path = reader.in_router_entry(&["tools", TOOL, "approval_mode"]);
    let approval = Approval {
        template: Some(Addition::member(&scope.file, &path, "approve")),
        is_conditional: false,
    };
    let effect_of = |mode: &str| match mode {
        "approve" => Effect::Allow(approval.clone()),
        "auto" => Effect::Default,
        _ => Effect::Ask,
    };
    match entry[DEFAULT_MODE].as_str() {
        // Codex can go on telling writes from reads itself.
        Some("writes") if router[DEFAULT_MODE].is_null() || router[DEFAULT_MODE] == "writes" => {
            let path = reader.in_router_entry(&[DEFAULT_MODE]);
            let mode = Addition::member(&scope.file, &path, "writes");
            reader.found.entry_needs.push((name.to_owned(), mode));
        }
        Some(mode) => reader.add(scope, 0, Names::server(name), effect_of(mode)),
        None => {}
    }
    for (tool, settings) in members(&entry["tools"]) {
        if let Some(mode) = settings["approval_mode"].as_str() {
            reader.add(scope, 1, Names::tools(name, tool), effect_of(mode));
        }
    }
}

fn read_hooks(reader: &mut Reader, scope: &Scope, settings: &Value) {
    hooks_and_agents::read_hooks(reader, scope, settings);
    let beside = Scope {
        file: scope.file.with_file_name("hooks.json"),
        ..scope.clone()
    };
    let hooks = reader.open(&beside);
    hooks_and_agents::read_hooks(reader, &beside, &hooks);
}
