//! `mcp-router logs`: what a server has written to standard error.
//!
//! Servers print the arguments of calls, so no log is on disk. It comes from the engines that run.
//! If there is none, the server is started here.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

use mcp_router_engine::socket::{self, LogTail, Request, SocketError};
use mcp_router_engine::{BackendError, Engine};

use crate::context::Context;
use crate::failure::Failure;
use crate::output::{line, printable};
use crate::signals;

const LOOK_EVERY: Duration = Duration::from_millis(250);

#[derive(clap::Args)]
pub struct Args {
    /// The server's name in router.json, or in this folder's .mcp-router.json
    name: String,
    /// Keep showing new lines, until Ctrl-C
    #[arg(short, long)]
    follow: bool,
}

pub async fn run(context: &Context, Args { name, follow }: Args) -> Result<(), Failure> {
    let terminated = signals::termination()?;
    let mut reader = Reader {
        context,
        name: &name,
        folder: dunce::canonicalize(".")?,
        own: None,
        shown: HashMap::new(),
    };
    let outcome = tokio::select! {
        outcome = reader.show(follow) => outcome,
        () = terminated => Ok(()),
    };
    if let Some(engine) = reader.own {
        engine.shutdown().await;
    }
    outcome
}

struct Reader<'a> {
    context: &'a Context,
    name: &'a str,
    folder: PathBuf,
    own: Option<Engine>,
    /// For each engine's process, the number of the last line that was shown.
    shown: HashMap<u32, u64>,
}

impl Reader<'_> {
    async fn show(&mut self, follow: bool) -> Result<(), Failure> {
        if self.show_new_lines().await? == 0 {
            self.start_here().await?;
        }
        while follow && !crate::output::is_closed() {
            self.show_after_a_pause().await;
        }
        if self.shown.is_empty() {
            eprintln!("{} has written nothing.", printable(self.name));
        }
        Ok(())
    }

    /// A server that fails to start is no failure of this command: its log says why.
    async fn start_here(&mut self) -> Result<(), Failure> {
        let builder = self.context.engine().on_demand_only().without_encoder();
        let engine = self.own.insert(builder.start().await?).clone();
        self.show_new_lines().await?;
        eprintln!(
            "No engine is running, so {} is started here.",
            printable(self.name)
        );
        let (name, folder) = (self.name.to_owned(), self.folder.clone());
        let start =
            tokio::spawn(async move { engine.answer(&Request::Start { name, folder }).await });
        while !start.is_finished() {
            self.show_after_a_pause().await;
        }
        self.show_new_lines().await.map(drop)
    }

    /// The engine or the entry may be gone for a while.
    async fn show_after_a_pause(&mut self) {
        let _ = self.show_new_lines().await;
        tokio::time::sleep(LOOK_EVERY).await;
    }

    /// Returns how many engines answered.
    async fn show_new_lines(&mut self) -> Result<usize, Failure> {
        let (file, name) = (&self.context.paths.config_file, self.name.to_owned());
        let request = Request::Log {
            name,
            folder: self.folder.clone(),
        };
        let mut answers = socket::ask_private_engines(file, &request).await;
        match socket::ask(file, &request).await {
            Ok(answer) => answers.push(answer),
            Err(SocketError::NoEngine | SocketError::Io(_)) => {}
            Err(error) if answers.is_empty() && self.own.is_none() => return Err(error.into()),
            Err(_) => {}
        }
        if let Some(engine) = &self.own {
            answers.push(engine.answer(&request).await);
        }
        for answer in &answers {
            let tail = serde_json::from_str::<Result<LogTail, BackendError>>(answer.get())??;
            for (number, text) in tail.lines {
                if self.shown.get(&tail.process) < Some(&number) {
                    line!("{text}");
                    self.shown.insert(tail.process, number);
                }
            }
        }
        Ok(answers.len())
    }
}
