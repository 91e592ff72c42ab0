//! Converting between the shape that a host gives an entry and the usual one.
//!
//! The usual shape has `command`, `args` and `env`, or `url` and `headers`; a `type` of `stdio`,
//! `http` or `sse`; `disabled`; and a `timeout` in milliseconds. Other keys pass through.

use mcp_router_config::jsonc::for_each_string;
use serde_json::{Map, Value};

type Entry = Map<String, Value>;
type Pairs = &'static [(&'static str, &'static str)];

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    /// The entries are a list, and not an object by name.
    pub is_list: bool,
    /// An entry has its own name in `name`.
    pub named: bool,
    /// `command` is a list of the program and its arguments.
    pub command_is_list: bool,
    /// Its switch is `enabled`.
    pub says_enabled: bool,
    pub timeout: Timeout,
    /// The usual key and the host's. A dot leads into an object.
    pub keys: Pairs,
    /// The usual `type` and the host's, either of which is empty for none. The first match counts.
    pub types: Pairs,
    /// The keys that the host needs in an entry, and in a local one, with values in JSON.
    pub required: Pairs,
    pub required_locally: Pairs,
    /// Its texts may hold `{env:NAME}` and `{file:PATH}`.
    pub bare_variables: bool,
    /// The types of entry that are parts of the host, and not servers.
    pub builtin_types: &'static [&'static str],
    /// The keys, and the pieces of text, that only the host can act on.
    pub host_only_keys: &'static [&'static str],
    pub host_only_texts: &'static [&'static str],
    /// A key beside the entries under which a later version keeps them, and their shape there.
    pub later: Option<(&'static str, &'static Shape)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Timeout {
    Milliseconds,
    Seconds,
    /// The host takes no number there.
    None,
}

impl Shape {
    pub const USUAL: Self = Self {
        is_list: false,
        named: false,
        command_is_list: false,
        says_enabled: false,
        timeout: Timeout::Milliseconds,
        keys: &[],
        types: &[],
        required: &[],
        required_locally: &[],
        bare_variables: false,
        builtin_types: &[],
        host_only_keys: &[],
        host_only_texts: &[],
        later: None,
    };

    pub fn to_usual(&self, name: &str, entry: &Value) -> Value {
        let Some(mut entry) = entry.as_object().cloned() else {
            return entry.clone();
        };
        if self.named && entry.get("name").is_some_and(|own| own == name) {
            entry.shift_remove("name");
        }
        for (usual, own) in self.keys {
            rename(&mut entry, own, usual);
        }
        if self.command_is_list
            && let Some(Value::Array(words)) = entry.get("command").cloned()
            && let Some((program, args)) = words.split_first()
        {
            entry["command"] = program.clone();
            entry.insert("args".to_owned(), args.into());
        }
        let kind = entry.get("type").and_then(Value::as_str);
        if let Some(kind) = kind.or(entry.contains_key("url").then_some(""))
            && let Some((usual, _)) = self.types.iter().find(|(_, own)| *own == kind)
        {
            set_type(&mut entry, usual);
        }
        if self.says_enabled {
            invert(&mut entry, "enabled", "disabled");
        }
        if self.timeout == Timeout::Seconds
            && let Some(seconds) = entry.get("timeout").and_then(Value::as_f64)
        {
            entry["timeout"] = ((seconds * 1000.0) as u64).into();
        }
        let mut entry = entry.into();
        if self.bare_variables {
            // A name that is not set gives an empty text.
            respell(&mut entry, "{env:", |name| format!("${{env:{name}:-}}"));
            respell(&mut entry, "{file:", |path| format!("${{file:{path}}}"));
        }
        entry
    }

    pub fn to_own(&self, name: &str, usual: &Value) -> Value {
        let mut usual = usual.clone();
        if self.bare_variables {
            respell(&mut usual, "${env:", |name| {
                format!("{{env:{}}}", name.split([':', '?']).next().unwrap_or(name))
            });
            respell(&mut usual, "${file:", |path| format!("{{file:{path}}}"));
        }
        let Value::Object(mut entry) = usual else {
            return usual;
        };
        let is_local = entry.contains_key("command");
        match (self.timeout, entry.get("timeout").and_then(Value::as_u64)) {
            (Timeout::Seconds, Some(ms)) => entry["timeout"] = ms.div_ceil(1000).into(),
            (Timeout::None, Some(_)) => _ = entry.shift_remove("timeout"),
            _ => {}
        }
        if self.says_enabled {
            invert(&mut entry, "disabled", "enabled");
        }
        let kind = usual_type(&entry);
        if let Some((_, own)) = self.types.iter().find(|(usual, _)| *usual == kind) {
            set_type(&mut entry, own);
        }
        if self.command_is_list && is_local {
            let args = entry.shift_remove("args");
            let args = args.iter().filter_map(Value::as_array).flatten();
            let words = [&entry["command"]].into_iter().chain(args);
            entry["command"] = words
                .map(|word| {
                    word.as_str()
                        .map_or_else(|| word.to_string(), str::to_owned)
                })
                .collect();
        }
        for (usual, own) in self.keys {
            rename(&mut entry, usual, own);
        }
        if self.named && !entry.contains_key("name") {
            entry.shift_insert(0, "name".to_owned(), name.into());
        }
        let local = self.required_locally.iter().filter(|_| is_local);
        for &(key, value) in self.required.iter().chain(local) {
            entry
                .entry(key)
                .or_insert(value.parse().unwrap_or_default());
        }
        entry.into()
    }

