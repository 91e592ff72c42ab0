//! Telling whether two entries start the same server.

use super::command_line::CommandLine;
use super::variables_in;
use crate::{Backend, Keyring, Transport};

impl Backend {
    /// Whether `other` is this server, with perhaps plain tokens where this has references.
    /// The keyring is asked only when everything else is alike. The later keys of an
    /// [`Entry`](crate::Entry), such as `inWorkspace`, make no difference.
    pub fn launches_like(&self, other: &Self, keyring: &Keyring) -> bool {
        let (own, others) = (parts(&self.transport), parts(&other.transport));
        let differing = || own.iter().zip(&others).filter(|(own, other)| own != other);
        let may_match = |(own, other): (&String, &String)| {
            let mut secrets =
                variables_in(own).filter(|(_, variable)| variable.secret_name().is_some());
            secrets
                .next()
                .is_some_and(|(range, _)| other.starts_with(&own[..range.start]))
        };
        own.len() == others.len()
            && differing().all(may_match)
            && differing().all(|(own, other)| keyring.reveal(own).is_ok_and(|own| own == *other))
    }
}

/// Everything that identifies the server, in one order however it was written.
fn parts(transport: &Transport) -> Vec<String> {
    let part = |label: &str, text: &Option<String>| {
        format!("{label} {}", text.as_deref().unwrap_or_default())
    };
    match transport {
        Transport::Stdio {
            command,
            args,
            env,
            env_file,
            cwd,
        } => {
            let line = CommandLine::split(command).filter(|line| line.env.is_empty());
            let words = line.map_or_else(
                || vec![command.clone()],
                |line| [vec![line.program], line.args].concat(),
            );
            let words = words.iter().chain(args).map(|word| format!("word {word}"));
            let env = env
                .iter()
                .map(|(name, value)| format!("env {name}={value}"));
            words
                .chain(env)
                .chain([part("envFile", env_file), part("cwd", cwd)])
                .collect()
        }
        Transport::Remote {
            url, headers, auth, ..
        } => {
            let auth = auth.clone().unwrap_or_default();
            let headers = headers
                .iter()
                .map(|(name, value)| format!("header {name}:{value}"));
            let client = [
                part("id", &auth.client_id),
                part("secret", &auth.client_secret),
                auth.scopes.join(" "),
            ];
            [format!("url {}", url.trim_end_matches('/'))]
                .into_iter()
                .chain(headers)
                .chain(client)
                .collect()
        }
    }
}
