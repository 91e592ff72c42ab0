//! opencode: `permission` and `tools`, in which the last pattern that matches decides.

use serde_json::Value;

use super::hooks_and_agents::{self, FOR_AN_AGENT};
use crate::ENTRY_NAME;
use crate::rules::addition::TOOL;
use crate::rules::reader::{Reader, members};
use crate::rules::{Addition, Approval, Effect, Names, Scope};

const TWICE: Effect =
    Effect::Foreign("a pattern for its tools in both \"tools\" and \"permission\"");

pub(super) fn read(reader: &mut Reader, name: &str, around: Vec<String>) {
    let folder = reader.folder();
    let files = [
        "config.json".to_owned(),
        format!("{name}.json"),
        format!("{name}.jsonc"),
    ];
    let mut scopes: Vec<_> = files
        .iter()
        .map(|it| Scope::everywhere(folder.join(it)))
        .collect();
    let mut folders = vec![Scope::everywhere(folder)];
    for project in reader.search(around) {
        for inner in [String::new(), format!(".{name}/")] {
            let in_project = |file| Scope::in_project(&project, &format!("{inner}{file}"));
            scopes.extend(files[1..].iter().map(in_project));
        }
        folders.push(Scope::in_project(&project, &format!(".{name}")));
    }
    // Files are merged key by key, so a pattern that is given again keeps its first place.
    let mut order: Vec<(&str, String)> = Vec::new();
    for scope in scopes {
        let settings = reader.open(&scope);
        for (key, pattern, effect) in permissions(&scope, &settings) {
            let names = Names::Listed(pattern.to_owned());
            // Which of the two places it then takes differs from project to project.
            let is_twice = order
                .iter()
                .any(|known| known.0 != key && known.1 == pattern);
            for server in reader.servers.iter().filter(|_| is_twice) {
                if !names.within(&server.name, reader.host.rules).is_empty() {
                    reader.add_for_server(&scope, &server.name, TWICE);
                }
            }
            let place = (key, pattern.to_owned());
            let known = order.iter().position(|known| *known == place);
            let position = known.unwrap_or(order.len());
            order.push(place);
            let rank = u32::from(key == "permission") << 30 | (position as u32) << 15;
            reader.add(&scope, rank + order.len() as u32, names, effect);
        }
        for (_, agent) in members(&settings["agent"]).chain(members(&settings["mode"])) {
            for (_, pattern, _) in permissions(&scope, agent) {
                reader.add(&scope, 0, Names::Listed(pattern.to_owned()), FOR_AN_AGENT);
            }
        }
        if scope.file != reader.main.path {
            read_entries(reader, &scope, &settings["mcp"]);
        }
    }
    for folder in folders {
        for agents in ["agent", "agents"] {
            let (file, project) = (folder.file.join(agents), folder.project.clone());
            hooks_and_agents::read_agents(reader, &Scope { file, project });
        }
    }
}

/// Each pattern, with the key that it is under.
fn permissions<'v>(scope: &Scope, settings: &'v Value) -> Vec<(&'static str, &'v str, Effect)> {
    let path = ["permission", &format!("{ENTRY_NAME}_{TOOL}")];
    let template = Addition::member(&scope.file, &path, "allow");
    let approval = Approval {
        template: scope.project.is_none().then_some(template),
        is_conditional: false,
    };
    let for_all = settings.get("permission").filter(|it| it.is_string());
    let under = |key| members(&settings[key]).map(move |(pattern, it)| (key, pattern.as_str(), it));
    let all = under("tools").chain(under("permission"));
    let all = all.chain(for_all.map(|action| ("permission", "*", action)));
    all.filter_map(|(key, pattern, action)| {
        // A tool of a server has no input for an inner pattern to tell apart.
        let action = action.get("*").unwrap_or(action);
        let effect = match (action.as_str(), action.as_bool()) {
            (None, None) => return None,
            _ if pattern.contains('?') => Effect::Foreign("a pattern with ? for its tools"),
            (Some("allow"), _) | (_, Some(true)) => Effect::Allow(approval.clone()),
            (Some("ask"), _) => Effect::Ask,
            _ => Effect::Deny,
        };
        Some((key, pattern, effect))
    })
    .collect()
}

/// What another file says of a server is merged into its entry.
fn read_entries(reader: &mut Reader, scope: &Scope, mcp: &Value) {
    for (name, entry) in members(mcp).chain(members(&mcp["servers"])) {
        let is_switch = members(entry).all(|(key, _)| key == "enabled");
        let is_on = |name: &str| {
            let mut servers = reader.servers.iter();
            servers.any(|it| it.name == name && !super::entry::is_off(&it.entry))
        };
        if entry["enabled"] == false {
            reader.add_for_server(scope, name, Effect::Off);
        } else if name != ENTRY_NAME && !(is_switch && is_on(name)) {
            let effect = Effect::Foreign("settings that are merged into its entry");
            reader.add_for_server(scope, name, effect);
        }
    }
}
