//! Warnings go to standard error, and with debugging on, everything goes to a rotating file too.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use file_rotate::compression::Compression;
use file_rotate::suffix::AppendCount;
use file_rotate::{ContentLimit, FileRotate};
use mcp_router_config::Paths;
use parking_lot::Mutex;
use tracing::{Event, Level, Metadata, Subscriber};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};

const FILE_BYTES: usize = 5 << 20;
const KEPT_FILES: usize = 3;

static DEBUG_BY_CONFIG: AtomicBool = AtomicBool::new(false);

/// Installs the process's logger. `MCP_ROUTER_DEBUG=1`, and `debug` in router.json, count as `debug` here.
pub fn start(paths: &Paths, debug: bool) {
    let debug = debug
        || std::env::var_os("MCP_ROUTER_DEBUG")
            .is_some_and(|value| value == "1" || value == "true");
    let logger = Logger {
        debug,
        path: paths.log_dir.join("mcp-router.log"),
        file: Mutex::default(),
    };
    let _ = tracing::subscriber::set_global_default(tracing_subscriber::registry().with(logger));
    tracing::debug!(
        "MCP Router {} with {}",
        env!("CARGO_PKG_VERSION"),
        paths.config_file.display()
    );
}

pub(crate) fn follow_config(debug: bool) {
    if !DEBUG_BY_CONFIG.swap(debug, Ordering::Relaxed) && debug {
        tracing::debug!("debug is on in router.json");
    }
}

struct Logger {
    debug: bool,
    path: PathBuf,
    file: Mutex<Option<FileRotate<AppendCount>>>,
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
            let _ = writeln!(io::stderr(), "mcp-router: {message}");
        }
        if to_file {
            let line = format!(
                "{:.3} {} {level} {message}\n",
                jiff::Timestamp::now(),
                std::process::id()
            );
            let _ = self.append(&line);
        }
    }
}

impl Logger {
    fn append(&self, line: &str) -> io::Result<()> {
        let mut file = self.file.lock();
        if file.is_none() {
            // FileRotate panics if it cannot make the folder.
            self.path
                .parent()
                .map(std::fs::create_dir_all)
                .transpose()?;
            let limit = ContentLimit::BytesSurpassed(FILE_BYTES);
            *file = Some(FileRotate::new(
                &self.path,
                AppendCount::new(KEPT_FILES),
                limit,
                Compression::None,
                None,
            ));
        }
        file.iter_mut()
            .try_for_each(|file| file.write_all(line.as_bytes()))
    }
}
