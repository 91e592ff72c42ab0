//! Any router.json is read or refused with a place, and an edit takes effect or changes nothing.

use std::collections::HashSet;

use crate::fixtures::{Home, fields};
use mcp_router_config::{Config, ConfigError, Edit, Settings, ToolMark};

fn read(text: &str) -> Option<Config> {
    let (config, problems) = match Settings::parse(text) {
        Ok(loaded) => (Some(loaded.settings.config().clone()), loaded.problems),
        Err(ConfigError::Invalid { problem, .. }) => (None, vec![problem]),
        Err(other) => panic!("{other}"),
    };
    for problem in problems {
        assert!((1..=text.split('\n').count()).contains(&problem.line));
        assert!(!problem.message.is_empty());
    }
    let (mut names, mut prefixes) = (HashSet::new(), HashSet::new());
    for backend in &config.as_ref()?.backends {
        assert!(names.insert(&backend.name));
        assert!(backend.prefix.iter().all(|prefix| prefixes.insert(prefix)));
    }
    config
}

fn check_effect(edit: &Edit, before: &Config, after: &Config) {
    let edited = match edit {
        Edit::AddBackend { name, .. } | Edit::ReplaceBackend { name, .. } => {
            assert!(after.backend(name).is_some());
            name
        }
        Edit::RenameBackend { name, new_name } => {
            let transport = |config: &Config, name| Some(config.backend(name)?.transport.clone());
            assert!(
                before.backend(name).is_none()
                    || transport(before, name) == transport(after, new_name)
            );
            name
        }
        Edit::SwitchBackend { name, enabled } => {
            assert!(after.backend(name).is_none_or(|it| it.enabled == *enabled));
            name
        }
        Edit::MarkTools {
            backend: name,
            tools,
            mark,
            on,
        } => {
            // How a name is spelt in a pattern is the business of the `patterns` target.
            let is_plain =
                |tool: &&String| !tool.is_empty() && tool.chars().all(char::is_alphanumeric);
            if let Some((backend, tool)) = after.backend(name).zip(tools.last().filter(is_plain)) {
                let is_marked = match mark {
                    ToolMark::AlwaysInclude => after.always_include.matches(backend, tool),
                    ToolMark::Disabled => after.disabled_tools.matches(backend, tool),
                    ToolMark::Confirm => after.confirm_tools.matches(backend, tool),
                    ToolMark::ReadOnly => backend.lists_as_read_only(tool),
                };
                assert_eq!(is_marked, *on);
            }
            name
        }
        Edit::RemoveBackend { name } | Edit::SetBackendKey { name, .. } => name,
        _ => return,
    };
    for other in before.backends.iter().filter(|it| it.name != *edited) {
        let now = after.backend(&other.name).expect("another server was lost");
        assert_eq!(
            (&now.transport, now.enabled),
            (&other.transport, other.enabled)
        );
    }
}

pub fn check(input: &str) {
    let [text, edit] = fields(input);
    let before = read(text);
    let Ok(edit) = serde_json::from_str::<Edit>(edit) else {
        return;
    };
    let home = Home::default();
    home.write("router.json", text);
    let outcome = home.config.edit(std::slice::from_ref(&edit));
    let saved = home.config.text().unwrap();
    match (outcome, before) {
        (Err(_), _) => assert_eq!(saved, text),
        (Ok(()), Some(before)) => check_effect(&edit, &before, &read(&saved).unwrap()),
        (Ok(()), None) => assert!(saved == text || read(&saved).is_some()),
    }
}
