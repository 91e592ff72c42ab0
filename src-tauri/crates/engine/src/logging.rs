//! Warnings go to standard error, and with debugging on, everything goes to a rotating file too.

mod queue;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use file_rotate::compression::Compression;
use file_rotate::suffix::AppendCount;
use file_rotate::{ContentLimit, FileRotate};
use mcp_router_config::Paths;
use tracing::{Event, Level, Metadata, Subscriber};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};

use queue::Queue;

const FILE_BYTES: usize = 5 << 20;
const KEPT_FILES: usize = 3;

static DEBUG_BY_CONFIG: AtomicBool = AtomicBool::new(false);
/// Each starts its thread at its first line.
static TO_STDERR: OnceLock<Queue> = OnceLock::new();
static TO_FILE: OnceLock<Queue> = OnceLock::new();

/// Installs the process's logger. `MCP_ROUTER_DEBUG=1`, and `debug` in router.json, count as `debug` here.
pub fn start(paths: &Paths, debug: bool) {
    let debug = debug
        || std::env::var_os("MCP_ROUTER_DEBUG")
            .is_some_and(|value| value == "1" || value == "true");
    let logger = Logger {
        debug,
        path: paths.log_dir.join("mcp-router.log"),
    };
    let _ = tracing::subscriber::set_global_default(tracing_subscriber::registry().with(logger));
    tracing::debug!(
        "MCP Router {} with {}",
        env!("CARGO_PKG_VERSION"),
        paths.config_file.display()
    );
}

/// Waits briefly until the lines so far are written. Call it before the process exits.
pub fn flush() {
    let queues = [&TO_STDERR, &TO_FILE].into_iter().filter_map(OnceLock::get);
    queues.for_each(Queue::flush);
}

pub(crate) fn follow_config(debug: bool) {
    if !DEBUG_BY_CONFIG.swap(debug, Ordering::Relaxed) && debug {
        tracing::debug!("debug is on in router.json");
    }
}

struct Logger {
    debug: bool,
    path: PathBuf,
}

impl<S: Subscriber> Layer<S> for Logger {
    /// Libraries log requests, tokens and all.
    fn enabled(&self, metadata: &Metadata, _: Context<S>) -> bool {
        metadata.is_event() && metadata.target().starts_with("mcp_router")
    }

    fn on_event(&self, event: &Event, _: Context<S>) {
        let level = *event.metadata().level();
        let to_file = self.debug || DEBUG_BY_CONFIG.load(Ordering::Relaxed);
        if level > Level::WARN && !to_file {
            return;
        }
        let mut message = String::new();
        event.record(
            &mut |_: &tracing::field::Field, value: &dyn std::fmt::Debug| {
                message += &format!("{value:?}")
            },
        );
        if level <= Level::WARN {
            let stderr = TO_STDERR.get_or_init(|| Queue::new(|| Ok(io::stderr())));
            stderr.push(format!("mcp-router: {message}\n"));
        }
        if to_file {
            let line = format!(
                "{:.3} {} {level} {message}\n",
                jiff::Timestamp::now(),
                std::process::id()
            );
            let file = TO_FILE.get_or_init(|| {
                let path = self.path.clone();
                Queue::new(move || open_file(&path))
            });
            file.push(line);
        }
    }
}

fn open_file(path: &Path) -> io::Result<FileRotate<AppendCount>> {
    // FileRotate panics if it cannot make the folder.
    path.parent().map(std::fs::create_dir_all).transpose()?;
    Ok(FileRotate::new(
        path,
        AppendCount::new(KEPT_FILES),
        ContentLimit::BytesSurpassed(FILE_BYTES),
        Compression::None,
        None,
    ))
}
