//! Describing a `mock-server`, and reading what happened to it.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::home::MOCK_FOLDER;
use crate::process::read_lossy;
use crate::{CLASSIC, Home, binary, wait_for};

/// A lasting way in which a mock server misbehaves.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Quirk {
    /// Reads requests and answers none.
    Mute,
    /// Reads nothing until [`Home::release`] is called with its name.
    HeldAtStart,
    /// Writes "the licence has expired" to standard error, and exits with status 3.
    ExitsAtStart,
    /// Gives no answer to a request that comes before `initialize`.
    SilentWhenProbed,
    /// Exits on a request that comes before `initialize`.
    ExitsWhenProbed,
    /// Asks for roots right after the handshake and after each change, and logs them as `roots`.
    AsksForRoots,
    /// Prints plain text, a JSON log record and invalid UTF-8 before each message.
    Noisy,
    AnswersTwice,
    /// Precedes each answer with answers to requests that nobody made.
    InventsIds,
    /// Gives the same `nextCursor` on every page.
    RepeatsCursor,
    /// Answers every `tools/list` but the first with an error.
    FailsRefresh,
    /// Starts a process that it never ends, and logs its pid as `child`.
    LeavesChild,
    /// Outlives the end of its input, and SIGTERM.
    Stubborn,
}

/// A stdio MCP server to order. Its tools answer `called <server>/<tool>`, except for these probes:
///
/// | Probe | Arguments | What it does |
/// |---|---|---|
/// | `echo` | `text` | returns the text; listed unless [`only_tools`](Self::only_tools) is used |
/// | `whoami` | | `structuredContent`: `server`, `pid`, `cwd`, `args`, `env` |
/// | `sleep` | `ms`, `text` | returns the text later, with progress every 50 ms if asked for |
/// | `hold` | `gate` | returns the gate's name after [`Home::release`] |
/// | `ignore` | | never answers |
/// | `fail` | `text` | a result with `isError` |
/// | `crash` | `text` | writes the text to standard error, and exits |
/// | `run` | `script` | what `sh` prints for it, with `isError` if that fails |
/// | `big` | `bytes`, `gate` | a text of that size, logged as `big` once it is written |
/// | `reply` | `result` or `error` | answers with that member, given as JSON or as a string of raw JSON |
/// | `mirror` | | returns the request's line as text |
/// | `print` | `stdout`, `stderr`, `times` | writes those texts first |
/// | `notify` | `method`, `params`, `times` | sends those notifications first |
/// | `add` | `list`, `item`, `quietly` | adds to `tools`, `prompts` or `resources`, and announces it |
/// | `ask` | `method`, `params`, `gate` | asks the client; `structuredContent` has its `result` or `error` |
/// | `ask_later` | the same | returns first, and logs the client's response as `asked` |
/// | `deafen` | | answers, then never reads again |
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Mock {
    pub name: String,
    /// The one revision that it speaks.
    pub revision: String,
    pub instructions: Option<String>,
    pub tools: Vec<Value>,
    pub prompts: Vec<Value>,
    pub resources: Vec<Value>,
    pub templates: Vec<Value>,
    pub page_size: Option<usize>,
    pub quirks: Vec<Quirk>,
    /// Logs only its start, so that long runs cost no disk.
    pub unlogged: bool,
    #[serde(skip)]
    settings: Vec<(String, Value)>,
}

