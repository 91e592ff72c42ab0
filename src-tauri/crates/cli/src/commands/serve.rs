//! `mcp-router serve`: the shared engine, without a GUI.

use mcp_router_engine::socket::Seat;

use crate::context::Context;
use crate::failure::Failure;
use crate::signals;

#[derive(clap::Args)]
pub struct Args {}

pub async fn run(context: &Context, _args: Args) -> Result<(), Failure> {
    let terminated = signals::termination()?;
    let seat = Seat::take(&context.paths.config_file)?;
    let engine = context.engine().start().await?;
    engine.serve(seat)?;
    eprintln!(
        "Serving {}. Ctrl-C stops it.",
        context.paths.config_file.display()
    );
    terminated.await;
    engine.shutdown().await;
    Ok(())
}
