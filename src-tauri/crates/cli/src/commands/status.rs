//! `mcp-router status`: the servers, the attached hosts and the encoder. It starts nothing.

use mcp_router_config::{Config, EncoderChoice, Environment, PROJECT_FILE};
use mcp_router_engine::socket::Command;
use mcp_router_engine::{
    BackendState, BackendStatus, EncoderState, Engine, OpenProject, Status, ToolChanges, model_hub,
};
use serde::Serialize;

use crate::context::Context;
use crate::control::Control;
use crate::failure::Failure;
use crate::output::{self, counted, line};

#[derive(clap::Args)]
pub struct Args {
    /// Print the status as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    /// Whether a shared engine is serving the file. If not, the rest comes from the file and the cache.
    running: bool,
    #[serde(flatten)]
    status: Status,
    /// Those that hosts have open, and that of the current folder.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    projects: Vec<OpenProject>,
}

pub async fn run(context: &Context, args: Args) -> Result<(), Failure> {
    let control =
        Control::open(context, |engine| engine.on_demand_only().without_encoder()).await?;
    let mut report = Report {
        running: true,
        status: control.ask(Command::Status).await?,
        // An engine of the first release knows no projects.
        projects: control.ask(Command::OpenProjects).await.unwrap_or_default(),
    };
    if let Some(review) = context.project().map(|project| project.review())
        && (report.projects.iter()).all(|open| open.review.folder != review.folder)
    {
        report.projects.push(review.into());
    }
    if let Control::Own(engine) = &control {
        (report.running, report.status.encoder) = (false, encoder_at_rest(&engine.config()));
        for backend in &mut report.status.backends {
            add_last_failure(backend, engine);
        }
    }
    control.close().await;
    if args.json {
        output::json(&report);
    } else {
        print(&report, context);
        print_watching(context).await;
    }
    Ok(())
}

async fn print_watching(context: &Context) {
    let settings = context.load().unwrap_or_default().settings;
    let waiting = ToolChanges::new(&context.paths).waiting(&settings).len();
    if waiting > 0 {
        line!(
            "\nChanged or new tools that wait for you: {waiting}. See `{}`.",
            context.command_line(&["changes"])
        );
    }
    if super::calls::is_recording(context).await {
        line!(
            "\nCalls are being recorded, in memory. See `{}`.",
            context.command_line(&["calls"])
        );
    }
}

/// This engine has started nothing, so only the record of an earlier one knows of a failure.
fn add_last_failure(backend: &mut BackendStatus, engine: &Engine) {
    if backend.state != BackendState::Disabled
        && let Some(mut error) = engine.last_failure(&backend.name)
    {
        backend.state = match error.needs_sign_in {
            true => BackendState::NeedsSignIn,
            false => BackendState::Failed,
        };
        error.message.insert_str(0, "when it was last started, ");
        backend.error = Some(error);
    }
}

/// What an engine would find, short of loading or asking the encoder.
fn encoder_at_rest(config: &Config) -> EncoderState {
    let name = match &config.encoder {
        _ if !config.smart_routing || config.semantic_threshold == 0.0 => return EncoderState::Off,
        EncoderChoice::Endpoint { model, .. } => model.clone(),
        EncoderChoice::Folder { folder } => folder.clone(),
        EncoderChoice::BuiltIn if model_hub(&Environment::from_process()).locate().is_some() => {
            "built in".to_owned()
        }
        EncoderChoice::BuiltIn => {
            return EncoderState::Failed {
                message: "the model is not downloaded yet; `mcp-router model download` gets it"
                    .to_owned(),
            };
        }
    };
    EncoderState::Ready { name }
}

fn print(
    Report {
        running,
        status,
        projects,
    }: &Report,
    context: &Context,
) {
    let engine = if *running {
        format!("running, version {}", status.version)
    } else {
        "none is shared; each host runs its own".to_owned()
    };
    line!("Engine:        {engine}");
    line!("Config:        {}", status.config_file);
    line!(
        "Logs:          {} (with -d)",
        context.paths.log_dir.display()
    );
    line!(
        "Smart routing: {}",
        if status.smart_routing { "on" } else { "off" }
    );
    match &status.encoder {
        EncoderState::Off => line!("Encoder:       off"),
        EncoderState::Downloading { done, total } => line!(
            "Encoder:       downloading, {}%",
            done * 100 / total.max(&1)
        ),
        EncoderState::Indexing => {
            line!("Encoder:       indexing; routing goes by words until it is done")
        }
        EncoderState::Ready { name } => line!("Encoder:       {name}"),
        EncoderState::Failed { message } => line!("Encoder:       not in use: {message}"),
    }
    match &status.config_error {
        Some(error) => line!("\nThe last good config is in force. {error}"),
        None => status
            .problems
            .iter()
            .for_each(|problem| line!("\nrouter.json, {problem}")),
    }
    line!(
        "\n{}",
        if status.backends.is_empty() {
            "No servers yet. `mcp-router connect cursor --import` brings Cursor's."
        } else {
            "Servers"
        }
    );
    output::table(status.backends.iter().map(|backend| {
        let tools = backend
            .tool_count
            .map(|count| counted(count as usize, "tool"));
        [
            backend.name.clone(),
            state(backend),
            tools.unwrap_or_default(),
        ]
    }));
    for backend in &status.backends {
        let troubles = backend
            .error
            .iter()
            .map(|error| &error.message)
            .chain(&backend.warnings);
        troubles.for_each(|trouble| line!("\n{}: {trouble}", backend.name));
    }
    let is_in = |state| status.backends.iter().any(|it| it.state == state);
    if is_in(BackendState::Failed) || is_in(BackendState::WaitingForHost) {
        let doctor = context.command_line(&["doctor"]);
        line!("\n`{doctor}` starts each server once, and says what mends it.");
    }
    for OpenProject {
        review, servers, ..
    } in projects
    {
        let file = review.folder.join(PROJECT_FILE);
        line!(
            "\n{} {}",
            file.display(),
            super::allow::standing(context, review)
        );
        output::table(servers.iter().map(|it| [it.name.clone(), state(it)]));
        for (server, error) in servers
            .iter()
            .filter_map(|it| Some((it, it.error.as_ref()?)))
        {
            line!("{}: {error}", server.name);
        }
    }
    if !status.hosts.is_empty() {
        line!("\nHosts");
        output::table(status.hosts.iter().map(|host| {
            let stale = if host.stale {
                "has not fetched the changed list; reload it"
            } else {
                ""
            };
            [
                host.client.clone(),
                host.workspace.clone().unwrap_or_default(),
                stale.to_owned(),
            ]
        }));
    }
}

fn state(backend: &BackendStatus) -> String {
    match backend.state {
        BackendState::Running if backend.instances > 1 => {
            return format!("running, {} copies", backend.instances);
        }
        BackendState::Running => "running",
        BackendState::Disabled => "switched off",
        BackendState::WaitingForHost => "not tried yet",
        BackendState::Idle => "idle",
        BackendState::Starting => "starting",
        BackendState::Installing => "installing",
        BackendState::NeedsSignIn => "needs sign-in",
        BackendState::Failed => "failed",
    }
    .to_owned()
}
