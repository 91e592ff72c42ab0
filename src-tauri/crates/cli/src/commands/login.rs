//! `mcp-router login`: signs in to a hosted server, for every engine of this user.

use mcp_router_config::{Environment, Keyring, Redactor};
use mcp_router_engine::remote::Remotes;

use crate::context::Context;
use crate::failure::Failure;
use crate::output::line;

#[derive(clap::Args)]
pub struct Args {
    /// The server's name in router.json
    backend: String,
    /// Only print the address to open
    #[arg(long)]
    no_browser: bool,
    /// Forget the server's tokens instead
    #[arg(long, conflicts_with = "no_browser")]
    sign_out: bool,
}

pub async fn run(context: &Context, args: Args) -> Result<(), Failure> {
    let (config, name) = (context.file.load_settings()?.settings, &args.backend);
    let entry = config.entry(name).ok_or_else(|| {
        let names: Vec<_> = config.backends.iter().map(|entry| &entry.name).collect();
        let file = context.paths.config_file.display();
        Failure::new(format!(
            "{file} has no usable server {name:?}. It has {names:?}"
        ))
    })?;
    let (paths, environment) = (&context.paths, Environment::from_process());
    let remotes = Remotes::new(
        paths,
        &environment,
        &Keyring::new(paths),
        &Redactor::default(),
    );
    if args.sign_out {
        match remotes.sign_out(entry).await? {
            true => eprintln!("Signed out of {name}."),
            false => eprintln!("You were not signed in to {name}."),
        }
        return Ok(());
    }

    let sign_in = remotes.sign_in_to(entry).await?;
    eprintln!("To sign in to {name}, open this address in a browser:");
    line!("{}", sign_in.url());
    eprintln!(
        "A browser on another computer ends at a page that does not load. Paste that page's address here."
    );
    take_pasted_addresses(sign_in.by_address());
    if !args.no_browser {
        // Where there is no browser, the address above is enough.
        let _ = open::that_detached(sign_in.url());
    }
    sign_in.finish().await?;
    eprintln!("Signed in to {name}.");
    Ok(())
}

fn take_pasted_addresses(take: impl Fn(&str) -> bool + Send + 'static) {
    std::thread::spawn(move || {
        let lines = std::io::stdin().lines().map_while(Result::ok);
        for address in lines.filter(|line| !line.trim().is_empty()) {
            if take(&address) {
                break;
            }
            eprintln!(
                "That is not where this sign-in ended. Paste the whole address, with its code and state."
            );
        }
    });
}
