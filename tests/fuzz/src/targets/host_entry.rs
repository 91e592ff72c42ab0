//! A server in any host's dialect either stays in its file, or moves to router.json and can be put back.

use crate::fixtures::{Home, exact_json, fields};
use mcp_router_hosts::{Host, ImportOutcome, ImportRequest, Verdict};
use serde_json::{Value, json};

fn file_with(host: &Host, entry: Value) -> Option<String> {
    match host.id {
        "codex" => toml_edit::ser::to_string(&json!({ "mcp_servers": { "one": entry } })).ok(),
        "vscode" => Some(json!({ "servers": { "one": entry } }).to_string()),
        _ => Some(json!({ "mcpServers": { "one": entry } }).to_string()),
    }
}

pub fn check(input: &str) {
    let [id, entry] = fields(input);
    let (Ok(host), Some(entry)) = (Host::with_id(id), exact_json(entry)) else {
        return;
    };
    let Some(text) = file_with(host, entry) else {
        return;
    };
    let home = Home::default();
    home.write_host_file(host, &text);
    let hosts = home.hosts();
    let servers = hosts.state(host).servers;
    let request = ImportRequest {
        hosts: vec![host.id.into()],
        ..Default::default()
    };
    hosts.plan_import(&request).unwrap();
    let staged = hosts.stage_import(&request).unwrap();
    let verdicts = staged
        .to_check()
        .into_iter()
        .map(|name| (name, Verdict::Answered))
        .collect();
    let report = hosts.finish_import(staged, &verdicts).unwrap();

    let config = home.config.load_settings().unwrap().settings;
    let moved = report
        .servers
        .iter()
        .filter(|it| it.outcome == ImportOutcome::Moved);
    assert!(
        moved
            .clone()
            .all(|it| config.backend(&it.backend).is_some())
    );
    assert_eq!(hosts.state(host).servers + moved.count(), servers);
    hosts.disconnect(host.id, true).unwrap();
    assert_eq!(hosts.state(host).servers, servers);
}
