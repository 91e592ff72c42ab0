//! Making an entry of a pasted command line or address.

use serde_json::{Map, Value};

use super::{Found, PasteError, json};
use crate::jsonc::for_each_string;
use crate::launch::CommandLine;
use crate::model::address::{is_address, missing_scheme};
use crate::secrets::replace_stand_ins;

/// Keeps `<your team id>` one word while the line is split. The pasted text has none left.
const NO_BREAK_SPACE: &str = "\u{a0}";

pub(super) fn servers(text: &str) -> Result<Vec<Found>, PasteError> {
    let text = replace_stand_ins(text, |_, stand_in| stand_in.replace(' ', NO_BREAK_SPACE));
    let mut found = read(&text)?;
    for value in found.iter_mut().flat_map(|(_, entry)| entry.values_mut()) {
        for_each_string(value, &mut |text| *text = text.replace(NO_BREAK_SPACE, " "));
    }
    Ok(found)
}

fn read(text: &str) -> Result<Vec<Found>, PasteError> {
    let joined = text.replace("\\\n", " ");
    let lines = joined
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with('#'));
    let line = lines
        .map(|line| line.trim_start_matches("$ "))
        .collect::<Vec<_>>()
        .join("\n");
    if line.is_empty() {
        return Err(PasteError::NoServer);
    }
    let unquoted = [('"', '"'), ('\'', '\''), ('<', '>')]
        .into_iter()
        .filter_map(|(open, close)| line.strip_prefix(open)?.strip_suffix(close));
    // A variable alone may as well name a program.
    let is_lone_address = |text: &&str| {
        is_remote(text)
            && !text.contains([' ', '\t', '\n'])
            && (text.contains("://") || !text.starts_with('$'))
    };
    if let Some(address) = unquoted.chain([line.as_str()]).find(is_lone_address) {
        return Ok(vec![(None, remote(address))]);
    }
    let split = |line: &str| CommandLine::split(line).ok_or(PasteError::OpenQuote);
    let command = split(&with_references(&line))?;
    let ends_with_first_line = line
        .split_once('\n')
        .is_some_and(|(first, _)| split(first).is_ok());
    if ends_with_first_line
        || command
            .args
            .iter()
            .any(|word| ["&&", "||", "|", ";"].contains(&word.as_str()))
    {
        return Err(PasteError::SeveralCommands);
    }
    match command.args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["mcp", "add-json", .., name, entry] => {
            let found = json::servers(entry)?.into_iter();
            Ok(found
                .map(|(_, entry)| (Some(name.to_owned()), entry))
                .collect())
        }
        ["--add-mcp", entry] => json::servers(entry),
        ["mcp", "add", ref words @ ..] => Ok(host_command(words).into_iter().collect()),
        _ => Ok(vec![(
            None,
            local(&command.program, &command.args, command.env),
        )]),
    }
}

/// Rewrites the `$NAME` and `${NAME}` that a shell would have expanded as the router's variables.
fn with_references(line: &str) -> String {
    let (mut result, mut quote) = (String::new(), None);
    let mut chars = line.chars();
    while let Some(c) = chars.next() {
        let variable = (c == '$' && quote != Some('\'')).then(|| variable_at(chars.as_str()));
        if let Some((name, rest)) = variable.flatten() {
            result += &match name {
                "HOME" => "${userHome}".to_owned(),
                "PWD" => "${workspaceFolder}".to_owned(),
                _ => format!("${{env:{name}}}"),
            };
            chars = rest.chars();
            continue;
        }
        result.push(c);
        match (c, quote) {
            ('\\', None | Some('"')) if !cfg!(windows) => result.extend(chars.next()),
            ('"' | '\'', None) => quote = Some(c),
            _ if quote == Some(c) => quote = None,
            _ => {}
        }
    }
    result
}

/// The upper-case name that follows a `$`, and the text after it.
fn variable_at(text: &str) -> Option<(&str, &str)> {
    let in_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let (name, rest) = match text.strip_prefix('{') {
        Some(inside) => inside.split_at(inside.find(|c| !in_name(c))?),
        None => text.split_at(text.find(|c| !in_name(c)).unwrap_or(text.len())),
    };
    let rest = match text.starts_with('{') {
        true => rest.strip_prefix('}')?,
        false => rest,
    };
    let is_upper_case = !name.contains(|c: char| c.is_ascii_lowercase());
    (is_upper_case && name.starts_with(|c: char| c.is_ascii_uppercase())).then_some((name, rest))
}

fn remote(address: &str) -> Map<String, Value> {
    let url = format!("{}{address}", missing_scheme(address).unwrap_or_default());
    Map::from_iter([("url".to_owned(), url.into())])
}

fn is_remote(word: &str) -> bool {
    is_address(word) || missing_scheme(word).is_some()
}

fn object(pairs: Vec<(String, String)>) -> Value {
    pairs.into_iter().collect()
}

fn local(
    program: &str,
    args: &[impl AsRef<str>],
    env: Vec<(String, String)>,
) -> Map<String, Value> {
    let mut entry = Map::from_iter([("command".to_owned(), program.into())]);
    if !args.is_empty() {
        // A shell would have expanded the `~`.
        let args = args.iter().map(|arg| match arg.as_ref().strip_prefix('~') {
            Some(rest) if rest.is_empty() || rest.starts_with('/') => {
                format!("${{userHome}}{rest}")
            }
            _ => arg.as_ref().to_owned(),
        });
        entry.insert("args".to_owned(), args.collect());
    }
    if !env.is_empty() {
        entry.insert("env".to_owned(), object(env));
    }
    entry
}

/// What follows `claude mcp add`, `codex mcp add` or `gemini mcp add`.
fn host_command(words: &[&str]) -> Option<Found> {
    let (mut env, mut headers, mut kind) = (Vec::new(), Vec::new(), None);
    let mut positional: Vec<&str> = Vec::new();
    let mut words = words.iter().copied();
    while let Some(word) = words.next() {
        let has_program = positional.get(1).is_some_and(|target| !is_remote(target));
        // One `--env` may be followed by several variables.
        let is_next_variable =
            !env.is_empty() && !has_program && !word.starts_with('-') && !is_remote(word);
        if word == "--" {
            positional.extend(words.by_ref());
        } else if let Some((name, value)) = word.split_once('=').filter(|_| is_next_variable) {
            env.push((name.to_owned(), value.to_owned()));
        } else if has_program || !word.starts_with('-') {
            positional.push(word);
        } else {
            let (flag, attached) = word
                .split_once('=')
                .map_or((word, None), |(flag, value)| (flag, Some(value)));
            let mut value = || attached.or_else(|| words.next());
            let pair = |text: &str, separator| {
                text.split_once(separator)
                    .map(|(name, value)| (name.trim().to_owned(), value.trim().to_owned()))
            };
            match flag {
                "-e" | "--env" => env.extend(pair(value()?, '=')),
                "-H" | "--header" => headers.extend(pair(value()?, ':')),
                "-t" | "--transport" => kind = value(),
                "--url" => positional.extend(value()),
                "-s" | "--scope" | "--timeout" | "--description" => _ = value(),
                _ => {}
            }
        }
    }
    let [name, target, args @ ..] = &positional[..] else {
        return None;
    };
    if !is_remote(target) {
        return Some((Some((*name).to_owned()), local(target, args, env)));
    }
    let mut entry = remote(target);
    entry.extend(kind.map(|kind| ("type".to_owned(), kind.into())));
    entry.extend((!headers.is_empty()).then(|| ("headers".to_owned(), object(headers))));
    Some((Some((*name).to_owned()), entry))
}
