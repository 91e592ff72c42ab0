//! `mcp-router secret use-file`: makes an age file the `secretStore`.

use mcp_router_config::{Edit, EditError, Environment, Keyring, KeyringError, transaction};
use secrecy::ExposeSecret;
use serde_json::json;

use crate::context::Context;
use crate::failure::Failure;
use crate::output::line;

#[derive(clap::Args)]
pub struct Args {
    /// The age file, which need not exist [default: secrets.age beside router.json]
    file: Option<std::path::PathBuf>,
    /// The environment variable that holds its passphrase
    #[arg(long, value_name = "NAME", default_value = "MCP_ROUTER_PASSPHRASE")]
    passphrase_env: String,
}

pub fn run(context: &Context, former: &Keyring, args: Args) -> Result<(), Failure> {
    context.load()?;
    let (paths, variable) = (&context.paths, args.passphrase_env);
    let path = match args.file {
        Some(given) => Environment::from_process().expand_path(&absolute(&given)?),
        None => paths.config_file.with_file_name("secrets.age"),
    };
    // From home, so that router.json serves on another computer too.
    let written = match path.strip_prefix(&paths.home) {
        Ok(rest) => format!("~/{}", rest.display()),
        Err(_) => path.display().to_string(),
    };
    let store = json!({ "file": written, "passphraseEnv": variable });
    let next = Keyring::new(paths);
    next.follow(
        &context
            .file
            .parse(&json!({ "secretStore": store }).to_string())?
            .settings,
    );
    next.probe()?;

    let edit = Edit::SetSetting {
        path: vec!["secretStore".to_owned()],
        value: store,
    };
    let notes = transaction(|| {
        let notes = copy(former, &next)?;
        context.file.edit(&[edit])?;
        Ok::<_, EditError>(notes)
    })?;
    line!(
        "Secrets are now kept in {}, under the passphrase in {variable}.",
        path.display()
    );
    notes.iter().for_each(|note| line!("  {note}"));
    line!(
        "Export {variable} from your shell's profile, so that a router which a host starts finds it."
    );
    line!(
        "Sign-ins are not copied; `{}` makes them anew.",
        context.command_line(&["login", "NAME"])
    );
    Ok(())
}

/// A `~` that the shell left alone means home, and any other relative path starts here.
fn absolute(given: &std::path::Path) -> std::io::Result<String> {
    let path = match given.starts_with("~") {
        true => given.to_owned(),
        false => std::path::absolute(given)?,
    };
    Ok(path.display().to_string())
}

/// Says what became of each secret. The former store keeps its own.
fn copy(former: &Keyring, next: &Keyring) -> Result<Vec<String>, KeyringError> {
    let (mut notes, mut unreachable) = (Vec::new(), None);
    for name in former.list() {
        let value = unreachable.clone().map_or_else(|| former.get(&name), Err);
        let outcome = match (value, next.get(&name)?) {
            (Ok(Some(value)), None) => next.set(&name, &value).map(|()| "copied")?,
            (Ok(Some(value)), Some(kept)) if value.expose_secret() != kept.expose_secret() => {
                "not copied, since the file has another value for it"
            }
            (_, Some(_)) => "already in the file",
            (failure, None) => {
                unreachable = failure.err().filter(|error| *error == KeyringError::Locked);
                "not copied, since it could not be read; set it again"
            }
        };
        notes.push(format!("{name}: {outcome}"));
    }
    Ok(notes)
}
