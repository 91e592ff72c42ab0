//! `mcp-router learned`: which tools routing has learned to give for which requests, and forgetting them.

use mcp_router_config::visible_text;
use mcp_router_engine::{Learned, Lessons};

use crate::context::Context;
use crate::failure::Failure;
use crate::output::{self, line};

#[derive(clap::Args)]
pub struct Args {
    /// Print the lessons as JSON
    #[arg(long, group = "action")]
    json: bool,
    /// Forget what was learned about this request
    #[arg(long, group = "action", value_name = "REQUEST")]
    forget: Option<String>,
    /// Forget all
    #[arg(long, group = "action")]
    clear: bool,
}

pub fn run(context: &Context, args: Args) -> Result<(), Failure> {
    let lessons = Lessons::in_folder(&context.paths.data_dir);
    if args.clear {
        lessons.clear()?;
        line!("All is forgotten.");
    } else if let Some(request) = args.forget {
        if lessons.forget(request.trim(), None)? == 0 {
            return Err(Failure::new(format!(
                "nothing was learned about {request:?}"
            )));
        }
        line!("Forgotten.");
    } else if args.json {
        output::json(&lessons.list());
    } else {
        print(lessons.list());
    }
    Ok(())
}

fn print(lessons: Vec<Learned>) {
    if lessons.is_empty() {
        line!(
            "Nothing is stored. A lesson comes when a search misses, and the model then calls the right tool."
        );
    } else {
        let rows = lessons.into_iter();
        output::table(rows.map(|it| [it.tool, visible_text(&it.query).to_string()]));
    }
}
