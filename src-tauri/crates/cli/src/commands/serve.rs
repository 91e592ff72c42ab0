//! `mcp-router serve`: the shared engine, without a GUI.

use mcp_router_engine::http_server::{HttpServer, Token};
use mcp_router_engine::socket::EngineLock;

use crate::context::Context;
use crate::failure::Failure;
use crate::signals;

#[derive(clap::Args)]
pub struct Args {
    /// Also serve Streamable HTTP on this port of 127.0.0.1, for hosts that take only a URL
    #[arg(long, value_name = "PORT")]
    http: Option<u16>,
    /// Ask HTTP hosts for no token, so that anyone on this computer can call your tools
    #[arg(long, requires = "http")]
    no_token: bool,
}

pub async fn run(context: &Context, args: Args) -> Result<(), Failure> {
    let terminated = signals::termination()?;
    let lock = EngineLock::take(&context.paths.config_file)?;
    let http = match args.http {
        Some(port) => {
            let token = (!args.no_token).then(|| Token::load_or_create(&context.paths));
            Some((HttpServer::bind(port).await?, token.transpose()?))
        }
        None => None,
    };
    let engine = context.engine().start().await?;
    engine.serve(lock)?;
    eprintln!(
        "Serving {}. Ctrl-C stops it.",
        context.paths.config_file.display()
    );
    if let Some((server, token)) = http {
        let access = match &token {
            Some(token) => format!(
                "with the header \"Authorization: Bearer TOKEN\". The token is in {}",
                token.file.display()
            ),
            None => "with no token.".to_owned(),
        };
        eprintln!("Hosts reach it at {} {access}", server.url());
        tokio::spawn(server.serve(engine.clone(), token));
    }
    terminated.await;
    engine.shutdown().await;
    Ok(())
}
