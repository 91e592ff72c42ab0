//! The prompt hook's door: the user's own words shape the lists of their workspace, and come back as a note.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::future::join_all;
use mcp_router_telemetry::Door;
use parking_lot::Mutex;
use tokio::sync::OnceCell;

use super::Control;
use crate::catalogue::View;
use crate::search::{Picker, Request};
use crate::tools::{CALL_TOOL, FIND_TOOLS, Mode, ToolSession};
use crate::wire::content::one_line;
use crate::workspace::{Viewer, Workspace};

const NOTE_TOOLS: usize = 8;
/// Cursor runs Claude Code's hooks too, so one prompt can arrive twice within this time.
const SAME_PROMPT: Duration = Duration::from_secs(5);
/// The hook's command gives up after 850 ms in all.
const FETCH_WAIT: Duration = Duration::from_millis(400);

/// The names of the tools that fit a prompt, best first, once it has been routed.
type Found = Arc<OnceCell<Vec<Arc<str>>>>;

/// Each workspace's latest prompt, by its hash.
#[derive(Default)]
pub(super) struct RecentPrompts(Mutex<Vec<RecentPrompt>>);

struct RecentPrompt {
    digest: u64,
    folders: Vec<PathBuf>,
    at: Instant,
    found: Found,
}

impl RecentPrompts {
    fn found_for(&self, prompt: &str, folders: &[PathBuf]) -> Found {
        let mut digest = DefaultHasher::new();
        prompt.hash(&mut digest);
        let (digest, mut recent) = (digest.finish(), self.0.lock());
        recent.retain(|earlier| earlier.at.elapsed() < SAME_PROMPT);
        let is_here = |earlier: &RecentPrompt| {
            earlier.folders == folders
                || (earlier.folders.iter()).any(|folder| folders.contains(folder))
        };
        if let Some(same) = recent.iter().find(|it| it.digest == digest && is_here(it)) {
            return same.found.clone();
        }
        recent.retain(|earlier| !is_here(earlier));
        let found = Found::default();
        recent.push(RecentPrompt {
            digest,
            folders: folders.to_vec(),
            at: Instant::now(),
            found: found.clone(),
        });
        found
    }
}

/// Routes a user's prompt, without the router model. No note if nothing fits, or if its language is unknown.
pub(super) async fn route_prompt(
    control: &Control,
    host: &str,
    prompt: &str,
    folders: &[PathBuf],
) -> Option<String> {
    if !control.services.applied().config.smart_routing {
        return None;
    }
    let asker = Viewer {
        client: Some(host.into()),
        workspace: Workspace::of_folders(folders)
            .resolved(&control.services)
            .await,
        ..Viewer::default()
    };
    let connections = control.hosts.connections();
    let mut sessions: Vec<_> = connections.iter().map(|it| &it.tools).collect();
    sessions.retain(|session| works_with(&session.viewer(), &asker));
    let own = sessions
        .iter()
        .find(|it| it.viewer().label() == asker.label());
    let view = own.map_or_else(|| control.catalogue.view(asker.clone()), |own| own.view());
    let found = control.recent_prompts.found_for(prompt, folders);
    note(
        &view,
        found
            .get_or_init(|| route(control, &view, prompt, &sessions))
            .await,
    )
}

async fn route(
    control: &Control,
    view: &Arc<View>,
    prompt: &str,
    sessions: &[&ToolSession],
) -> Vec<Arc<str>> {
    let request = Request {
        picker: Picker::BuiltIn,
        ..Request::new(view.clone(), Door::Hook, Some(prompt))
    };
    let decision = &control.search.route(request).await;
    // "Yes, go on" needs the tools that were listed before it.
    let is_readable = decision.ranking.as_ref().is_some_and(|it| it.is_readable());
    if !decision.fits || !is_readable || decision.ranked.is_empty() {
        return Vec::new();
    }
    let follows = sessions.iter().map(async |session| {
        session.follow(decision, NOTE_TOOLS).await;
        session.wait_for_fetch(FETCH_WAIT).await;
    });
    join_all(follows).await;
    let best = decision.ranked.iter().take(NOTE_TOOLS);
    best.map(|it| view.tool(it.tool).names.name.clone())
        .collect()
}

/// A prompt may come from a folder inside the workspace. Without any folder, only its host tells whose it is.
fn works_with(attached: &Viewer, asker: &Viewer) -> bool {
    if asker.workspace.is_empty() {
        return attached.workspace.is_empty() && attached.label() == asker.label();
    }
    (attached.workspace.real_folders())
        .any(|root| (asker.workspace.real_folders()).any(|folder| folder.starts_with(&root)))
}

/// The tools may have been found for another host, so only those that this one may see are named.
fn note(view: &View, found: &[Arc<str>]) -> Option<String> {
    let line = |name: &Arc<str>| {
        let description = one_line(&view.tool(view.named(name)?).tool.description);
        Some(format!("\n- {}: {description}", view.name_in_host(name)))
    };
    let lines: String = found.iter().filter_map(line).collect();
    let [call, find] = [CALL_TOOL, FIND_TOOLS].map(|name| view.name_in_host(name));
    let advice = match Mode::of(view) {
        Mode::Routed => format!(
            "\nRun one that is not in your tool list with {call}; {find} with its name gives its input schema."
        ),
        _ => String::new(),
    };
    (!lines.is_empty())
        .then(|| format!("These tools of MCP Router may fit this request:{lines}{advice}"))
}
