//! What the router tells the model at the start, and how each server's own instructions reach it.

use std::collections::HashSet;
use std::sync::Arc;

use parking_lot::Mutex;

use super::Mode;
use super::mode::host_searches;
use crate::catalogue::{Server, View};

/// For the greeting, and for one server's instructions when they come later.
const MAX_BYTES: usize = 16 << 10;
/// A host that searches tools itself cuts the greeting here.
const MAX_BYTES_WITH_OWN_SEARCH: usize = 2_048;

const ROUTED: &str = "MCP Router lists only some of their tools. \
    When you need a tool that is not listed, call find_tools with what you want to do, in plain words, before you \
    conclude that there is none. Run what it finds with call_tool, or with call_read_tool if it is read-only. \
    A listed tool can also be called by its name.";

/// The servers whose instructions one host has been given.
#[derive(Default)]
pub(crate) struct Instructions {
    /// `None` before a greeting, which a 2026-07-28 host need not ask for on this connection.
    in_greeting: Mutex<Option<HashSet<Arc<str>>>>,
    in_searches: Mutex<HashSet<Arc<str>>>,
}

impl Instructions {
    pub fn greeting(&self, view: &View) -> String {
        let (text, included) = compose(view);
        *self.in_greeting.lock() = Some(included);
        text
    }

    /// The view's servers with instructions that the greeting lacked.
    pub(super) fn left_out(&self, view: &View) -> Vec<usize> {
        let included = self.in_greeting.lock().clone();
        let included = included.unwrap_or_else(|| compose(view).1);
        let mut servers = view.servers.clone();
        servers.retain(|server| {
            let server = view.server(*server);
            !own_text(server).is_empty() && !included.contains(&server.backend.name)
        });
        servers
    }

    /// For a search that has found a server's tool: its instructions, if this host has not had them.
    pub(super) fn take_due(&self, server: &Server) -> Option<String> {
        let name = &server.backend.name;
        let was_greeted_with =
            (self.in_greeting.lock().as_ref()).is_some_and(|all| all.contains(name));
        let is_due = !was_greeted_with
            && !own_text(server).is_empty()
            && self.in_searches.lock().insert(name.clone());
        is_due.then(|| section(server))
    }
}

/// The shortest instructions go in first, so that a wordy server crowds out no other.
fn compose(view: &View) -> (String, HashSet<Arc<str>>) {
    let mode = Mode::of(view);
    let names: Vec<_> = view.all_backends().map(|backend| &*backend.name).collect();
    let names = if names.is_empty() {
        "none yet".into()
    } else {
        names.join(",")
    };
    // Until a tool is loaded, Codex shows only the first line, and 250 characters of that.
    let mut text = format!("Servers: {names}.");
    text.extend((mode == Mode::Routed).then(|| format!(" {ROUTED}")));
    text.extend(view.setup_note.iter().map(|note| format!(" {note}")));
    let limit = match view.viewer.label() {
        // It copies the greeting into every tool, where one server's instructions would burden the others.
        "codex" if mode == Mode::All => 0,
        _ if host_searches(view) => MAX_BYTES_WITH_OWN_SEARCH,
        _ => MAX_BYTES,
    };
    let servers =
        || (view.servers.iter().map(|it| view.server(*it))).filter(|it| !own_text(it).is_empty());
    let mut by_length: Vec<_> = servers()
        .map(|it| (section(it).len() + 2, &it.backend.name))
        .collect();
    by_length.sort();
    let mut length = text.len();
    let fitting = by_length.into_iter().take_while(|(bytes, _)| {
        length += bytes;
        length <= limit
    });
    let included: HashSet<_> = fitting.map(|(_, name)| name.clone()).collect();
    let sections = servers().filter(|server| included.contains(&server.backend.name));
    text.extend(sections.map(|server| format!("\n\n{}", section(server))));
    (text, included)
}

fn own_text(server: &Server) -> &str {
    server.instructions().trim()
}

pub(super) fn section(server: &Server) -> String {
    let (name, text) = (&server.backend.name, own_text(server));
    let kept = &text[..text.floor_char_boundary(MAX_BYTES)];
    let cut = if kept.len() < text.len() { "…" } else { "" };
    format!("## Instructions of the server \"{name}\"\n{kept}{cut}")
}
