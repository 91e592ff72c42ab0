//! `mcp-router secret`: sets, removes and lists tokens in their store. It never prints one.

mod use_file;

use std::io::{self, IsTerminal, Read};

use mcp_router_config::{Keyring, KeyringError, MAX_SECRET_BYTES, StoreFault};
use secrecy::SecretString;

use crate::context::Context;
use crate::failure::Failure;
use crate::output::line;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Store a value, from standard input or a hidden prompt, for use as ${keyring:NAME}
    Set {
        name: String,
        /// Caught here, since the usual message about an extra argument would repeat the token.
        #[arg(hide = true)]
        value: Vec<String>,
    },
    /// Remove a value
    Rm { name: String },
    /// List the names, and the servers that use them
    List,
    /// Keep secrets in an encrypted file from now on, and copy the present ones into it
    UseFile(use_file::Args),
}

pub fn run(context: &Context, args: Args) -> Result<(), Failure> {
    let keyring = Keyring::new(&context.paths);
    match args.action {
        Action::Set { name, value } => {
            if !value.is_empty() || name.contains('=') {
                let advice = "give only the name; the value is read from standard input or asked for, which keeps it out of your shell's history\n";
                clap::Error::raw(clap::error::ErrorKind::TooManyValues, advice).exit();
            }
            Keyring::check_name(&name)?;
            keyring.check_writable()?;
            keyring.set(&name, &read_value(&name)?)?;
            line!("Stored. Use it in router.json as ${{keyring:{name}}}");
        }
        Action::Rm { name } => {
            if !keyring.remove(&name)? {
                return Err(Failure::new(format!(
                    "there is no secret called {name}; `mcp-router secret list` shows the names"
                )));
            }
            line!("Removed {name}.");
        }
        Action::List => list(context, &keyring)?,
        Action::UseFile(args) => use_file::run(context, &keyring, args)?,
    }
    Ok(())
}

pub(super) fn read_value(name: &str) -> Result<SecretString, Failure> {
    let text = if io::stdin().is_terminal() {
        rpassword::prompt_password(format!("Value for {name} (not shown): "))
    } else {
        io::read_to_string(io::stdin().take(MAX_SECRET_BYTES as u64 + 1))
    };
    let text = text.map_err(|error| Failure::new(format!("cannot read the value: {error}")))?;
    if text.len() > MAX_SECRET_BYTES {
        return Err(KeyringError::BadValue.into());
    }
    // `echo` and editors add a line break, and PowerShell a BOM.
    Ok(text
        .trim_start_matches('\u{feff}')
        .trim_end_matches(['\r', '\n'])
        .into())
}

fn list(context: &Context, keyring: &Keyring) -> Result<(), Failure> {
    // The names are worth having even while router.json is broken.
    let loaded = context.file.load_settings_or_default().unwrap_or_default();
    // The OS keyring's names are known while it is locked. Those of another store are not.
    if context.file.text()?.contains("secretStore") {
        match keyring.probe() {
            Err(StoreFault::Other(KeyringError::Absent { .. } | KeyringError::Locked)) => {}
            outcome => outcome?,
        }
    }
    let backends = loaded.settings.entries();
    let names = keyring.list();
    if names.is_empty() {
        eprintln!("No secrets yet. Add one with: mcp-router secret set NAME");
    }
    for name in names {
        let users = backends
            .iter()
            .filter(|backend| backend.secret_names().contains(&name));
        let otlp = (loaded.settings.otlp()).filter(|otlp| otlp.secret_names().contains(&name));
        match users
            .map(|backend| backend.name.as_str())
            .chain(otlp.map(|_| "telemetry.otlp"))
            .collect::<Vec<_>>()
            .join(", ")
        {
            nobody if nobody.is_empty() => line!("{name}"),
            users => line!("{name}\tused by {users}"),
        }
    }
    Ok(())
}
