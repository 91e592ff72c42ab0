//! `mcp-router model download`: fetches the built-in encoder now, in the foreground.

use std::ops::ControlFlow;

use indicatif::{ProgressBar, ProgressStyle};
use mcp_router_config::Environment;
use mcp_router_engine::model_hub;

use crate::failure::Failure;
use crate::output::line;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Download the model into the Hugging Face cache, and check its hash
    Download,
}

pub async fn run(
    Args {
        action: Action::Download,
    }: Args,
) -> Result<(), Failure> {
    let bar = ProgressBar::no_length().with_style(ProgressStyle::with_template(
        "{wide_bar} {bytes} of {total_bytes}",
    )?);
    let download = move || {
        let files = model_hub(&Environment::from_process()).download(|progress| {
            bar.set_length(progress.total);
            bar.set_position(progress.done);
            ControlFlow::Continue(())
        });
        bar.finish_and_clear();
        files
    };
    let files = tokio::task::spawn_blocking(download).await??;
    line!("The model is in {}", files.folder().display());
    Ok(())
}
