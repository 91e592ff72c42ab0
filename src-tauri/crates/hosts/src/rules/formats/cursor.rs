//! Cursor: the editor's `mcpAllowlist`, and the permissions of its command line.

use crate::ENTRY_NAME;
use crate::rules::addition::TOOL;
use crate::rules::reader::Reader;
use crate::rules::{Addition, Approval, Effect, Names, Scope, strings};

pub(super) fn read(reader: &mut Reader, around: Vec<String>) {
    let user = |file| Scope::everywhere(reader.folder().join(file));
    let mut scopes = vec![user("permissions.json"), user("cli-config.json")];
    for project in reader.search(around) {
        let files = [".cursor/permissions.json", ".cursor/cli.json"];
        scopes.extend(files.map(|file| Scope::in_project(&project, file)));
    }
    for scope in scopes {
        let settings = reader.open(&scope);
        let allow = |path: &[&str], rule: String| {
            let is_users = scope.project.is_none();
            Effect::Allow(Approval {
                template: is_users.then(|| Addition::item(&scope.file, path, rule)),
                is_conditional: false,
            })
        };
        let mut add = |rule: &str, effect: &Effect| {
            let names = Names::Listed(rule.trim().to_lowercase());
            reader.add(&scope, 0, names, effect.clone());
        };
        let in_editor = allow(&["mcpAllowlist"], format!("{ENTRY_NAME}:{TOOL}"));
        for rule in strings(&settings["mcpAllowlist"]) {
            add(rule, &in_editor);
        }
        let in_cli = allow(
            &["permissions", "allow"],
            format!("Mcp({ENTRY_NAME}:{TOOL})"),
        );
        for (key, effect) in [("allow", in_cli), ("deny", Effect::Deny)] {
            let rules = strings(&settings["permissions"][key]).into_iter();
            for rule in rules.filter_map(|rule| rule.strip_prefix("Mcp(")?.strip_suffix(')')) {
                add(rule, &effect);
            }
        }
    }
}
