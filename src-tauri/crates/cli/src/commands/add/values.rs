//! The values that a new server gets: from flags, from standard input, or asked for.

use std::io::{self, IsTerminal};

use mcp_router_config::Keyring;
use secrecy::{ExposeSecret, SecretString};

use crate::commands::secret::read_value;
use crate::failure::Failure;

/// Checks both flags, and splits each `--env`. No message repeats an argument, which may be a token.
pub fn variables(env: &[String], secrets: &[String]) -> Result<Vec<(String, String)>, Failure> {
    let is_name = |name: &str| {
        !name.is_empty()
            && !name.contains(|c: char| c == '=' || c.is_whitespace() || c.is_control())
    };
    if !secrets.iter().all(|name| is_name(name)) {
        return Err(Failure::new(
            "give --secret only the name; the value is read from standard input or asked for, which keeps it out of your shell's history",
        ));
    }
    let split = |pair: &String| {
        let (name, value) = pair.split_once('=').filter(|(name, _)| is_name(name))?;
        Some((name.to_owned(), value.to_owned()))
    };
    let variables: Option<Vec<_>> = env.iter().map(split).collect();
    let variables = variables.ok_or_else(|| Failure::new("--env takes NAME=VALUE"))?;
    let mut names: Vec<_> = variables
        .iter()
        .map(|(name, _)| name)
        .chain(secrets)
        .collect();
    names.sort();
    match names.windows(2).find(|pair| pair[0] == pair[1]) {
        Some(pair) => Err(Failure::new(format!("{} is given twice", pair[0]))),
        None => Ok(variables),
    }
}

/// Standard input is all of one secret, or a line for each of several.
pub fn secrets(
    names: &[String],
    keyring: &Keyring,
) -> Result<Vec<(String, SecretString)>, Failure> {
    let Some(first) = names.first() else {
        return Ok(Vec::new());
    };
    // Nobody should type a secret that cannot be stored.
    keyring.check_writable()?;
    keyring.probe()?;
    let is_terminal = io::stdin().is_terminal();
    let values: Vec<_> = if is_terminal || names.len() == 1 {
        let values = names.iter().map(|name| read_value(name));
        values.collect::<Result<_, _>>()?
    } else {
        let all = read_value(first)?;
        all.expose_secret().lines().map(Into::into).collect()
    };
    if values.len() == names.len() && values.iter().all(|it| !it.expose_secret().is_empty()) {
        return Ok(names.iter().cloned().zip(values).collect());
    }
    let names = names.join(", ");
    Err(Failure::new(match is_terminal {
        true => format!("the server needs a value for {names}"),
        false => format!("standard input must hold one line for each of: {names}"),
    }))
}

pub fn ask(name: &str) -> Result<SecretString, Failure> {
    eprint!("Value for {name}: ");
    let answer = io::stdin().lines().next().transpose()?;
    Ok(answer.unwrap_or_default().trim().into())
}
