//! Measures routing through the real binary, and prints a Markdown table: `accuracy FOLDER`.
//!
//! FOLDER holds `catalogue`, which tests/accuracy/record.ts writes, and `models`, a Hugging Face cache.

mod set;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use mcp_router_testkit::{json, median, procfs};

use crate::set::{Request, Set};

const SETS: [&str; 2] = ["developer", "everyday"];
const OTHER_LANGUAGES: [&str; 2] = ["native", "foreign"];

type Column = Vec<(&'static str, String)>;

fn main() {
    let folder = PathBuf::from(std::env::args_os().nth(1).expect("usage: accuracy FOLDER"));
    let folder = folder.canonicalize().unwrap();
    let columns = SETS.map(|name| {
        [true, false].map(|with_encoder| {
            let set = Set::start(name, &folder, with_encoder);
            [searches(&set), costs(&set), learning(&set)].concat()
        })
    });
    println!("| With the encoder (without) | {} |", SETS.join(" | "));
    println!("|---|---|---|");
    for (row, (label, _)) in columns[0][0].iter().enumerate() {
        let cells = columns.each_ref().map(|[with, without]| {
            let (with, without) = (&with[row].1, &without[row].1);
            match with == without {
                true => with.clone(),
                false => format!("{with} ({without})"),
            }
        });
        println!("| {label} | {} |", cells.join(" | "));
    }
}

fn share(requests: &[&Request], holds: impl Fn(&Request) -> bool) -> String {
    let count = requests.iter().filter(|it| holds(it)).count();
    format!("{:.0}%", 100.0 * count as f64 / requests.len() as f64)
}

fn searches(set: &Set) -> Column {
    let [singles, tasks] = ["single", "task"].map(|kind| set.of_kind(&[kind]));
    let others = set.of_kind(&OTHER_LANGUAGES);
    let in_top = |limit| move |it: &Request| it.is_met_by(&set.top(limit, &it.query));
    let by_steps =
        |it: &Request| it.is_met_by(&set.find(json!({"queries": it.queries, "limit": 5})));
    let counts = [&singles, &tasks, &others].map(|it| it.len().to_string());
    let notes: Vec<_> = others.iter().map(|it| set.note_is_right(it)).collect();
    let [right, wrong, none] = [Some(true), Some(false), None]
        .map(|outcome| notes.iter().filter(|it| **it == outcome).count());
    vec![
        ("Servers, tools", format!("{}, {}", set.servers, set.tools)),
        ("Single needs, tasks, other languages", counts.join(", ")),
        ("A single need, top 5", share(&singles, in_top(5))),
        ("A whole task, top 5", share(&tasks, in_top(5))),
        ("A whole task, top 35", share(&tasks, in_top(35))),
        ("A task with `queries`, 5 a step", share(&tasks, by_steps)),
        ("Another language, top 5", share(&others, in_top(5))),
        (
            "The hook's notes for those: right, wrong, none",
            format!("{right}, {wrong}, {none}"),
        ),
    ]
}

fn costs(set: &Set) -> Column {
    let singles = set.of_kind(&["single"]);
    let time = |request: &&Request| {
        let start = Instant::now();
        set.top(8, &request.query);
        start.elapsed().as_secs_f64() * 1000.0
    };
    let usual = median(singles.iter().map(time));
    let memory = || format!("{:.0}", procfs::resident_mib(set.engine.pid()));
    let busy = memory();
    std::thread::sleep(Duration::from_secs(60));
    let idle = memory();
    let next = singles[..5].iter().map(time).fold(0.0, f64::max);
    vec![
        ("A search, median, ms", format!("{usual:.1}")),
        ("The engine's memory after those, MiB", busy),
        ("After an idle minute, MiB", idle),
        ("The slowest of the next five, ms", format!("{next:.0}")),
    ]
}

/// Every single need that misses the top 3 gets one lesson.
fn learning(set: &Set) -> Column {
    let is_missed = |it: &&Request| it.kind == "single" && !it.is_met_by(&set.top(3, &it.query));
    let (missed, others): (Vec<_>, Vec<_>) = set.requests.iter().partition(is_missed);
    let measure = || {
        [
            share(&missed, |it| it.is_met_by(&set.top(3, &it.reworded))),
            share(&others, |it| it.is_met_by(&set.top(5, &it.query))),
        ]
    };
    let before = measure();
    missed.iter().for_each(|it| set.teach(it));
    let after = measure();
    let change = |at: usize| format!("{} to {}", before[at], after[at]);
    vec![
        (
            "A miss, reworded, top 3, before and after a lesson",
            change(0),
        ),
        ("All other requests, top 5, before and after", change(1)),
    ]
}
