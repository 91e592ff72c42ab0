//! A server's entry as it is written, in router.json or in any host's spelling.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::LaterKeys;
use super::address::{is_address, missing_scheme};
use super::decode::{Decoded, decode_both, one_or_many};
use super::host_names::misspelt_host;
use super::overrides;
use crate::secrets::stand_in_places;
use crate::{Auth, Backend, Entry, EntryError, RemoteKind, ToolPatterns, Transport, tool_prefix};

/// The keys with which hosts let an entry's tools run unasked. They mean nothing to the router.
pub const APPROVAL_KEYS: [&str; 3] = ["alwaysAllow", "autoApprove", "trust"];

const DEFAULT_TIMEOUT_MS: u64 = 600_000;
/// Some hosts count `timeout` in seconds, and nobody means so few milliseconds.
const SUSPICIOUS_TIMEOUT_MS: u64 = 120;
const MAX_NAME_CHARS: usize = 100;

/// An MCP server. Strings expand ${keyring:NAME}, ${env:NAME}, ${userHome} and ${workspaceFolder}.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(rename = "Server")]
pub(crate) struct WrittenEntry {
    /// Needed in a list; in an object, the key is the name.
    name: Option<String>,
    /// stdio, http or sse. Inferred when absent.
    #[serde(rename = "type")]
    #[schemars(extend("examples" = ["stdio", "http", "sse"]))]
    kind: Option<String>,
    /// The program to start, or a whole command line.
    command: Option<String>,
    /// The program's arguments.
    args: Vec<Scalar>,
    /// Environment variables for the program.
    env: BTreeMap<String, Scalar>,
    /// A file of NAME=value lines. Variables in "env" win over it.
    env_file: Option<String>,
    /// The folder to start in; your home folder by default.
    cwd: Option<String>,
    /// The address of a remote server.
    url: Option<String>,
    /// HTTP headers for a remote server.
    headers: BTreeMap<String, Scalar>,
    /// An OAuth client, for a server that does not register clients by itself.
    auth: Option<Auth>,
    /// false switches the server off.
    enabled: Option<bool>,
    /// true switches the server off.
    disabled: Option<bool>,
    /// What the server is for, as a hint for routing.
    description: Option<String>,
    /// Kinds of work that the server does, as hints for routing.
    #[serde(deserialize_with = "one_or_many")]
    capabilities: Vec<String>,
    /// Tools that call_read_tool may call although the server does not mark them read-only.
    read_only_tools: ToolPatterns,
    /// Milliseconds that a call may go without progress; 10 minutes by default.
    timeout: Option<u64>,
    /// Stop the server after this many milliseconds without a call; never by default.
    idle_timeout: Option<u64>,
    /// false runs one process for each host connection.
    shared: Option<bool>,
    /// Only these hosts see the server, for example "cursor" or "claude-code".
    #[serde(deserialize_with = "one_or_many")]
    hosts: Vec<String>,
    /// Only windows on these folders, or folders within them, see the server.
    #[serde(deserialize_with = "one_or_many")]
    workspaces: Vec<String>,
    /// What stands before the tools' names: the server's name (true), nothing (false), or this text.
    prefix: Option<Prefix>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "it needs a string, a number, true or false")]
#[schemars(inline)]
enum Scalar {
    Text(String),
    Number(serde_json::Number),
    Switch(bool),
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "it needs true, false or a string")]
#[schemars(inline)]
enum Prefix {
    Switch(bool),
    Text(String),
}

impl Scalar {
    fn into_text(self) -> String {
        match self {
            Self::Text(text) => text,
            Self::Number(number) => number.to_string(),
            Self::Switch(switch) => switch.to_string(),
        }
    }
}

