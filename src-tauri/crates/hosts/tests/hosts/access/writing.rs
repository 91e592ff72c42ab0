//! Generated rules, as each host's files say them. What a host cannot say is left out.

use std::collections::BTreeMap;

use serde_json::json;

use super::*;

pub type Files = BTreeMap<&'static str, Value>;

fn push(list: &mut Value, item: impl Into<Value>) {
    if list.is_null() {
        *list = json!([]);
    }
    list.as_array_mut().unwrap().push(item.into());
}

fn word(rule: &Rule, words: [&'static str; 3]) -> &'static str {
    words[rule.access as usize]
}

fn is_switch(rule: &Rule) -> bool {
    rule.access == Access::Denied && rule.tool == "*" && rule.way < 2 && !rule.server.contains('*')
}

fn servers(entry: impl Fn(&str) -> Value) -> Value {
    SERVERS
        .map(|name| (name, entry(name)))
        .into_iter()
        .collect()
}

/// Also returns the files that an import may create, as `null`.
pub fn write(home: &Home, host: &str, rules: &[Rule]) -> Files {
    let shop = home.path("shop").display().to_string();
    let files = match host {
        "claude-code" => claude(rules, &shop),
        "codex" => codex(rules),
        "gemini-cli" => gemini(rules),
        _ => opencode(rules),
    };
    for (file, value) in files.iter().filter(|(_, value)| !value.is_null()) {
        match file.ends_with(".toml") {
            true => home.write(file, toml_edit::ser::to_string(value).unwrap()),
            false => home.write(file, value),
        }
    }
    files
}

fn claude(rules: &[Rule], shop: &str) -> Files {
    let mut main = json!({"mcpServers": servers(|name| json!({"command": name}))});
    main["projects"][shop]["hasTrustDialogAccepted"] = true.into();
    let names = [
        ".claude/settings.json",
        "shop/.claude/settings.json",
        "shop/.claude/settings.local.json",
    ];
    let mut files = Files::from(names.map(|name| (name, Value::Null)));
    for rule in rules {
        if is_switch(rule) && rule.in_project {
            push(
                &mut main["projects"][shop]["disabledMcpServers"],
                rule.server,
            );
            continue;
        }
        let file = names[if rule.in_project {
            1 + rule.way as usize % 2
        } else {
            0
        }];
        let text = match (rule.tool, rule.way % 2) {
            ("*", 0) => format!("mcp__{}", rule.server),
            (tool, _) => format!("mcp__{}__{tool}", rule.server),
        };
        let permissions = &mut files.get_mut(file).unwrap()["permissions"];
        push(&mut permissions[word(rule, ["deny", "ask", "allow"])], text);
    }
    files.insert(".claude.json", main);
    files
}

fn codex(rules: &[Rule]) -> Files {
    let mut entries = servers(|name| json!({"command": name}));
    for rule in rules.iter().filter(|rule| SERVERS.contains(&rule.server)) {
        let (entry, mode) = (
            &mut entries[rule.server],
            word(rule, ["", "prompt", "approve"]),
        );
        match (rule.access, rule.tool) {
            (Access::Denied, "*") => entry["enabled"] = false.into(),
            (_, "*") => entry["default_tools_approval_mode"] = mode.into(),
            (_, tool) if tool.contains('*') => {
                push(&mut entry["enabled_tools"], tool.replace('*', ""))
            }
            (Access::Denied, tool) => push(&mut entry["disabled_tools"], tool),
            (_, tool) => entry["tools"][tool]["approval_mode"] = mode.into(),
        }
    }
    Files::from([(".codex/config.toml", json!({ "mcp_servers": entries }))])
}

fn gemini(rules: &[Rule]) -> Files {
    let mut main = json!({"mcpServers": servers(|name| json!({"command": name}))});
    let [mut project, mut policy, mut switches] = [const { Value::Null }; 3];
    for rule in rules.iter().filter(|rule| rule.server != "d*") {
        let (server, tool) = (rule.server, rule.tool.trim_matches('*'));
        let is_entry = SERVERS.contains(&server) && !rule.in_project;
        let settings = if rule.in_project {
            &mut project
        } else {
            &mut main
        };
        match (rule.access, tool, rule.way) {
            (_, _, 0) if is_switch(rule) => push(&mut settings["mcp"]["excluded"], server),
            _ if is_switch(rule) => switches[server]["enabled"] = false.into(),
            (Access::Allowed, "", 0) if is_entry => {
                settings["mcpServers"][server]["trust"] = true.into()
            }
            (Access::Allowed, "", 1) if server != "*" => {
                push(&mut settings["mcp"]["allowed"], server)
            }
            (_, "", _) | (_, _, 2..) => {
                let tool = if tool.is_empty() { "*" } else { tool };
                let decision = word(rule, ["deny", "ask_user", "allow"]);
                let priority = [50, 150, 500, 950][rule.way as usize] + (2 - rule.access as u32);
                let rule = json!({"mcpName": server, "toolName": tool, "decision": decision, "priority": priority});
                push(&mut policy["rule"], rule);
            }
            (Access::Denied, _, 0) if is_entry => {
                push(&mut settings["mcpServers"][server]["excludeTools"], tool)
            }
            (Access::Asked, _, 0) if is_entry => {
                push(&mut settings["mcpServers"][server]["includeTools"], tool)
            }
            _ => {
                let key = word(rule, ["exclude", "confirmationRequired", "allowed"]);
                push(&mut settings["tools"][key], format!("mcp_{server}_{tool}"));
            }
        }
    }
    Files::from([
        (".gemini/settings.json", main),
        ("shop/.gemini/settings.json", project),
        (".gemini/policies/own.toml", policy),
        (".gemini/policies/mcp-router.toml", Value::Null),
        (".gemini/mcp-server-enablement.json", switches),
    ])
}

fn opencode(rules: &[Rule]) -> Files {
    let mut main = json!({"mcp": servers(|name| json!({"type": "local", "command": [name]}))});
    let mut project = Value::Null;
    for rule in rules {
        let settings = if rule.in_project {
            &mut project
        } else {
            &mut main
        };
        let pattern = format!("{}_{}", rule.server, rule.tool).replace("*_*", "*");
        if is_switch(rule) && rule.server != "router" {
            settings["mcp"][rule.server]["enabled"] = false.into();
        } else if rule.way == 3 && rule.access != Access::Asked {
            settings["tools"][pattern] = (rule.access == Access::Allowed).into();
        } else {
            settings["permission"][pattern] = word(rule, ["deny", "ask", "allow"]).into();
        }
    }
    Files::from([
        (".config/opencode/opencode.json", main),
        ("shop/opencode.json", project),
    ])
}
