//! What each host decides for one call, worked out from its files without the code under test.

use wildmatch::WildMatch;

use super::writing::Files;
use super::*;

/// A host's files at one moment.
pub struct Snapshot<'a> {
    pub home: &'a Home,
    pub files: Files,
}

impl Snapshot<'_> {
    fn value(&self, file: &str) -> &Value {
        self.files.get(file).unwrap_or(&Value::Null)
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn has(list: &Value, name: &str) -> bool {
    items(list).any(|item| item == name)
}

fn is_hidden(entry: &Value, only: &str, except: &str, tool: &str) -> bool {
    has(&entry[except], tool) || (entry[only].is_array() && !has(&entry[only], tool))
}

fn by_word(word: &Value) -> Access {
    match word.as_str() {
        Some("allow" | "approve") => Access::Allowed,
        Some("deny") => Access::Denied,
        _ => Access::Asked,
    }
}

pub fn access(home: &Snapshot, host: &str, project: &str, server: &str, tool: &str) -> Access {
    let judge = match host {
        "claude-code" => claude,
        "codex" => codex,
        "gemini-cli" => gemini,
        _ => opencode,
    };
    judge(home, project, server, tool)
}

fn claude(home: &Snapshot, project: &str, server: &str, tool: &str) -> Access {
    let record = &home.value(".claude.json")["projects"][home.home.path(project).to_str().unwrap()];
    let files = [
        ".claude/settings.json".to_owned(),
        format!("{project}/.claude/settings.json"),
        format!("{project}/.claude/settings.local.json"),
    ];
    let files = files.map(|file| home.value(&file));
    let says = |key: &str| {
        let rules = files.iter().flat_map(|it| items(&it["permissions"][key]));
        rules.filter_map(Value::as_str).any(|rule| {
            let is_open = rule.split("__").nth(1).unwrap().contains('*');
            (key != "allow" || !is_open)
                && (rule == format!("mcp__{}", server.split("__").next().unwrap())
                    || WildMatch::new(rule).matches(&format!("mcp__{server}__{tool}")))
        })
    };
    if has(&record["disabledMcpServers"], server) || says("deny") {
        Access::Denied
    } else if says("allow") && !says("ask") {
        Access::Allowed
    } else {
        Access::Asked
    }
}

fn codex(home: &Snapshot, _: &str, server: &str, tool: &str) -> Access {
    let entry = &home.value(".codex/config.toml")["mcp_servers"][server];
    if entry["enabled"] == false || is_hidden(entry, "enabled_tools", "disabled_tools", tool) {
        return Access::Denied;
    }
    let own = entry["tools"][tool].get("approval_mode");
    by_word(own.unwrap_or(&entry["default_tools_approval_mode"]))
}

fn gemini(home: &Snapshot, project: &str, server: &str, tool: &str) -> Access {
    let files = [
        ".gemini/settings.json",
        &format!("{project}/.gemini/settings.json"),
    ]
    .map(|it| home.value(it));
    let (entry, name) = (
        &files[0]["mcpServers"][server],
        format!("mcp_{server}_{tool}"),
    );
    let lists =
        |section: &str, key: &str, name: &str| files.iter().any(|it| has(&it[section][key], name));
    let mut allowed = files.iter().map(|it| &it["mcp"]["allowed"]);
    if allowed.any(|list| list.is_array() && !has(list, server))
        || lists("mcp", "excluded", server)
        || lists("tools", "exclude", &name)
        || home.value(".gemini/mcp-server-enablement.json")[server]["enabled"] == false
        || is_hidden(entry, "includeTools", "excludeTools", tool)
    {
        return Access::Denied;
    }
    let settings = [
        (lists("mcp", "allowed", server), 100, Access::Allowed),
        (entry["trust"] == true, 200, Access::Allowed),
        (lists("tools", "allowed", &name), 300, Access::Allowed),
        (
            lists("tools", "confirmationRequired", &name),
            350,
            Access::Asked,
        ),
    ];
    let policies =
        ["own", "mcp-router"].map(|file| home.value(&format!(".gemini/policies/{file}.toml")));
    let policies = policies
        .iter()
        .flat_map(|it| items(&it["rule"]))
        .map(|rule| {
            let names = |key: &str, name: &str| rule[key] == "*" || rule[key] == name;
            let applies = names("mcpName", server) && names("toolName", tool);
            (
                applies,
                rule["priority"].as_u64().unwrap(),
                by_word(&rule["decision"]),
            )
        });
    let rules = policies.chain(settings).filter(|rule| rule.0);
    rules
        .max_by_key(|rule| rule.1)
        .map_or(Access::Asked, |rule| rule.2)
}

fn opencode(home: &Snapshot, project: &str, server: &str, tool: &str) -> Access {
    let files = [
        ".config/opencode/opencode.json",
        &format!("{project}/opencode.json"),
    ]
    .map(|it| home.value(it));
    if files.iter().any(|it| it["mcp"][server]["enabled"] == false) {
        return Access::Denied;
    }
    let mut merged = serde_json::Map::new();
    for key in ["tools", "permission"] {
        merged.extend(
            files
                .iter()
                .filter_map(|it| it[key].as_object().cloned())
                .flatten(),
        );
    }
    let name = format!("{server}_{tool}");
    match merged
        .iter()
        .rfind(|(pattern, _)| WildMatch::new(pattern).matches(&name))
    {
        None | Some((_, Value::Bool(true))) => Access::Allowed,
        Some((_, Value::Bool(false))) => Access::Denied,
        Some((_, word)) => by_word(word),
    }
}
