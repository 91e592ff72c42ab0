//! Connecting and then disconnecting leaves a host's JSON or TOML as it was, and so does its hook.

use std::fs::read_to_string;

use crate::fixtures::Home;
use mcp_router_config::jsonc::Document;
use mcp_router_hosts::{Connection, Host};
use serde_json::Value;

/// The file's value, but for a section of servers that is empty.
fn meaning(host: &Host, text: &str) -> Value {
    let mut value: Value = match host.id {
        "codex" => toml_edit::de::from_str(text.trim_start_matches('\u{feff}')).unwrap(),
        _ => Document::parse(text).unwrap().get(&[]).unwrap().clone(),
    };
    value.as_object_mut().unwrap().retain(|key, value| {
        let is_empty = value.is_null() || value.as_object().is_some_and(|it| it.is_empty());
        !(is_empty && ["mcpServers", "mcp_servers"].contains(&key.as_str()))
    });
    value
}

fn connect_and_disconnect(id: &str, text: &str) {
    let (home, host) = (Home::default(), Host::with_id(id).unwrap());
    let (file, hosts) = (home.write_host_file(host, text), home.hosts());
    let before = hosts.state(host);
    if hosts.connect(id).is_err() {
        return assert_eq!(read_to_string(&file).unwrap(), text);
    }
    let state = hosts.state(host);
    assert_eq!(
        (state.connection, state.error),
        (Connection::Connected, before.error)
    );
    assert!(
        !hosts.connect(id).unwrap(),
        "connecting twice changed the file"
    );
    assert!(hosts.disconnect(id, false).unwrap().was_connected);
    if before.connection == Connection::None {
        let after = read_to_string(&file).unwrap();
        assert_eq!(meaning(host, &after), meaning(host, text));
        assert_eq!(after.matches('#').count(), text.matches('#').count());
    }
}

fn add_and_remove_hook(id: &str, file: &str, text: &str) {
    let (home, host) = (Home::default(), Host::with_id(id).unwrap());
    let (file, hosts) = (home.write(file, text), home.hosts());
    let had_hook = hosts.state(host).hook == Some(true);
    if hosts.set_hook(id, true).is_err() {
        return assert_eq!(read_to_string(&file).unwrap(), text);
    }
    assert_eq!(hosts.state(host).hook, Some(true));
    hosts.set_hook(id, false).unwrap();
    assert!(had_hook || hosts.state(host).hook == Some(false));
}

pub fn check(text: &str) {
    if Document::parse(text).is_err() {
        return connect_and_disconnect("codex", text);
    }
    connect_and_disconnect("cursor", text);
    if text.contains("hooks") {
        add_and_remove_hook("cursor", ".cursor/hooks.json", text);
        add_and_remove_hook("claude-code", ".claude/settings.json", text);
    }
}
