//! `mcp-router eval`: how often routing finds the tools that a user's own requests need.

use std::path::{Path, PathBuf};

use mcp_router_config::{ToolPatterns, read_text};
use mcp_router_engine::socket::Command;
use mcp_router_engine::{Explanation, ToolInfo};
use serde::{Deserialize, Serialize};

use crate::context::Context;
use crate::control::Control;
use crate::failure::Failure;
use crate::output::{self, line};

const CUTOFFS: [usize; 3] = [1, 5, 35];
const MAX_FILE_BYTES: usize = 16 << 20;
const FORM: &str = r#"{"query": "open a PR", "expected": ["github__create_pull_request"]}"#;

#[derive(clap::Args)]
pub struct Args {
    /// One JSON object a line: {"query": "open a PR", "expected": ["github__create_pull_request"]}
    ///
    /// Every item of "expected" is needed. An item that is itself a list is met by any one of its tools.
    file: PathBuf,
    /// Print the figures and misses as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Deserialize)]
struct Case {
    query: String,
    expected: OneOrMore<OneOrMore<String>>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a tool's name, or a list of them")]
enum OneOrMore<T> {
    More(Vec<T>),
    One(T),
}

impl<T> OneOrMore<T> {
    fn items(&self) -> &[T] {
        match self {
            Self::More(items) => items,
            Self::One(item) => std::slice::from_ref(item),
        }
    }
}

#[derive(Serialize)]
struct Report {
    requests: usize,
    top1: f64,
    top5: f64,
    top35: f64,
    /// The requests whose tools are not all in the first five.
    misses: Vec<Miss>,
}

#[derive(Serialize)]
struct Miss {
    query: String,
    /// The first name of the need that ranked worst, and its place; none if it is past the last cutoff.
    expected: String,
    rank: Option<usize>,
    first: Option<String>,
}

pub async fn run(context: &Context, args: Args) -> Result<(), Failure> {
    let cases = read_cases(&args.file)?;
    let control = Control::open(context, |engine| engine).await?;
    let report = measure(&control, &cases).await;
    control.close().await;
    let report = report?;
    if args.json {
        output::json(&report);
        return Ok(());
    }
    line!("{} requests", report.requests);
    let shares = CUTOFFS
        .into_iter()
        .zip([report.top1, report.top5, report.top35]);
    output::table(
        shares.map(|(cutoff, share)| [format!("top {cutoff}"), format!("{:5.1}%", share * 100.0)]),
    );
    for Miss {
        query,
        expected,
        rank,
        first,
    } in &report.misses
    {
        let rank = rank.map_or("not found".to_owned(), |rank| format!("at {rank}"));
        line!(
            "\nMiss: {query}\n  {expected} is {rank}; first is {}",
            first.as_deref().unwrap_or("nothing")
        );
    }
    Ok(())
}

fn read_cases(file: &Path) -> Result<Vec<Case>, Failure> {
    let refuse = |cause: String| Failure::new(format!("{}: {cause}", file.display()));
    let text = read_text(file, MAX_FILE_BYTES)
        .map_err(|error| refuse(error.to_string()))?
        .ok_or_else(|| refuse("no such file".into()))?;
    let text = text.trim_start_matches('\u{feff}');
    let cases: Result<Vec<Case>, _> = if text.trim_start().starts_with('[') {
        serde_json::from_str(text)
    } else {
        serde_json::Deserializer::from_str(text)
            .into_iter()
            .collect()
    };
    let cases =
        cases.map_err(|error| refuse(format!("{error}. Each line should look like {FORM}")))?;
    let lacks_tools = |case: &&Case| {
        case.expected.items().is_empty()
            || case
                .expected
                .items()
                .iter()
                .any(|need| need.items().is_empty())
    };
    match cases.iter().find(lacks_tools) {
        Some(case) => Err(refuse(format!(
            "the request {:?} expects no tool",
            case.query
        ))),
        None if cases.is_empty() => Err(refuse(format!(
            "it holds no requests. Each line should look like {FORM}"
        ))),
        None => Ok(cases),
    }
}

async fn measure(control: &Control<'_>, cases: &[Case]) -> Result<Report, Failure> {
    control.settle().await?;
    let known: Vec<ToolInfo> = control.ask(Command::Tools).await?;
    let (mut worst_ranks, mut misses) = (Vec::new(), Vec::new());
    for case in cases {
        let found: Explanation = control
            .ask(Command::ExplainUnrecorded {
                query: case.query.clone(),
                limit: CUTOFFS[2],
            })
            .await?;
        let ranks = case.expected.items().iter().map(|need| {
            let meant = tools_named(need.items(), &known);
            if meant.is_empty() {
                eprintln!(
                    "No enabled tool is named {}, so {:?} counts as a miss.",
                    need.items().join(" or "),
                    case.query
                );
            }
            let place = found
                .tools
                .iter()
                .position(|tool| meant.contains(&tool.name.as_str()));
            (
                place.map_or(usize::MAX, |place| place + 1),
                &need.items()[0],
            )
        });
        let Some((rank, expected)) = ranks.max() else {
            continue;
        };
        worst_ranks.push(rank);
        if rank > CUTOFFS[1] {
            let (rank, first) = (
                Some(rank).filter(|rank| *rank != usize::MAX),
                found.tools.first().map(|tool| tool.name.clone()),
            );
            misses.push(Miss {
                query: case.query.clone(),
                expected: expected.clone(),
                rank,
                first,
            });
        }
    }
    let [top1, top5, top35] = CUTOFFS.map(|cutoff| {
        worst_ranks.iter().filter(|rank| **rank <= cutoff).count() as f64 / cases.len() as f64
    });
    Ok(Report {
        requests: cases.len(),
        top1,
        top5,
        top35,
        misses,
    })
}

/// Names are spelled as in router.json, or as `server/tool`.
fn tools_named<'a>(names: &[String], known: &'a [ToolInfo]) -> Vec<&'a str> {
    let patterns: ToolPatterns = names
        .iter()
        .map(|name| name.trim().replacen('/', "::", 1))
        .collect();
    let meant = known.iter().filter(|tool| {
        tool.enabled
            && (names.contains(&tool.name) || patterns.matches_named(&tool.server, &tool.tool))
    });
    meant.map(|tool| tool.name.as_str()).collect()
}
