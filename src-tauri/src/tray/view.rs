//! What the tray says about the engine, as plain data that can be compared with what is on show.

use std::collections::BTreeSet;

use mcp_router_config::{Edit, PROJECT_FILE, ProjectState, Settings, Severity};
use mcp_router_engine::{BackendState, BackendStatus, OpenProject, Status};
use mcp_router_hosts::Host;
use serde_json::Value;

use super::action::Action;
use crate::servers::{self, Server};

const THRESHOLDS: [usize; 6] = [0, 3, 5, 10, 15, 20];
/// More servers than this go into a submenu.
const SERVERS_AT_TOP: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mood {
    Well,
    RoutingOff,
    Attention,
    Recording,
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
    pub fn new(
        status: &Status,
        projects: &[OpenProject],
        settings: &Settings,
        start_at_login: bool,
    ) -> Self {
        let routing = status.smart_routing;
        let all_servers = servers::all(status, projects);
        let trouble = trouble(status, &all_servers);
        let waiting: Vec<_> = projects.iter().filter_map(waiting_project).collect();
        let mood = match (trouble.is_some() || !waiting.is_empty(), routing) {
            (true, _) => Mood::Attention,
            (false, true) => Mood::Well,
            (false, false) => Mood::RoutingOff,
        };
        let (summary, mut items) = match trouble {
            Some((text, page)) => (text.clone(), vec![Item::Button(text, open(page))]),
            None => (totals(status), vec![Item::Text(totals(status))]),
        };
        items.extend(all_servers.iter().filter_map(sign_in));
        items.extend(waiting);
        items.extend(stale_hosts(status));
        items.push(Item::Separator);
        items.extend(profiles(settings));
        items.extend([
            Item::Check(
                "Smart routing".into(),
                routing,
                set("smartRouting", !routing),
            ),
            Item::Submenu(
                "Routing threshold".into(),
                thresholds(settings.routing_threshold),
            ),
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
fn trouble(status: &Status, servers: &[Server]) -> Option<(String, &'static str)> {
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
    match servers.iter().filter(|server| server.is_down()).count() {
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

fn sign_in(Server { status, label }: &Server) -> Option<Item> {
    let action = Action::SignIn(status.name.clone());
    (status.state == BackendState::NeedsSignIn)
        .then(|| Item::Button(format!("Sign in to {label}…"), action))
}

fn waiting_project(project: &OpenProject) -> Option<Item> {
    let state = match project.review.state {
        ProjectState::Waiting => "waits for you",
        ProjectState::Changed => "has changed",
        ProjectState::Broken => "has an error",
        _ => return None,
    };
    let name = servers::project_name(&project.review.folder);
    let page = format!("projects/{}", project.review.folder.display());
    let label = format!("{name}: its {PROJECT_FILE} {state}…");
    Some(Item::Button(label, open(&page)))
}

/// One that applies by itself is no choice, unless the file has made it the active one.
fn profiles(settings: &Settings) -> Option<Item> {
    let active = settings.active_profile();
    let names = (settings.profiles().iter())
        .filter(|(name, profile)| !profile.is_scoped() || active == Some(name))
        .map(|(name, _)| Some(name.as_str()));
    let choice = |name: Option<&str>| {
        let label = name.unwrap_or("No profile").to_owned();
        Item::Check(label, name == active, set("activeProfile", name))
    };
    let choices: Vec<_> = [None].into_iter().chain(names).map(choice).collect();
    let label = format!("Profile: {}", active.unwrap_or("none"));
    (choices.len() > 1).then_some(Item::Submenu(label, choices))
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

pub(super) fn open(page: &str) -> Action {
    Action::Open(Some(page.to_owned()))
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
