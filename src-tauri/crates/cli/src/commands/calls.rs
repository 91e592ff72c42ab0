//! `mcp-router calls`: recent calls with their arguments and results, from the engines that run.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use jiff::tz::TimeZone;
use mcp_router_engine::socket::{self, CallLog, Request, SocketError};
use mcp_router_engine::{CallState, RecentCall};

use crate::context::Context;
use crate::failure::Failure;
use crate::output::{self, line};
use crate::signals;

const LOOK_EVERY: Duration = Duration::from_millis(250);
/// Of arguments or a result, in a line for people.
const SHOWN_CHARS: usize = 2_000;

#[derive(clap::Args)]
pub struct Args {
    /// Record calls and show each as it ends, until Ctrl-C
    #[arg(short, long)]
    follow: bool,
    /// Print each call as one line of JSON
    #[arg(long)]
    json: bool,
}

/// What has been shown of one engine's calls, which do not end in order.
#[derive(Default)]
struct Shown {
    all_up_to: u32,
    later: BTreeSet<u32>,
}

pub async fn run(context: &Context, args: Args) -> Result<(), Failure> {
    let terminated = signals::termination()?;
    tokio::select! {
        outcome = show(context, &args) => outcome,
        () = terminated => Ok(()),
    }
}

async fn show(context: &Context, args: &Args) -> Result<(), Failure> {
    let mut shown = BTreeMap::new();
    let is_recording = show_new(context, args, &mut shown).await?;
    if !args.follow {
        let off = "no calls are being recorded; --follow records them while it runs";
        return is_recording.then_some(()).ok_or(Failure::new(off));
    }
    eprintln!("Recording calls, in memory only, until Ctrl-C.");
    while !output::is_closed() {
        tokio::time::sleep(LOOK_EVERY).await;
        // An engine may be restarting.
        let _ = show_new(context, args, &mut shown).await;
    }
    Ok(())
}

/// Returns whether any engine records.
async fn show_new(
    context: &Context,
    args: &Args,
    shown: &mut BTreeMap<u32, Shown>,
) -> Result<bool, Failure> {
    let after = shown
        .iter()
        .map(|(process, it)| (*process, it.all_up_to))
        .collect();
    let (follow, mut is_recording) = (args.follow, false);
    for log in ask_engines(context, &Request::Calls { follow, after }).await? {
        is_recording |= log.is_recording;
        let shown = shown.entry(log.process).or_default();
        let has_ended = |call: &&RecentCall| call.state != CallState::Running;
        for call in log.calls.iter().filter(|call| has_ended(call) || !follow) {
            if shown.later.insert(call.id) {
                print(call, args.json);
            }
        }
        if let Some(last) = log.calls.iter().take_while(has_ended).last() {
            (shown.all_up_to, shown.later) = (last.id, shown.later.split_off(&last.id));
        }
    }
    Ok(is_recording)
}

pub async fn is_recording(context: &Context) -> bool {
    let (follow, after) = (false, Vec::new());
    let logs = ask_engines(context, &Request::Calls { follow, after }).await;
    logs.is_ok_and(|logs| logs.iter().any(|log| log.is_recording))
}

async fn ask_engines(context: &Context, request: &Request) -> Result<Vec<CallLog>, Failure> {
    let file = &context.paths.config_file;
    let mut answers = socket::ask_private_engines(file, request).await;
    match socket::ask(file, request).await {
        Ok(answer) => answers.push(answer),
        Err(SocketError::NoEngine | SocketError::Io(_)) => {}
        Err(error) => return Err(error.into()),
    }
    (answers
        .iter()
        .map(|answer| Ok(serde_json::from_str(answer.get())?)))
    .collect()
}

fn print(call: &RecentCall, as_json: bool) {
    let all = serde_json::json!(call);
    if as_json {
        return line!("{all}");
    }
    let time = call.time.to_zoned_datetime(TimeZone::system()).time();
    let state = all["state"].as_str().unwrap_or_default();
    let RecentCall {
        host,
        name,
        duration_ms,
        result_bytes,
        arguments,
        result,
        ..
    } = call;
    line!("{time:.0}  {host}  {name}  {state}, {duration_ms:.0} ms, {result_bytes} bytes");
    line!("    > {arguments:.SHOWN_CHARS$}\n    < {result:.SHOWN_CHARS$}");
}
