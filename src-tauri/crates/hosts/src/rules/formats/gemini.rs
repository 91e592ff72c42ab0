//! Gemini CLI: the lists in its settings, its switches, and its policy files.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::{claude, hooks_and_agents, system_folder};
use crate::ENTRY_NAME;
use crate::rules::addition::TOOL;
use crate::rules::reader::{Reader, files_in, items, members};
use crate::rules::{Addition, Approval, Effect, Names, Scope, strings};

/// A policy's rank is its tier and its priority. Settings rank as priorities of the user's tier.
const PROJECT_TIER: u32 = 3000;
const USER_TIER: u32 = 4000;
const ADMIN_TIER: u32 = 5000;
const ALLOWED_SERVER: u32 = 100;
const TRUSTED_SERVER: u32 = 200;
const CORE_TOOL: u32 = 250;
const ALLOWED_TOOL: u32 = 300;
const CONFIRMED_TOOL: u32 = 350;
const CONDITIONS: [&str; 5] = [
    "argsPattern",
    "interactive",
    "modes",
    "subagent",
    "toolAnnotations",
];

pub(super) fn read(reader: &mut Reader, around: Vec<String>) {
    let (folder, main) = (reader.folder(), reader.main);
    let system = system_folder("gemini-cli", "GeminiCli", r"C:\ProgramData\gemini-cli");
    let managed = reader.environment.get("GEMINI_CLI_SYSTEM_SETTINGS_PATH");
    let managed = managed.map_or(system.join("settings.json"), PathBuf::from);
    let defaults = managed.with_file_name("system-defaults.json");
    let mut scopes = Vec::from([&main.path, &managed, &defaults].map(Scope::everywhere));
    let mut policies = vec![
        (Scope::everywhere(folder.join("policies")), USER_TIER),
        (Scope::everywhere(system.join("policies")), ADMIN_TIER),
    ];

    let visited = reader.open(&Scope::everywhere(folder.join("projects.json")));
    let trusted = reader.open(&Scope::everywhere(folder.join("trustedFolders.json")));
    let known = members(&visited["projects"]).chain(members(&trusted));
    for project in reader.search(known.map(|it| it.0.clone()).chain(around).collect()) {
        if std::path::Path::new(&project).join(".gemini") != folder {
            scopes.push(Scope::in_project(&project, ".gemini/settings.json"));
            policies.push((
                Scope::in_project(&project, ".gemini/policies"),
                PROJECT_TIER,
            ));
        }
    }
    for scope in scopes {
        let settings = reader.open(&scope);
        read_servers(reader, &scope, &settings);
        read_tools(reader, &scope, &settings);
        hooks_and_agents::read_hooks(reader, &scope, &settings);
        let at = |file| Scope {
            file,
            ..scope.clone()
        };
        hooks_and_agents::read_agents(reader, &at(scope.file.with_file_name("agents")));
        for (key, tier) in [("policyPaths", USER_TIER), ("adminPolicyPaths", ADMIN_TIER)] {
            let paths = strings(&settings[key]).into_iter();
            policies.extend(paths.map(|path| (at(reader.environment.expand_path(path)), tier)));
        }
    }
    for (place, tier) in policies {
        for file in [files_in(&place.file, "toml"), vec![place.file.clone()]].concat() {
            let project = place.project.clone();
            read_policy(reader, &Scope { file, project }, tier);
        }
    }
    let trust = json!({ "modes": ["default", "autoEdit", "yolo"] });
    let scope = Scope::everywhere(&main.path);
    let effect = allow(reader, &scope, TRUSTED_SERVER, trust, false);
    read_trust(reader, USER_TIER + TRUSTED_SERVER, &effect);

    let scope = Scope::everywhere(folder.join("mcp-server-enablement.json"));
    for (name, switch) in members(&reader.open(&scope)) {
        if switch["enabled"] == false {
            switch_off(reader, &scope, name);
        }
    }
}

pub(super) fn read_qwen(reader: &mut Reader, around: Vec<String>) {
    let user = Scope::everywhere(&reader.main.path);
    let projects = reader.search(around);
    let projects = projects
        .iter()
        .map(|it| Scope::in_project(it, ".qwen/settings.json"));
    for scope in projects.chain([user.clone()]) {
        let settings = reader.open(&scope);
        read_servers(reader, &scope, &settings);
        let approvals = (scope == user).then_some(&*user.file);
        claude::read_permissions(reader, &scope, &settings, approvals);
    }
    let rule = format!("mcp__{ENTRY_NAME}__{TOOL}");
    let effect = Effect::Allow(Approval {
        template: Some(Addition::item(&user.file, &["permissions", "allow"], rule)),
        is_conditional: false,
    });
    read_trust(reader, 0, &effect);
}

fn read_trust(reader: &mut Reader, rank: u32, effect: &Effect) {
    let (main, path) = (reader.main, reader.in_router_entry(&["trust"]));
    let trusts = reader
        .servers
        .iter()
        .map(|it| (&*it.name, &it.entry["trust"]));
    for (name, trust) in trusts.chain(main.get(&path).map(|trust| (ENTRY_NAME, trust))) {
        if *trust == true {
            let scope = Scope::everywhere(&main.path);
            reader.add(&scope, rank, Names::server(name), effect.clone());
        }
    }
}

