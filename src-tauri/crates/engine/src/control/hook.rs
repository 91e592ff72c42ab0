//! The prompt hook's door: the user's own words shape the lists of their workspace, and come back as a note.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use mcp_router_telemetry::Door;
use parking_lot::Mutex;
use tokio::sync::OnceCell;

use crate::Engine;
use crate::host::{Connection, one_line};
use crate::pipeline::{Decision, Picker, Request};
use crate::socket::real_path;
use crate::workspace::{Viewer, Workspace};

const NOTE_TOOLS: usize = 8;
/// Cursor runs Claude Code's hooks too, so one prompt can arrive twice within this time.
const SAME_PROMPT: Duration = Duration::from_secs(5);

/// The note for each workspace's latest prompt, by a hash of the prompt.
#[derive(Default)]
pub(crate) struct RecentPrompts(Mutex<Vec<RecentPrompt>>);

struct RecentPrompt {
    digest: u64,
    folders: Vec<PathBuf>,
    at: Instant,
    note: Arc<OnceCell<Option<String>>>,
}

impl RecentPrompts {
    fn note_for(&self, prompt: &str, folders: &[PathBuf]) -> Arc<OnceCell<Option<String>>> {
        let mut digest = DefaultHasher::new();
        prompt.hash(&mut digest);
        let (digest, mut recent) = (digest.finish(), self.0.lock());
        recent.retain(|earlier| earlier.at.elapsed() < SAME_PROMPT);
        let is_here = |earlier: &RecentPrompt| {
            earlier.folders == folders
                || earlier
                    .folders
                    .iter()
                    .any(|folder| folders.contains(folder))
        };
        if let Some(same) = recent
            .iter()
            .find(|earlier| earlier.digest == digest && is_here(earlier))
        {
            return same.note.clone();
        }
        recent.retain(|earlier| !is_here(earlier));
        let note = Arc::<OnceCell<_>>::default();
        recent.push(RecentPrompt {
            digest,
            folders: folders.to_vec(),
            at: Instant::now(),
            note: note.clone(),
        });
        note
    }
}

impl Engine {
    /// Routes a user's prompt, without the router model. No note if nothing fits.
    pub(crate) async fn route_prompt(
        &self,
        host: &str,
        prompt: &str,
        folders: &[PathBuf],
    ) -> Option<String> {
        if !self.config().smart_routing {
            return None;
        }
        let note = self.0.recent_prompts.note_for(prompt, folders);
        note.get_or_init(|| self.route_new_prompt(host, prompt, folders))
            .await
            .clone()
    }

    async fn route_new_prompt(
        &self,
        host: &str,
        prompt: &str,
        folders: &[PathBuf],
    ) -> Option<String> {
        let mut connections = self.services().hosts.lock().clone();
        connections.retain(|connection| works_in(connection, host, folders));
        let view = match connections
            .iter()
            .find(|connection| connection.viewer().label() == host)
        {
            Some(own) => self.view(own),
            None => self.view_as(Viewer {
                client: Some(host.into()),
                workspace: Workspace::of_folders(folders),
                connection: None,
            }),
        };
        let decision = self
            .route(Request {
                picker: Picker::BuiltIn,
                ..Request::new(view, Door::Hook, Some(prompt))
            })
            .await;
        // "Yes, go on" needs the tools that were listed before it.
        if !decision.fits || decision.ranked.is_empty() {
            return None;
        }
        for connection in &connections {
            self.follow_decision(connection, &decision, NOTE_TOOLS)
                .await;
        }
        Some(note(&decision))
    }
}

/// A prompt may come from a folder inside the workspace. Without any folder, only its host tells whose it is.
fn works_in(connection: &Connection, host: &str, folders: &[PathBuf]) -> bool {
    let viewer = connection.viewer();
    if folders.is_empty() {
        return viewer.workspace.is_empty() && viewer.label() == host;
    }
    let mut roots = viewer.workspace.folders().map(|root| real_path(&root));
    roots.any(|root| {
        folders
            .iter()
            .any(|folder| real_path(folder).starts_with(&root))
    })
}

fn note(decision: &Decision) -> String {
    let tools = decision
        .ranked
        .iter()
        .take(NOTE_TOOLS)
        .map(|ranked| decision.view.tool(ranked.tool));
    let lines: String = tools
        .map(|listed| {
            format!(
                "\n- {}: {}",
                listed.names.name,
                one_line(&listed.tool.description)
            )
        })
        .collect();
    format!(
        "These tools of MCP Router may fit this request:{lines}\n\
         Run one that is not in your tool list with call_tool; find_tools with its name gives its input schema."
    )
}
