//! Claude Code: permissions and lists of servers in its settings, and switches in `.claude.json`.

use std::path::Path;

use serde_json::{Value, json};

use super::{hooks_and_agents, system_folder};
use crate::ENTRY_NAME;
use crate::rules::addition::TOOL;
use crate::rules::reader::{Reader, files_in, items, members};
use crate::rules::{Addition, Approval, Effect, Names, Scope, strings, wildcard};

const SHARED: &str = ".claude/settings.json";
const LOCAL: &str = ".claude/settings.local.json";

pub(super) fn read(reader: &mut Reader, around: Vec<String>) {
    let main = reader.main;
    let user = Scope::everywhere(reader.hook_file.clone().unwrap_or_default());
    let user_settings = reader.open(&user);
    read_settings(reader, &user, &user_settings, &user.file);
    hooks_and_agents::read_agents(
        reader,
        &Scope::everywhere(user.file.with_file_name("agents")),
    );

    let managed = system_folder("claude-code", "ClaudeCode", r"C:\Program Files\ClaudeCode");
    let mut files = files_in(&managed.join("managed-settings.d"), "json");
    files.push(managed.join("managed-settings.json"));
    for scope in files.into_iter().map(Scope::everywhere) {
        let settings = reader.open(&scope);
        read_settings(reader, &scope, &settings, &user.file);
    }

    let records = main.get(&["projects"]).unwrap_or(&Value::Null);
    let known = members(records).map(|(project, _)| project.clone());
    for project in reader.search(known.chain(around).collect()) {
        let (record, local) = (&records[&project], Path::new(&project).join(LOCAL));
        let mut approving = vec![user_settings.clone()];
        for file in [SHARED, LOCAL] {
            let scope = Scope::in_project(&project, file);
            let mut settings = reader.open(&scope);
            // What a repository allows counts only once the user trusts it.
            if file == SHARED && record["hasTrustDialogAccepted"] != true {
                settings.pointer_mut("/permissions/allow").map(Value::take);
            }
            read_settings(reader, &scope, &settings, &local);
            approving.push(settings);
        }
        hooks_and_agents::read_agents(reader, &Scope::in_project(&project, ".claude/agents"));

        let scope = Scope {
            file: main.path.clone(),
            project: Some(project.clone()),
        };
        for name in strings(&record["disabledMcpServers"]) {
            reader.add_for_server(&scope, name, Effect::Off);
        }
        for (name, _) in members(&record["mcpServers"]).filter(|(name, _)| *name != ENTRY_NAME) {
            reader.add_for_server(&scope, name, Effect::Replaced);
        }
        let scope = Scope::in_project(&project, ".mcp.json");
        for (name, _) in members(&reader.open(&scope)["mcpServers"]) {
            let places = || approving.iter().chain([record]);
            let lists = |key: &str| places().any(|it| strings(&it[key]).contains(&name.as_str()));
            let is_approved = lists("enabledMcpjsonServers")
                || places().any(|it| it["enableAllProjectMcpServers"] == true);
            if is_approved && !lists("disabledMcpjsonServers") && name != ENTRY_NAME {
                reader.add_for_server(&scope, name, Effect::Replaced);
            }
        }
    }
}

fn read_settings(reader: &mut Reader, scope: &Scope, settings: &Value, approvals: &Path) {
    read_permissions(reader, scope, settings, Some(approvals));
    hooks_and_agents::read_hooks(reader, scope, settings);
    for name in servers_on(reader, &settings["deniedMcpServers"]) {
        reader.add_for_server(scope, &name, Effect::Off);
    }
    let allowed = &settings["allowedMcpServers"];
    if allowed.is_array() {
        // With commands on the list, a name no longer admits a program.
        let is_users = Some(&scope.file) == reader.hook_file.as_ref()
            && items(allowed).all(|item| item["serverCommand"].is_null());
        let router = json!({ "serverName": ENTRY_NAME });
        let admission = Addition::item(&scope.file, &["allowedMcpServers"], router);
        let names = servers_on(reader, allowed);
        let names: Vec<_> = names.iter().map(String::as_str).collect();
        reader.allow_only(scope, &names, is_users.then_some(admission));
    }
}

/// `approvals` is the file that takes the approvals of the router's tools.
pub(super) fn read_permissions(
    reader: &mut Reader,
    scope: &Scope,
    settings: &Value,
    approvals: Option<&Path>,
) {
    let approval = Approval {
        template: approvals.map(|file| {
            let rule = format!("mcp__{ENTRY_NAME}__{TOOL}");
            Addition::item(file, &["permissions", "allow"], rule)
        }),
        is_conditional: false,
    };
    let lists = [
        ("allow", Effect::Allow(approval)),
        ("ask", Effect::Ask),
        ("deny", Effect::Deny),
    ];
    for (key, effect) in lists {
        for rule in strings(&settings["permissions"][key]) {
            let server = rule
                .strip_prefix("mcp__")
                .map(|rest| rest.split("__").next());
            let names_a_server = server.flatten().is_some_and(|name| !name.contains('*'));
            if rule.contains('(') || (key == "allow" && !names_a_server) {
                continue;
            }
            reader.add(scope, 0, Names::Listed(rule.to_owned()), effect.clone());
            if names_a_server && rule.matches("__").count() == 1 {
                reader.add(
                    scope,
                    0,
                    Names::Listed(format!("{rule}__*")),
                    effect.clone(),
                );
            }
        }
    }
}

/// The servers that a list picks out by name, command or address.
fn servers_on(reader: &Reader, list: &Value) -> Vec<String> {
    let mut names: Vec<_> = items(list)
        .filter_map(|item| Some(item["serverName"].as_str()?.to_owned()))
        .collect();
    for server in reader.servers {
        let entry = &server.entry;
        let words = [strings(&entry["command"]), strings(&entry["args"])].concat();
        let picks = |item: &Value| match (item["serverUrl"].as_str(), entry["url"].as_str()) {
            (Some(pattern), Some(url)) => wildcard::matches(pattern, url),
            _ => !words.is_empty() && strings(&item["serverCommand"]) == words,
        };
        if items(list).any(picks) {
            names.push(server.name.clone());
        }
    }
    names
}
