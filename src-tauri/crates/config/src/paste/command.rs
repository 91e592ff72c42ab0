//! Making an entry of a pasted command line or address.

use serde_json::{Map, Value};

use super::{Found, PasteError, json, remote};
use crate::launch::CommandLine;
use crate::model::entry::is_http_url;

pub(super) fn servers(text: &str) -> Result<Vec<Found>, PasteError> {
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
    if line.contains("://") && is_http_url(&line) && !line.contains(char::is_whitespace) {
        return Ok(vec![(None, remote(&line))]);
    }
    let split = |line: &str| CommandLine::split(line).ok_or(PasteError::OpenQuote);
    let command = split(&line)?;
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
        let has_program = positional.get(1).is_some_and(|target| !is_http_url(target));
        if word == "--" {
            positional.extend(words.by_ref());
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
    if !is_http_url(target) {
        return Some((Some((*name).to_owned()), local(target, args, env)));
    }
    let mut entry = remote(target);
    entry.extend(kind.map(|kind| ("type".to_owned(), kind.into())));
    entry.extend((!headers.is_empty()).then(|| ("headers".to_owned(), object(headers))));
    Some((Some((*name).to_owned()), entry))
}
