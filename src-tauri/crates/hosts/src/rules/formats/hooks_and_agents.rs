//! Hooks and agents that name a server's tools. They would no longer find them behind the router.

use serde_json::Value;

use super::Format;
use crate::ENTRY_NAME;
use crate::rules::reader::{Reader, files_in, items, members, text_of};
use crate::rules::{Effect, Names, Scope};

pub(super) const FOR_AN_AGENT: Effect = Effect::Foreign("a rule for it that is for one agent");
const HOOK: Effect = Effect::Foreign("a hook that names its tools");
/// Beyond this many alternatives, a matcher is taken to name every server that it mentions.
const MAX_ALTERNATIVES: usize = 256;

pub(super) fn read_hooks(reader: &mut Reader, scope: &Scope, settings: &Value) {
    for group in members(&settings["hooks"]).flat_map(|(_, groups)| items(groups)) {
        let matcher = group["matcher"].as_str().unwrap_or_default();
        for pattern in patterns_of(matcher)
            .into_iter()
            .filter(|it| it.contains("mcp_"))
        {
            reader.add(scope, 0, Names::Listed(pattern), HOOK);
        }
        for word in matcher.split(|c| !is_in_name(c)) {
            let is_named = |name: &str| word.split("__").any(|part| part == name);
            for server in reader
                .servers
                .iter()
                .filter(|server| is_named(&server.name))
            {
                reader.add_for_server(scope, &server.name, HOOK);
            }
        }
        for server in items(&group["hooks"]).filter_map(|hook| hook["server"].as_str()) {
            if server != ENTRY_NAME {
                reader.add_for_server(scope, server, Effect::Foreign("a hook that calls it"));
            }
        }
    }
}

/// Patterns that match at least what a regular expression matches.
fn patterns_of(matcher: &str) -> Vec<String> {
    let (mut open, mut patterns) = (vec![matcher.replace("(?:", "(")], Vec::new());
    for _ in 0..MAX_ALTERNATIVES {
        let Some(text) = open.pop() else { break };
        let group = text.split_once(')').and_then(|(before, after)| {
            let (before, inside) = before.rsplit_once('(')?;
            Some((before, inside, after))
        });
        match group {
            Some((before, inside, after)) => {
                open.extend(inside.split('|').map(|it| format!("{before}{it}{after}")));
            }
            None => patterns.extend(text.split('|').map(pattern_of)),
        }
    }
    patterns
}

fn pattern_of(expression: &str) -> String {
    let mut plain = expression.trim().trim_matches(['^', '$']).to_owned();
    for any in [".*", ".+", "[^_]+", "[^_]*", r"\w+", r"\w*"] {
        plain = plain.replace(any, "*");
    }
    let known = plain.split(|c| !is_in_name(c) && c != '*').next();
    format!("{}*", known.unwrap_or_default().trim_end_matches('*'))
}

/// `folder` has Markdown files, each with an agent's settings at its top.
pub(super) fn read_agents(reader: &mut Reader, folder: &Scope) {
    for file in files_in(&folder.file, "md") {
        let text = text_of(&file).unwrap_or_default();
        let project = folder.project.clone();
        let scope = Scope { file, project };
        let is_opencode = matches!(reader.host.rules, Format::OpenCode(_));
        for (key, word) in settings_in(&text, is_opencode) {
            if key == "mcpServers" && word != ENTRY_NAME {
                reader.add_for_server(&scope, word, FOR_AN_AGENT);
            } else if ["tools", "disallowedTools", "permission"].contains(&key) {
                reader.add(&scope, 0, Names::Listed(word.to_owned()), FOR_AN_AGENT);
                if word.starts_with("mcp__") && !word.contains('*') {
                    reader.add(&scope, 0, Names::Listed(format!("{word}__*")), FOR_AN_AGENT);
                }
            }
        }
    }
}

/// The words under each key of the front matter. Hosts accept text there that is not valid YAML.
fn settings_in(text: &str, only_first_level: bool) -> Vec<(&str, &str)> {
    let mut lines = text.trim_start_matches('\u{feff}').lines();
    if lines.next().map(str::trim) != Some("---") {
        return Vec::new();
    }
    let (mut key, mut first_indent, mut words) = ("", None, Vec::new());
    for mut line in lines.take_while(|line| line.trim() != "---") {
        let indent = line.len() - line.trim_start().len();
        if let Some((name, rest)) = line.split_once(':').filter(|_| indent == 0) {
            (key, line, first_indent) = (name.trim(), rest, None);
        } else if indent > 0 && indent > *first_indent.get_or_insert(indent) && only_first_level {
            continue;
        }
        let found = line.split(|c| !is_in_name(c) && c != '*');
        words.extend(found.filter(|it| !it.is_empty()).map(|word| (key, word)));
    }
    words
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '-'
}
