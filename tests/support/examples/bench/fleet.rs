//! A generated set of servers, and their first start.

use std::fmt;
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use mcp_router_testkit::{Client, Home, Mock, Quirk, Value, json, wait_until};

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
    projects: Vec<PathBuf>,
    profiles: usize,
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
        Self {
            home,
            names,
            projects: Vec::new(),
            profiles: 0,
        }
    }

    /// Each project has an allowed file with a server and rules, and some of the profiles apply in it.
    pub fn with_projects(mut self, projects: usize, profiles: usize) -> Self {
        let rules =
            |number: usize| json!([format!("service{}__archive_*", number % self.names.len())]);
        for number in 0..projects {
            let name = format!("own{number}");
            let tools = ACTIONS.map(|action| definition(&name, action, "migration"));
            let server = self.home.entry(Mock::new(&name).tools(tools).unlogged());
            let file = json!({"backends": [server], "disabledTools": rules(number + 1), "confirmTools": ["edit_*"]});
            let folder = self.home.make_folder(format!("project{number}"));
            self.home
                .write(folder.join(".mcp-router.json"), file.to_string());
            self.home
                .run(&["allow", "--yes", folder.to_str().unwrap()])
                .success();
            self.projects.push(folder);
        }
        let profile = |number: usize| {
            let profile = json!({"workspaces": [self.projects[number % projects]], "disabledTools": rules(number)});
            (format!("profile{number}"), profile)
        };
        self.home.set(
            "profiles",
            Value::Object((0..profiles).map(profile).collect()),
        );
        Self { profiles, ..self }
    }

    /// The router's command for a host with this project open, if there are projects.
    pub fn host_in(&self, project: usize) -> Command {
        let mut command = self.home.router(&[]);
        command.envs((self.projects.get(project)).map(|folder| ("WORKSPACE_FOLDER_PATHS", folder)));
        command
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
        for project in 0..self.projects.len() {
            self.home
                .launch(&mut self.host_in(project), Client::new())
                .settled();
        }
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

impl fmt::Display for Fleet {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (servers, projects) = (self.names.len(), self.projects.len());
        write!(
            f,
            "{servers} servers, {} tools",
            servers * (ACTIONS.len() * THINGS_EACH + 1)
        )?;
        if projects > 0 {
            write!(f, ", {} profiles, {projects} projects", self.profiles)?;
        }
        Ok(())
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
