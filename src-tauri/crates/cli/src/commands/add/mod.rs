//! `mcp-router add`: adds a server by its command, by its address, or from the Registry.

mod listed;
mod values;

use std::path::{Path, PathBuf};

use clap::ArgGroup;
use mcp_router_config::{EditError, Entry, Environment, Keyring, NewEntry, Settings, find_tokens};
use mcp_router_editor::Editor;
use mcp_router_engine::{BackendError, Checked};
use serde_json::{Map, json};

use crate::context::Context;
use crate::failure::Failure;
use crate::output::{counted, line};

const USAGE: &str = "\
mcp-router add NAME [--env K=V]... [--secret K]... -- COMMAND...
       mcp-router add NAME URL [--secret HEADER]...
       mcp-router add [NAME] --registry ID [--env K=V]... [--secret K]...";

#[derive(clap::Args)]
#[command(override_usage = USAGE, group = ArgGroup::new("source").required(true))]
pub struct Args {
    /// The server's name in router.json
    #[arg(required_unless_present = "registry")]
    name: Option<String>,
    /// A hosted server's address
    #[arg(group = "source")]
    url: Option<String>,
    /// The program to start, and its arguments
    #[arg(last = true, group = "source")]
    command: Vec<String>,
    /// A server's ID, as `mcp-router search` shows it
    #[arg(long, value_name = "ID", group = "source")]
    registry: Option<String>,
    /// Set a variable, or one of a Registry entry's inputs
    #[arg(short, long, value_name = "K=V", conflicts_with = "url")]
    env: Vec<String>,
    /// The same, or a header, with a value for the keyring from standard input or a hidden prompt
    #[arg(long, value_name = "K")]
    secret: Vec<String>,
    /// Which of a Registry entry's packages and addresses to use [default: the first that can run]
    #[arg(long, conflicts_with_all = ["url", "command"], value_parser = ["npm", "pypi", "oci", "hosted"])]
    via: Option<String>,
    /// Do not ask before running a Registry entry
    #[arg(short, long)]
    yes: bool,
    /// Do not start the server to test it
    #[arg(long)]
    no_test: bool,
}

struct Setup<'a> {
    context: &'a Context,
    settings: Settings,
    environment: Environment,
    keyring: Keyring,
}

pub async fn run(context: &Context, args: Args) -> Result<(), Failure> {
    let setup = Setup {
        context,
        settings: context.file.load_settings_or_default()?.settings,
        environment: Environment::from_process(),
        keyring: Keyring::new(&context.paths),
    };
    let variables = values::variables(&args.env, &args.secret)?;
    if let Some(id) = &args.registry {
        return listed::add(&setup, id, &args, variables).await;
    }
    let mut new = NewEntry::new(args.name.as_deref().unwrap_or_default());
    let (mut entry, key) = match args.command.split_first() {
        Some((program, [])) => (json!({"command": program}), "env"),
        Some((program, rest)) => (json!({"command": program, "args": rest}), "env"),
        None => (json!({"url": args.url}), "headers"),
    };
    Entry::from_json(&new.name, &entry)?;
    setup.check_name(&new.name)?;
    let mut members: Map<_, _> = (variables.into_iter().map(|(k, v)| (k, v.into()))).collect();
    for (name, value) in values::secrets(&args.secret, &setup.keyring)? {
        let held = new.hold_secret(&name, value);
        members.insert(name, held.into());
    }
    if !members.is_empty() {
        entry[key] = members.into();
    }
    if let Some(folder) = folder_for(&args.command, setup.environment.home()) {
        line!(
            "It starts in {}, since its command names a path from there.",
            folder.display()
        );
        entry["cwd"] = json!(folder.to_string_lossy());
    }
    new.entry = entry;
    setup.save(&new)?;
    // The user's own command is kept whatever the test says: its server may only be down for now.
    if !args.no_test {
        let outcome = setup.test(&new).await?;
        report(context, &new.name, outcome);
    }
    Ok(())
}

impl Setup<'_> {
    /// Saving would refuse it too, but only after the questions and the test.
    fn check_name(&self, name: &str) -> Result<(), Failure> {
        let name = name.trim().to_owned();
        match self.context.file.entry_names()?.contains(&name) {
            true => Err(EditError::NameTaken { name }.into()),
            false => Ok(()),
        }
    }

    async fn test(&self, new: &NewEntry) -> Result<Result<Checked, BackendError>, Failure> {
        let builder = self.context.engine().settings(self.settings.clone());
        let engine = builder.on_demand_only().without_encoder().start().await?;
        eprintln!("Testing it; a first download can take a minute…");
        let outcome = engine.test_new_entry(new).await;
        engine.shutdown().await;
        Ok(outcome)
    }

    fn save(&self, new: &NewEntry) -> Result<(), Failure> {
        let Context { paths, file, .. } = self.context;
        Editor::new(paths, &self.environment, &self.keyring, None).add_entry(new)?;
        line!("Added {} to {}.", new.name, file.path().display());
        let tokens = find_tokens(&file.entry(&new.name)?).into_iter();
        for token in tokens.filter(|token| token.likely && !token.placeholder) {
            line!(
                "Its {} looks like a token, and stays in the file, as no keyring can take it.",
                token.label
            );
        }
        Ok(())
    }
}

fn report(context: &Context, name: &str, outcome: Result<Checked, BackendError>) {
    match outcome {
        Ok(Checked { tools }) => line!("It works, and has {}.", counted(tools.len(), "tool")),
        Err(error) if error.needs_sign_in => line!(
            "It needs sign-in: {}",
            context.command_line(&["login", name])
        ),
        Err(error) => line!("It does not work yet: {}", error.message),
    }
}

/// Servers start at home, where `./server.js` or `.` would mean something else than it does here.
fn folder_for(command: &[String], home: &Path) -> Option<PathBuf> {
    let is_path_from_here = |word: &String| {
        let path = word
            .rsplit_once('=')
            .map_or(word.as_str(), |(_, value)| value);
        path.contains(['.', '/', '\\']) && Path::new(path).is_relative() && Path::new(path).exists()
    };
    let here = std::env::current_dir().ok().filter(|here| here != home)?;
    command.iter().any(is_path_from_here).then_some(here)
}
