//! The `mcp-router` program: the stdio entry that hosts launch, and the subcommands.

mod arguments;
mod commands;
mod context;
mod control;
mod failure;
mod output;
mod question;
mod shim;
mod signals;

use std::process::ExitCode;

use clap::Parser;

use arguments::Arguments;
use context::Context;
use failure::Failure;

/// Exits with 0, with 1 for a failure, and with 2 for wrong usage.
pub fn main() -> ExitCode {
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        // Status 2 would make the host block the user's prompt.
        Err(usage)
            if usage.use_stderr() && std::env::args_os().any(|argument| argument == "hook") =>
        {
            let _ = usage.print();
            commands::hook::let_through();
            return ExitCode::SUCCESS;
        }
        Err(usage) => usage.exit(),
    };
    match run(arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            eprintln!("mcp-router: {failure}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: Arguments) -> Result<(), Failure> {
    share_one_heap();
    // One thread relays fastest: no message crosses to another core.
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let context = Context::new(arguments.config.as_deref(), arguments.debug);
    let outcome = runtime.block_on(async {
        match arguments.command {
            Some(commands::Command::Call(args)) => {
                commands::call::run(&context?, args.or_profile(arguments.profile)).await
            }
            Some(_) if arguments.profile.is_some() => Err(Failure::new(
                "--profile is for a host's entry, and takes no subcommand but call",
            )),
            Some(command) => command.run(context).await,
            None => shim::run(&context?, arguments.launch_app, arguments.profile).await,
        }
    });
    mcp_router_engine::logging::flush();
    // A read of a terminal, or a locked keyring, must not hold up the exit.
    runtime.shutdown_background();
    outcome
}

/// glibc gives each thread a heap of its own and keeps it for good, so the short-lived threads of a
/// start would cost megabytes all day.
fn share_one_heap() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[allow(unsafe_code)]
    // SAFETY: it takes two integers, and no other thread exists yet.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
    }
}