fn read_servers(reader: &mut Reader, scope: &Scope, settings: &Value) {
    for name in strings(&settings["mcp"]["excluded"]) {
        switch_off(reader, scope, name);
    }
    // An empty list allows all.
    let allowed = strings(&settings["mcp"]["allowed"]);
    if !allowed.is_empty() {
        let admission = Addition::item(&scope.file, &["mcp", "allowed"], ENTRY_NAME);
        let is_users = scope.file == reader.main.path;
        reader.allow_only(scope, &allowed, is_users.then_some(admission));
    }
    for (name, _) in members(&settings["mcpServers"]) {
        if scope.project.is_some() && name != ENTRY_NAME {
            reader.add_for_server(scope, name, Effect::Replaced);
        }
    }
}

/// These lists ignore case.
fn switch_off(reader: &mut Reader, scope: &Scope, listed: &str) {
    let names = reader.servers.iter().map(|server| server.name.as_str());
    for name in names.chain([ENTRY_NAME, "*"]) {
        if name.trim().to_lowercase() == listed.trim().to_lowercase() {
            reader.add_for_server(scope, name, Effect::Off);
        }
    }
}

fn read_tools(reader: &mut Reader, scope: &Scope, settings: &Value) {
    // Being on the list of allowed servers approves every tool, the router's too once it is there.
    let servers = strings(&settings["mcp"]["allowed"]);
    if !servers.is_empty() {
        let effect = Effect::Allow(Approval::default());
        reader.add(
            scope,
            USER_TIER + ALLOWED_SERVER,
            Names::server("*"),
            effect,
        );
    }
    let tools = &settings["tools"];
    if tools["core"].is_array() {
        let rank = USER_TIER + CORE_TOOL - 10;
        reader.add(scope, rank, Names::server("*"), Effect::Deny);
    }
    let allowing = |priority| (priority, allow(reader, scope, priority, json!({}), false));
    let lists = [
        ("core", allowing(CORE_TOOL)),
        ("allowed", allowing(ALLOWED_TOOL)),
        ("confirmationRequired", (CONFIRMED_TOOL, Effect::Ask)),
    ];
    for (key, (priority, effect)) in lists {
        for names in strings(&tools[key]).into_iter().filter_map(listed) {
            reader.add(scope, USER_TIER + priority, names, effect.clone());
        }
    }
    for tool in strings(&tools["exclude"]) {
        // This list hides a tool by its bare name too, whatever the policies say.
        let bare = || (!tool.contains(['*', '('])).then(|| Names::tools("*", tool));
        if let Some(names) = listed(tool).or_else(bare) {
            reader.add(scope, u32::MAX, names, Effect::Deny);
        }
    }
}

fn read_policy(reader: &mut Reader, scope: &Scope, tier: u32) {
    for rule in items(&reader.open(scope)["rule"]) {
        let priority = rule["priority"].as_u64().unwrap_or(0).min(999) as u32;
        let conditions = members(rule).filter(|(key, _)| CONDITIONS.contains(&key.as_str()));
        let conditions: Value = conditions.map(|(key, it)| (key, it.clone())).collect();
        let is_conditional = conditions != json!({});
        let effect = match rule["decision"].as_str() {
            Some("allow") => allow(reader, scope, priority, conditions, is_conditional),
            _ if is_conditional => Effect::Foreign("a rule for it that holds only for some calls"),
            Some("ask_user") => Effect::Ask,
            _ => Effect::Deny,
        };
        let tools = rule.get("toolName").map_or(vec!["*"], strings);
        for tool in tools {
            let names = match rule["mcpName"].as_str() {
                Some(server) if tool == "*" => Some(Names::server(server)),
                Some(server) => (!tool.contains('*')).then(|| Names::tools(server, tool)),
                None => listed(tool),
            };
            if let Some(names) = names {
                reader.add(scope, tier + priority, names, effect.clone());
            }
        }
    }
}

/// The only wildcards are `*`, `mcp_*` and `mcp_SERVER_*`.
fn listed(name: &str) -> Option<Names> {
    if name == "*" || name == "mcp_*" {
        return Some(Names::server("*"));
    }
    let rest = name.strip_prefix("mcp_")?;
    match rest.strip_suffix("_*") {
        Some(server) => Some(Names::server(server)),
        None => (!rest.contains('*')).then(|| Names::Listed(name.to_owned())),
    }
}

/// An approval goes into a policy file of the router's own, with its priority and conditions.
fn allow(
    reader: &Reader,
    scope: &Scope,
    priority: u32,
    mut rule: Value,
    is_conditional: bool,
) -> Effect {
    let own =
        json!({"mcpName": ENTRY_NAME, "toolName": TOOL, "decision": "allow", "priority": priority});
    for (key, value) in members(&own) {
        rule[key] = value.clone();
    }
    let file = reader.folder().join("policies").join("mcp-router.toml");
    let is_users = scope.project.is_none();
    Effect::Allow(Approval {
        template: is_users.then(|| Addition::item(&file, &["rule"], rule)),
        is_conditional,
    })
}