impl Mock {
    /// A well-behaved server with the one tool `echo`.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            revision: CLASSIC.to_owned(),
            ..Self::default()
        }
        .probes(&["echo"])
    }

    pub fn probes(self, names: &[&str]) -> Self {
        self.tools(
            names
                .iter()
                .map(|name| tool(name, &format!("The {name} probe."))),
        )
    }

    pub fn tools(mut self, definitions: impl IntoIterator<Item = Value>) -> Self {
        self.tools.extend(definitions);
        self
    }

    pub fn only_tools(mut self, definitions: impl IntoIterator<Item = Value>) -> Self {
        self.tools.clear();
        self.tools(definitions)
    }

    /// Adds a prompt, whose message is `<server>/<prompt> <arguments>`.
    pub fn prompt(mut self, name: &str) -> Self {
        self.prompts
            .push(json!({"name": name, "arguments": [{"name": "topic"}]}));
        self
    }

    /// Lists a resource. Any URI can be read, and holds `<server> has <uri>`.
    pub fn resource(mut self, uri: &str) -> Self {
        self.resources
            .push(json!({"uri": uri, "name": uri, "description": self.name}));
        self
    }

    pub fn template(mut self, template: &str) -> Self {
        self.templates
            .push(json!({"uriTemplate": template, "name": template, "description": self.name}));
        self
    }

    pub fn revision(mut self, revision: &str) -> Self {
        self.revision = revision.to_owned();
        self
    }

    pub fn instructions(mut self, text: &str) -> Self {
        self.instructions = Some(text.to_owned());
        self
    }

    pub fn page_size(mut self, size: usize) -> Self {
        self.page_size = Some(size);
        self
    }

    pub fn quirk(mut self, quirk: Quirk) -> Self {
        self.quirks.push(quirk);
        self
    }

    pub fn unlogged(mut self) -> Self {
        self.unlogged = true;
        self
    }

    /// Sets a key of its entry in router.json. `args` go after the mock's own argument.
    pub fn with(mut self, key: &str, value: Value) -> Self {
        self.settings.push((key.to_owned(), value));
        self
    }
}

/// A tool definition that takes any arguments.
pub fn tool(name: &str, description: &str) -> Value {
    json!({"name": name, "description": description, "inputSchema": {"type": "object"}})
}

impl Home {
    /// Adds a mock server to router.json, or replaces the backend of its name.
    pub fn add(&self, mock: Mock) {
        self.add_entry(self.entry(mock));
    }

    /// The entry (`name`, `command`, `args`) that starts this mock. Describing a mock of the same
    /// name again changes how it behaves from its next start, and leaves the entry as it was.
    pub fn entry(&self, mock: Mock) -> Value {
        let file = self.mock_file(&mock.name, "json");
        let draft = self.write(
            file.with_extension("draft"),
            serde_json::to_vec(&mock).unwrap(),
        );
        std::fs::rename(draft, &file).unwrap();
        let mut entry =
            json!({"name": mock.name, "command": binary("mock-server"), "args": [file]});
        for (key, value) in mock.settings {
            match value {
                Value::Array(more) if key == "args" => {
                    entry["args"].as_array_mut().unwrap().extend(more)
                }
                value => entry[key] = value,
            }
        }
        entry
    }

    /// What a mock logged as `event`, which is `start`, `end` or the method of a message that it
    /// got. Each is `{event, pid, data}`, with a message's `params` as its data.
    pub fn events(&self, server: &str, event: &str) -> Vec<Value> {
        let log = read_lossy(&self.mock_file(server, "log"));
        let entries = log
            .lines()
            .filter_map(|line| serde_json::from_str::<Value>(line).ok());
        entries.filter(|entry| entry["event"] == event).collect()
    }

    /// The first such event, once it has happened.
    #[track_caller]
    pub fn wait_for_event(&self, server: &str, event: &str) -> Value {
        wait_for(&format!("{server} logs {event}"), || {
            self.events(server, event).into_iter().next()
        })
    }

    /// The pid of each process that this mock has had, oldest first.
    pub fn starts(&self, server: &str) -> Vec<u32> {
        let pid = |event: Value| u32::try_from(event["pid"].as_u64().unwrap()).unwrap();
        self.events(server, "start").into_iter().map(pid).collect()
    }

    /// The pids of this mock's live processes.
    #[cfg(unix)]
    pub fn running(&self, server: &str) -> Vec<u32> {
        // Checked against this home, because a long run outlasts the range of pids.
        let ours = self.processes();
        let file = self.mock_file(server, "json").display().to_string();
        let mut pids = self.starts(server);
        pids.retain(|pid| ours.contains(pid) && crate::procfs::command_line(*pid).contains(&file));
        pids
    }

    /// Lets every mock that waits at this gate go on.
    pub fn release(&self, gate: &str) {
        self.write(self.mock_file(gate, "gate"), "");
    }

    fn mock_file(&self, name: &str, extension: &str) -> PathBuf {
        self.path()
            .join(MOCK_FOLDER)
            .join(format!("{name}.{extension}"))
    }
}