/// Renames the keys that other hosts spell differently, keeping their order.
pub fn canonical_entry(entry: &Map<String, Value>) -> Map<String, Value> {
    let mut canonical = Map::new();
    for (key, value) in entry {
        let renamed = match key.as_str() {
            "serverUrl" | "httpUrl" => "url",
            "transport" | "transportType" if value.is_string() => "type",
            other => other,
        };
        let key = if entry.contains_key(renamed) {
            key
        } else {
            renamed
        };
        canonical.insert(key.to_owned(), value.clone());
    }
    if entry.contains_key("httpUrl") {
        canonical.entry("type").or_insert("http".into());
    }
    canonical
}

pub(crate) fn is_http_url(text: &str) -> bool {
    let lower = text.trim().to_lowercase();
    let has_scheme = lower.starts_with("http://") || lower.starts_with("https://");
    if lower.contains("${") {
        has_scheme || lower.starts_with("${")
    } else {
        has_scheme && url::Url::parse(&lower).is_ok()
    }
}

pub(crate) fn check_name(name: &str) -> Result<(), EntryError> {
    let fail = |message| Err(EntryError::new(&[], message));
    if name.trim().is_empty() {
        return fail("the entry needs a \"name\"");
    }
    if name.chars().count() > MAX_NAME_CHARS || name.contains(char::is_control) {
        return fail("the name must be one line of at most 100 characters");
    }
    Ok(())
}

pub(crate) fn decode_entry(name: &str, entry: &Value) -> Result<Decoded<Entry>, EntryError> {
    let Some(object) = entry.as_object() else {
        return Err(EntryError::new(
            &[],
            "the entry must be an object in { and }",
        ));
    };
    check_name(name)?;
    let stand_ins = stand_in_places(entry);
    let mut canonical = canonical_entry(object);
    let foreign_tools = overrides::drop_foreign_form(&mut canonical);
    let written_tools = &entry["tools"];
    let written_sandbox = &entry["sandbox"];
    let Decoded {
        value: (mut entry, mut later),
        mut warnings,
    } = decode_both::<WrittenEntry, LaterKeys>(canonical)?;
    warnings.extend(foreign_tools);
    overrides::complete(&mut later.tools, written_tools)?;
    let transport = entry.take_transport(&mut warnings)?;
    super::sandbox::validate(
        later.sandbox.as_ref(),
        written_sandbox,
        &transport,
        &warnings,
    )?;
    later.validate(&transport, &mut warnings)?;
    let timeout = entry.timeout.filter(|&ms| ms > 0);
    if timeout.is_some_and(|ms| ms <= SUSPICIOUS_TIMEOUT_MS) {
        let message = "\"timeout\" counts milliseconds, so most calls will time out";
        warnings.push(EntryError::new(&["timeout"], message));
    }
    if transport.texts().any(|text| text.contains("${input:")) {
        let message = "${input:…} works only in VS Code; use ${keyring:NAME} or ${env:NAME}";
        warnings.push(EntryError::new(&[], message));
    }
    warnings.extend(stand_ins.into_iter().map(|at| {
        let place = at.join(".");
        let message =
            format!("{place:?} still holds a README's stand-in; put your own value there");
        EntryError { at, message }
    }));
    warnings.extend((entry.hosts.iter()).filter_map(|host| misspelt_host(host, &["hosts"])));
    let backend = Backend {
        name: name.to_owned(),
        enabled: entry.enabled != Some(false) && entry.disabled != Some(true),
        transport,
        description: entry.description,
        capabilities: entry.capabilities,
        read_only_tools: entry.read_only_tools,
        timeout_ms: timeout.unwrap_or(DEFAULT_TIMEOUT_MS),
        idle_timeout_ms: entry.idle_timeout.filter(|&ms| ms > 0),
        shared: entry.shared.unwrap_or(true),
        hosts: entry.hosts,
        workspaces: entry.workspaces,
        prefix: match entry.prefix {
            None | Some(Prefix::Switch(true)) => Some(tool_prefix(name)),
            Some(Prefix::Text(text)) if !text.is_empty() => Some(tool_prefix(&text)),
            Some(_) => None,
        },
    };
    let value = Entry {
        later,
        ..backend.into()
    };
    Ok(Decoded { value, warnings })
}

