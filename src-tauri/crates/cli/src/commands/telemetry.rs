//! `telemetry`: prints the recorded decisions and calls, or clears them.

use std::io::{self, BufWriter, ErrorKind};

use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, ZonedDateTime};
use mcp_router_config::searches_tools_itself;
use mcp_router_engine::{Lessons, UseCounts};
use mcp_router_telemetry::{History, Percentiles, Summary, TelemetryError, database_in};

use crate::context::Context;
use crate::failure::Failure;
use crate::output::line;

#[derive(clap::Args)]
pub struct Args {
    /// Print every event, as one JSON object a line
    #[arg(long, group = "action")]
    json: bool,
    /// Print every event as CSV, safe to open in a spreadsheet
    #[arg(long, group = "action")]
    csv: bool,
    /// Delete the whole history, with the use counts and what routing has learned
    #[arg(long, group = "action", conflicts_with = "since")]
    clear: bool,
    /// Leave out older events: a span such as 90m or 7d, or a date such as 2026-03-01
    #[arg(long, value_name = "WHEN", value_parser = parse_since)]
    since: Option<Timestamp>,
}

pub fn run(context: &Context, args: Args) -> Result<(), Failure> {
    let history = History::new(database_in(&context.paths.data_dir))
        .with_searching_hosts(searches_tools_itself);
    let since = args.since.unwrap_or(Timestamp::MIN);
    let out = || BufWriter::new(io::stdout().lock());
    let done = if args.clear {
        UseCounts::in_folder(&context.paths.data_dir).clear()?;
        Lessons::in_folder(&context.paths.data_dir).clear()?;
        history.clear().map(|()| line!("The history is cleared."))
    } else if args.json {
        history.write_json(since, out())
    } else if args.csv {
        history.write_csv(since, out())
    } else {
        history.summary(since).and_then(|summary| {
            print_summary(
                &summary,
                history.hosts(since)?,
                history.learned_hits(since)?,
            );
            Ok(())
        })
    };
    match done {
        // The reader, such as `head`, has all that it wants.
        Err(TelemetryError::Export(cause)) if cause.kind() == ErrorKind::BrokenPipe => Ok(()),
        other => Ok(other?),
    }
}

fn parse_since(text: &str) -> Result<Timestamp, &'static str> {
    let text = text.trim();
    let local = |time: DateTime| time.to_zoned_datetime(TimeZone::system());
    let ago = |span: Span| ZonedDateTime::now().checked_sub(span.abs());
    text.parse()
        .or_else(|_| text.parse().and_then(local).map(|it| it.timestamp()))
        .or_else(|_| text.parse().and_then(ago).map(|it| it.timestamp()))
        .map_err(|_| "give a span such as 90m, 12h or 7d, or a date such as 2026-03-01")
}

fn print_summary(summary: &Summary, mut hosts: Vec<String>, learned_hits: u32) {
    let Summary {
        decisions,
        calls,
        servers,
    } = summary;
    if decisions.count == 0 && calls.count == 0 {
        line!("No events in this range. They appear when a host lists, finds or calls tools.");
        return;
    }
    let row = |label: &str, value: String| line!("{label:<14}{value}");
    if let Some(share) = percent(decisions.tokens_saved, decisions.tokens_available) {
        let saved = grouped(decisions.tokens_saved);
        let saving = match decisions.tokens_saved {
            1.. => format!("about {saved} ({share} of the whole list)"),
            0 => "none (every tool was listed)".to_owned(),
            cost => format!(
                "none (the router's own tools cost about {})",
                grouped(-cost)
            ),
        };
        row("Tokens saved", saving);
    }
    hosts.retain(|host| searches_tools_itself(host));
    if !hosts.is_empty() {
        let reason = "a host that searches tools itself never loads them all";
        row("No saving in", format!("{} ({reason})", hosts.join(", ")));
    }
    let hits = calls.count - calls.misses;
    if let Some(share) = percent(hits.into(), calls.count.into()) {
        let (hits, calls) = (grouped(hits), grouped(calls.count));
        row(
            "Hit rate",
            format!("{share} ({hits} of {calls} calls used an offered tool)"),
        );
    }
    let unaided = percent(hits.saturating_sub(learned_hits).into(), calls.count.into());
    if let Some(share) = unaided.filter(|_| learned_hits > 0) {
        row("", format!("{share} before learning"));
    }
    if let Some(latency) = decisions.latency {
        row("Time added", spread(latency));
        let kinds = [
            (decisions.routed, "routed"),
            (decisions.capped, "capped"),
            (decisions.whole_list, "whole list"),
        ];
        row(
            "Decisions",
            format!("{} ({})", grouped(decisions.count), counts(kinds)),
        );
    }
    if let Some(latency) = decisions.model_latency {
        let tokens = grouped(decisions.model_input_tokens + decisions.model_output_tokens);
        let asked = grouped(decisions.model_calls);
        row(
            "Router model",
            format!("{asked} calls, {tokens} tokens, {}", spread(latency)),
        );
    }
    if !decisions.fallbacks.is_empty() {
        let reasons = decisions.fallbacks.iter();
        row(
            "Fallbacks",
            counts(reasons.map(|(reason, count)| (*count, reason))),
        );
    }

    let names = servers.iter().map(|it| it.server.chars().count());
    let Some(width) = names.max().map(|longest| longest.max("Server".len())) else {
        return;
    };
    line!("\n{:<width$}     Calls  Errors  Misses  Time", "Server");
    for server in servers {
        let calls = &server.calls;
        line!(
            "{:<width$} {:>9} {:>7} {:>7}  {}",
            server.server,
            grouped(calls.count),
            grouped(calls.errors),
            grouped(calls.misses),
            calls.latency.map(spread).unwrap_or_default(),
        );
    }
}

fn counts(items: impl IntoIterator<Item = (u32, impl std::fmt::Display)>) -> String {
    let items = items.into_iter();
    let items = items.map(|(count, what)| format!("{} {what}", grouped(count)));
    items.collect::<Vec<_>>().join(", ")
}

fn spread(Percentiles { p50, p95 }: Percentiles) -> String {
    let decimals = |ms: f64| if ms < 1.0 { 2 } else { usize::from(ms < 100.0) };
    format!(
        "p50 {p50:.0$} ms, p95 {p95:.1$} ms",
        decimals(p50),
        decimals(p95)
    )
}

/// Rounded down, so that 100% means all.
fn percent(part: i64, whole: i64) -> Option<String> {
    Some(format!("{}%", (part * 100).checked_div(whole)?))
}

fn grouped(number: impl Into<i64>) -> String {
    let number = number.into();
    let sign = if number < 0 { "-" } else { "" };
    format!("{sign}{}", indicatif::HumanCount(number.unsigned_abs()))
}
