//! What the tray says about the engine, as plain data that can be compared with what is on show.

use std::collections::BTreeSet;

use mcp_router_config::{Edit, Severity};
use mcp_router_engine::{BackendState, BackendStatus, Status};
use mcp_router_hosts::Host;
use serde_json::Value;

use super::action::Action;

const THRESHOLDS: [usize; 6] = [0, 3, 5, 10, 15, 20];
/// More servers than this go into a submenu.
const SERVERS_AT_TOP: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mood {
    Well,
    RoutingOff,
    Attention,
}

#[derive(Debug, PartialEq)]
pub enum Item {
    Text(String),
    Button(String, Action),
    Check(String, bool, Action),
    Submenu(String, Vec<Item>),
    Separator,
}

#[derive(Debug, PartialEq)]
pub struct View {
    pub mood: Mood,
    pub summary: String,
    pub items: Vec<Item>,
}

impl View {
    pub fn new(status: &Status, threshold: usize, start_at_login: bool) -> Self {
        let routing = status.smart_routing;
        let trouble = trouble(status);
        let mood = match (&trouble, routing) {
            (Some(_), _) => Mood::Attention,
            (None, true) => Mood::Well,
            (None, false) => Mood::RoutingOff,
        };
        let (summary, mut items) = match trouble {
            Some((text, page)) => (text.clone(), vec![Item::Button(text, open(page))]),
            None => (totals(status), vec![Item::Text(totals(status))]),
        };
        items.extend(status.backends.iter().filter_map(sign_in));
        items.extend(stale_hosts(status));
        items.extend([
            Item::Separator,
            Item::Check(
                "Smart routing".into(),
                routing,
                set("smartRouting", !routing),
            ),
            Item::Submenu("Routing threshold".into(), thresholds(threshold)),
            Item::Separator,
        ]);
        let servers: Vec<_> = status.backends.iter().map(server).collect();
        match servers.len() {
            0 => items.push(Item::Button("Add a server…".into(), open("servers"))),
            1..=SERVERS_AT_TOP => items.extend(servers),
            _ => items.push(Item::Submenu("Servers".into(), servers)),
        }
        let switch_login = Action::StartAtLogin(!start_at_login);
        items.extend([
            Item::Separator,
            Item::Button("Open".into(), Action::Open(None)),
            Item::Button("Activity".into(), Action::OpenCharts),
            Item::Check("Start at login".into(), start_at_login, switch_login),
            Item::Separator,
            Item::Button("Quit".into(), Action::Quit),
        ]);
        Self {
            mood,
            summary,
            items,
        }
    }
}

/// What needs the user most, and the page that deals with it.
fn trouble(status: &Status) -> Option<(String, &'static str)> {
    let mut problems = status.problems.iter();
    if let Some(error) = problems.find(|problem| problem.severity == Severity::Error) {
        return Some((
            format!("router.json has an error on line {}", error.line),
            "file",
        ));
    }
    if status.config_error.is_some() {
        return Some(("router.json cannot be read".to_owned(), "file"));
    }
    let is_down = |backend: &&BackendStatus| match backend.state {
        BackendState::Failed | BackendState::NeedsSignIn => true,
        // Or the icon would blink with every attempt of a server that keeps crashing.
        BackendState::Starting => backend.error.is_some(),
        _ => false,
    };
    match status.backends.iter().filter(is_down).count() {
        0 => None,
        1 => Some(("1 server needs attention".to_owned(), "servers")),
        many => Some((format!("{many} servers need attention"), "servers")),
    }
}

fn totals(status: &Status) -> String {
    let backends = status.backends.iter();
    let on = backends.filter(|backend| backend.state != BackendState::Disabled);
    let tools: u32 = on.clone().filter_map(|backend| backend.tool_count).sum();
    format!(
        "{}, {}",
        count(on.count(), "server"),
        count(tools as usize, "tool")
    )
}

fn sign_in(backend: &BackendStatus) -> Option<Item> {
    (backend.state == BackendState::NeedsSignIn).then(|| {
        let name = backend.name.clone();
        Item::Button(format!("Sign in to {name}…"), Action::SignIn(name))
    })
}

fn stale_hosts(status: &Status) -> impl Iterator<Item = Item> {
    let stale = status.hosts.iter().filter(|host| host.stale);
    let named: BTreeSet<_> = stale
        .map(|attached| match Host::for_client(&attached.client) {
            Some(host) => (host.name, host.reload),
            None => (
                &*attached.client,
                "Restart it, or its connection to the router.",
            ),
        })
        .collect();
    named.into_iter().flat_map(|(name, reload)| {
        let label = format!("{name} has not fetched the new tool list");
        [
            Item::Button(label, open("hosts")),
            Item::Text(reload.to_owned()),
        ]
    })
}

fn thresholds(current: usize) -> Vec<Item> {
    let choices: BTreeSet<_> = THRESHOLDS.into_iter().chain([current]).collect();
    let choice = |servers| {
        let label = match servers {
            0 => "Always pick servers".to_owned(),
            _ => format!("Above {}", count(servers, "server")),
        };
        Item::Check(label, servers == current, set("routingThreshold", servers))
    };
    choices.into_iter().map(choice).collect()
}

fn server(backend: &BackendStatus) -> Item {
    let state = match backend.state {
        BackendState::Disabled => "Off",
        BackendState::WaitingForHost => "Waiting for a host",
        BackendState::Idle => "Ready",
        BackendState::Running => "Running",
        BackendState::Starting => "Starting",
        BackendState::Installing => "Installing",
        BackendState::NeedsSignIn => "Needs sign-in",
        BackendState::Failed => "Not working",
    };
    let (name, on) = (
        backend.name.clone(),
        backend.state != BackendState::Disabled,
    );
    let label = format!("{name}: {state}");
    Item::Check(
        label,
        on,
        Action::Edit(Edit::SwitchBackend { name, enabled: !on }),
    )
}

fn set(key: &str, value: impl Into<Value>) -> Action {
    Action::Edit(Edit::SetSetting {
        path: vec![key.to_owned()],
        value: value.into(),
    })
}

fn open(page: &str) -> Action {
    Action::Open(Some(page.to_owned()))
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