/// Only a warning, since a program may have such a path.
fn address_as_command(command: &str) -> Option<EntryError> {
    let cure = match missing_scheme(command) {
        Some(scheme) => format!(", with {scheme} before it"),
        None if command.contains("://") && !command.starts_with('$') && is_address(command) => {
            String::new()
        }
        None => return None,
    };
    let message = format!("\"command\" holds an address, not a program; write it as \"url\"{cure}");
    Some(EntryError::new(&["command"], message))
}

impl WrittenEntry {
    fn take_transport(&mut self, warnings: &mut Vec<EntryError>) -> Result<Transport, EntryError> {
        let filled = |text: &mut Option<String>| {
            text.take()
                .map(|text| text.trim().to_owned())
                .filter(|text| !text.is_empty())
        };
        let texts = |map: &mut BTreeMap<String, Scalar>| -> BTreeMap<_, _> {
            std::mem::take(map)
                .into_iter()
                .map(|(key, value)| (key, value.into_text()))
                .collect()
        };
        let (command, url) = (filled(&mut self.command), filled(&mut self.url));
        let kind = filled(&mut self.kind).map(|kind| kind.to_lowercase().replace(['-', '_'], ""));
        let remote = match (kind.as_deref(), &command, &url) {
            (Some("stdio" | "local"), ..) | (None, _, None) => None,
            (Some("http" | "streamablehttp"), ..) => Some(RemoteKind::Http),
            (Some("sse"), ..) => Some(RemoteKind::Sse),
            (Some("remote"), ..) | (None, None, Some(_)) => Some(RemoteKind::Auto),
            (None, Some(_), Some(_)) => {
                let message =
                    "the entry has both \"command\" and \"url\"; keep one, or set \"type\"";
                return Err(EntryError::new(&[], message));
            }
            (Some(_), ..) => {
                let message = "\"type\" must be \"stdio\", \"http\" or \"sse\"";
                return Err(EntryError::new(&["type"], message));
            }
        };
        // A missing key is usually a misspelt one, so the unknown keys are named with it.
        let missing = |needs: &str| {
            let hints: String = warnings
                .iter()
                .map(|warning| format!(" ({warning})"))
                .collect();
            EntryError::new(&[], format!("the entry needs {needs}{hints}"))
        };
        let Some(kind) = remote else {
            let needs = if kind.is_some() {
                "a \"command\""
            } else {
                "a \"command\" or a \"url\""
            };
            let env = texts(&mut self.env);
            if env
                .keys()
                .any(|name| name.is_empty() || name.contains(['=', '\0']))
            {
                let message = "a name in \"env\" is empty or has an = in it";
                return Err(EntryError::new(&["env"], message));
            }
            let command = command.ok_or_else(|| missing(needs))?;
            warnings.extend(address_as_command(&command));
            return Ok(Transport::Stdio {
                command,
                args: self.args.drain(..).map(Scalar::into_text).collect(),
                env,
                env_file: filled(&mut self.env_file),
                cwd: filled(&mut self.cwd),
            });
        };
        let url = url.ok_or_else(|| missing("a \"url\""))?;
        if !is_address(&url) {
            let message = match missing_scheme(&url) {
                Some(scheme) => format!(
                    "\"url\" must start with http:// or https://, and has neither; put {scheme} before it"
                ),
                None => "\"url\" must be an address that starts with http:// or https://".into(),
            };
            return Err(EntryError::new(&["url"], message));
        }
        if !self.env.is_empty() {
            let message = "\"env\" does not reach a remote server; use \"headers\"";
            warnings.push(EntryError::new(&["env"], message));
        }
        let headers = texts(&mut self.headers);
        Ok(Transport::Remote {
            kind,
            url,
            headers,
            auth: self.auth.take(),
        })
    }
}