    pub fn is_builtin(&self, entry: &Value) -> bool {
        self.builtin_types.iter().any(|kind| entry["type"] == *kind)
    }

    /// Why an entry in the usual shape cannot leave its host.
    pub fn obstacle(&self, host_name: &str, entry: &Value) -> Option<String> {
        let in_use = |key: &&&str| match &entry[**key] {
            Value::Null | Value::Bool(false) => false,
            Value::Array(items) => !items.is_empty(),
            Value::Object(members) => !members.is_empty(),
            _ => true,
        };
        let text = entry.to_string();
        let in_text = || {
            self.host_only_texts
                .iter()
                .find(|piece| text.contains(**piece))
        };
        if let Some(used) = self.host_only_keys.iter().find(in_use).or_else(in_text) {
            return Some(format!(
                "it uses \"{used}\", which only {host_name} provides"
            ));
        }
        let is_empty = entry["command"].is_null() && entry["url"].is_null();
        (is_empty && *self != Self::USUAL).then(|| {
            format!("its entry has no command or address, so only {host_name} can start it")
        })
    }
}

/// Empty for a remote server that leaves the transport open. router.json takes any host's word.
fn usual_type(entry: &Entry) -> &'static str {
    let kind = entry
        .get("type")
        .and_then(Value::as_str)
        .unwrap_or_default();
    match kind.to_lowercase().as_str() {
        "sse" => "sse",
        kind if kind.ends_with("http") => "http",
        _ if entry.contains_key("command") => "stdio",
        _ => "",
    }
}

fn set_type(entry: &mut Entry, kind: &str) {
    entry.shift_remove("type");
    if !kind.is_empty() {
        entry.shift_insert(0, "type".to_owned(), kind.into());
    }
}

fn invert(entry: &mut Entry, from: &str, to: &str) {
    if let Some(switch) = entry.get(from).and_then(Value::as_bool)
        && !entry.contains_key(to)
    {
        entry[from] = (!switch).into();
        rename(entry, from, to);
    }
}

/// Moves a value to a place that is free. A key keeps its position, and an emptied object goes.
fn rename(entry: &mut Entry, from: &str, to: &str) {
    let at = |path: &str| match path.split_once('.') {
        Some((outer, inner)) => entry.get(outer)?.get(inner),
        None => entry.get(path),
    };
    let blocked = to
        .split_once('.')
        .and_then(|(outer, _)| entry.get(outer))
        .is_some_and(|it| !it.is_object());
    let Some(value) = at(from).filter(|_| at(to).is_none() && !blocked).cloned() else {
        return;
    };
    let (outer, inner) = from.split_once('.').unwrap_or((from, ""));
    let position = entry
        .keys()
        .position(|key| key == outer)
        .unwrap_or_default();
    match to.split_once('.') {
        Some((outer, inner)) => entry.entry(outer).or_insert(Value::Null)[inner] = value,
        None => _ = entry.shift_insert(position, to.to_owned(), value),
    }
    let is_used_up = inner.is_empty()
        || entry[outer].as_object_mut().is_some_and(|members| {
            members.shift_remove(inner);
            members.is_empty()
        });
    if is_used_up {
        entry.shift_remove(outer);
    }
}

/// Replaces each piece of text from `opening` to the next `}`.
fn respell(entry: &mut Value, opening: &str, spell: impl Fn(&str) -> String) {
    for_each_string(entry, &mut |text| {
        let mut pieces = text.split(opening);
        let start = pieces.next().unwrap_or_default().to_owned();
        *text = pieces.fold(start, |text, piece| match piece.split_once('}') {
            Some((inside, rest)) => text + &spell(inside) + rest,
            None => text + opening + piece,
        });
    });
}
