//! Whether the store opens, and has the secrets that the servers name.

use std::collections::BTreeSet;

use mcp_router_config::{Keyring, KeyringError, SecretStore, Settings, StoreFault};

use super::finding::{Area, Finding, edit_command};
use crate::context::Context;
use crate::output::shell_line;

/// With the command that mends the store, if that is at fault.
pub fn check(
    context: &Context,
    settings: &Settings,
    keyring: &Keyring,
) -> (Vec<Finding>, Option<String>) {
    let enabled = settings.entries().iter().filter(|entry| entry.enabled);
    let mut names: BTreeSet<_> = enabled.flat_map(|entry| entry.secret_names()).collect();
    names.extend(settings.otlp().iter().flat_map(|otlp| otlp.secret_names()));
    let store = settings.secret_store();
    let title = if store.is_some() {
        "secretStore"
    } else {
        "OS keyring"
    };
    if let Err(fault) = keyring.probe() {
        let fix = mend(context, &fault);
        let finding = match store.is_none() && names.is_empty() {
            true => Area::Secrets.warning(title, fault, fix.clone()),
            false => Area::Secrets.error(title, fault, fix.clone()),
        };
        return (vec![finding], Some(fix));
    }
    let judge = |name: &String| match keyring.get(name) {
        Ok(Some(_)) => Area::Secrets.ok(name, "set"),
        Ok(None) => Area::Secrets.error(name, "not set", set_command(context, store, name)),
        Err(error) => Area::Secrets.error(name, error, set_command(context, store, name)),
    };
    let opened = Area::Secrets.ok(title, "usable");
    (
        [opened]
            .into_iter()
            .chain(names.iter().map(judge))
            .collect(),
        None,
    )
}

/// `pass` is told to insert it. Another password manager's own command shows what it lacks.
pub fn set_command(context: &Context, store: Option<&SecretStore>, name: &str) -> String {
    let Some(command) = store.and_then(|store| store.command.as_ref()) else {
        return context.command_line(&["secret", "set", name]);
    };
    let words: Vec<_> = command
        .iter()
        .map(|it| it.replace("{name}", name))
        .collect();
    match &words[..] {
        [program, show, entry] if program.ends_with("pass") && show == "show" => {
            shell_line([program, "insert", entry])
        }
        _ => shell_line(words.iter().map(String::as_str)),
    }
}

fn mend(context: &Context, fault: &StoreFault) -> String {
    match fault {
        StoreFault::NoPassphrase { variable, .. }
        | StoreFault::WrongPassphrase { variable, .. } => match cfg!(windows) {
            true => format!("$env:{variable} = Read-Host -MaskInput"),
            false => format!("read -rs {variable} && export {variable}"),
        },
        StoreFault::Damaged { path, .. } => {
            let path = path.to_string_lossy();
            shell_line(["mv", &path, &format!("{path}.damaged")])
        }
        StoreFault::Other(KeyringError::Absent { .. } | KeyringError::Locked) => {
            context.command_line(&["secret", "use-file"])
        }
        _ => edit_command(context.file.path()),
    }
}
