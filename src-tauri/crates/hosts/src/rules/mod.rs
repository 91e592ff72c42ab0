//! What a host's own settings say about its servers, in one form for every host.
//!
//! [`formats`] reads each host's files into [`Rule`]s. [`ServerRules`] picks those of one server,
//! and says them again as profiles for the router and as approvals for the host.

mod addition;
mod approvals;
mod formats;
mod limits;
mod reader;
mod server;
mod wildcard;
mod wording;

use std::path::PathBuf;

pub(crate) use addition::Addition;
pub(crate) use formats::Format;
pub(crate) use server::ServerRules;

/// Of the rules that name a tool, the one of the highest rank decides; of equals, the strictest.
#[derive(Clone, Debug)]
struct Rule {
    names: Names,
    effect: Effect,
    rank: u32,
    scope: Scope,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Names {
    /// A server, or `*` for each, and a pattern for its tools.
    Tools { server: String, tools: String },
    /// A pattern for the names by which the host's model knows tools.
    Listed(String),
}

#[derive(Clone, Debug, PartialEq)]
enum Effect {
    Allow(Approval),
    /// Back to what the host does without a rule.
    Default,
    Ask,
    Deny,
    /// The whole server is switched off.
    Off,
    /// The project has its own server of this name, in place of the user's.
    Replaced,
    /// Something that the router cannot do, worded to follow "FILE has".
    Foreign(&'static str),
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Approval {
    /// How to approve one of the router's tools alike; none if only a shared file could say it.
    template: Option<Addition>,
    /// It holds only for some calls, such as those with certain arguments.
    is_conditional: bool,
}

/// Where a rule is written, and the project that it is limited to.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Scope {
    file: PathBuf,
    project: Option<String>,
}

/// All the rules of one host.
#[derive(Default)]
pub(crate) struct Rules {
    format: Format,
    rules: Vec<Rule>,
    /// The projects that were searched for rules.
    pub projects: Vec<String>,
    /// The user's own list of allowed servers, if there is one.
    pub allowed: Option<AllowedServers>,
    /// Why some files could not be read.
    pub unreadable: Vec<String>,
    /// By server, what the router's entry needs for the host to treat that server as before.
    entry_needs: Vec<(String, Addition)>,
}

pub(crate) struct AllowedServers {
    pub names: Vec<String>,
    /// Puts the router on the list, if it is not there.
    pub admission: Option<Addition>,
}

impl Names {
    fn server(name: &str) -> Self {
        Self::tools(name, "*")
    }

    fn tools(server: &str, tools: &str) -> Self {
        Self::Tools {
            server: server.to_owned(),
            tools: tools.to_owned(),
        }
    }

    /// The patterns for this server's tools, as the server itself names them.
    fn within(&self, name: &str, format: Format) -> Vec<String> {
        match self {
            Self::Tools { server, tools } if server == "*" || server == name => vec![tools.clone()],
            Self::Tools { .. } => Vec::new(),
            Self::Listed(pattern) => wildcard::after(pattern, &format.listed_name(name, "")),
        }
    }
}

impl Effect {
    fn strictness(&self) -> u8 {
        match self {
            Self::Allow(_) => 0,
            Self::Default => 1,
            Self::Ask => 2,
            _ => 3,
        }
    }
}

/// The strings of a list, or a lone string.
pub(crate) fn strings(list: &serde_json::Value) -> Vec<&str> {
    let items = list
        .as_array()
        .map_or(std::slice::from_ref(list), Vec::as_slice);
    items.iter().filter_map(|item| item.as_str()).collect()
}
