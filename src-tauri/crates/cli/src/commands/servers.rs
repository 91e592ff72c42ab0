//! `mcp-router remove`, `enable` and `disable`.

use mcp_router_config::{Edit, Environment, Keyring};
use mcp_router_editor::Editor;

use crate::context::Context;
use crate::control::reload_shared;
use crate::failure::Failure;
use crate::output::line;

#[derive(clap::Args)]
pub struct Args {
    /// The server's name in router.json
    name: String,
}

pub async fn remove(context: &Context, Args { name }: Args) -> Result<(), Failure> {
    apply(context, &name, Edit::RemoveBackend { name: name.clone() }).await?;
    line!("Removed {name}.");
    Ok(())
}

pub async fn switch(context: &Context, Args { name }: Args, enabled: bool) -> Result<(), Failure> {
    let edit = Edit::SwitchBackend {
        name: name.clone(),
        enabled,
    };
    apply(context, &name, edit).await?;
    line!("{name} is switched {}.", if enabled { "on" } else { "off" });
    Ok(())
}

async fn apply(context: &Context, name: &str, edit: Edit) -> Result<(), Failure> {
    context.load()?;
    let (paths, names) = (&context.paths, context.file.entry_names()?);
    if !names.iter().any(|known| known == name) {
        let file = paths.config_file.display();
        return Err(Failure::new(format!(
            "{file} has no server {name:?}. It has {names:?}"
        )));
    }
    let editor = Editor::new(
        paths,
        &Environment::from_process(),
        &Keyring::new(paths),
        None,
    );
    editor.edit(&[edit])?;
    reload_shared(context).await;
    Ok(())
}
