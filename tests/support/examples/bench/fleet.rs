//! A generated set of servers, and their first start.

use std::process::Command;
use std::time::{Duration, Instant};

use mcp_router_testkit::{Home, Mock, Quirk, Value, json, wait_until};

use crate::wire::{Request, milliseconds_since};

const ACTIONS: [&str; 5] = ["search", "read", "add", "edit", "archive"];
const THINGS: [&str; 15] = [
    "order", "contact", "alert", "release", "meeting", "budget", "device", "license", "backup",
    "survey", "shipment", "policy", "dataset", "campaign", "incident",
];
/// The things that one server deals with; with [`ACTIONS`] that makes 25 tools, beside `echo`.
const THINGS_EACH: usize = 5;

pub struct Fleet {
    pub home: Home,
    names: Vec<String>,
}

impl Fleet {
    /// Writes the config. No server answers before [`first_start`](Self::first_start).
    pub fn new(servers: usize) -> Self {
        let home = Home::new();
        let names: Vec<_> = (0..servers)
            .map(|number| format!("service{number}"))
            .collect();
        let entries = names.iter().enumerate().map(|(number, name)| {
            let things = THINGS.iter().cycle().skip(number).take(THINGS_EACH);
            let tools =
                things.flat_map(|thing| ACTIONS.map(|action| definition(name, action, thing)));
            home.entry(
                Mock::new(name)
                    .tools(tools)
                    .quirk(Quirk::HeldAtStart)
                    .unlogged(),
            )
        });
        home.set("backends", entries.collect());
        Self { home, names }
    }

    pub fn tool_count(&self) -> usize {
        self.names.len() * (ACTIONS.len() * THINGS_EACH + 1)
    }

    /// Starts an engine with no cache, and ends it once it knows every list. Gives how many servers
    /// it launched while none answered, and the milliseconds from their release to the last list.
    pub fn first_start(&self) -> (usize, f64) {
        let mut engine = self.home.serve();
        let host = self.home.host();
        std::thread::sleep(Duration::from_secs(2));
        let at_once = self.starts();
        let released = Instant::now();
        self.names.iter().for_each(|name| self.home.release(name));
        drop(host.settled());
        let took = milliseconds_since(released);
        engine.terminate();
        wait_until("the servers end", || self.home.processes().is_empty());
        (at_once, took)
    }

    /// How many server processes have been started so far.
    pub fn starts(&self) -> usize {
        self.names
            .iter()
            .map(|name| self.home.starts(name).len())
            .sum()
    }

    /// The command of the server that [`echo`] calls.
    pub fn direct(&self) -> Command {
        let entry = &self.home.config()["backends"][0];
        let mut command = self.home.command(entry["command"].as_str().unwrap());
        command.arg(entry["args"][0].as_str().unwrap());
        command
    }
}

pub fn echo(prefix: &str) -> Request {
    Request::call(
        &format!("{prefix}echo"),
        &json!({"text": "there and back"}),
        "there and back",
    )
}

pub fn searches() -> impl Iterator<Item = Request> {
    THINGS.into_iter().flat_map(|thing| {
        ACTIONS.map(|action| {
            let query = json!({"query": format!("{action} the latest {thing}")});
            Request::call("find_tools", &query, &format!("_{thing}"))
        })
    })
}

fn definition(server: &str, action: &str, thing: &str) -> Value {
    json!({
        "name": format!("{action}_{thing}"),
        "description": format!("Use this to {action} one {thing} that {server} keeps for the team."),
        "inputSchema": {"type": "object", "properties": {
            "id": {"type": "string", "description": format!("Which {thing}")},
            "fields": {"type": "array", "items": {"type": "string"}},
        }},
    })
}
