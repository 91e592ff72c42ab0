//! The same setup with `telemetry.otlp` on, and a collector that takes everything.

use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use axum::body::Bytes;
use axum::{Router, routing};
use mcp_router_testkit::{Process, json, wait_until};
use tokio::net::TcpListener;
use tokio::runtime::{Builder, Runtime};

use crate::fleet::Fleet;
use crate::wire::Connection;

pub struct Export {
    has_spans: Arc<AtomicBool>,
    _engine: Process,
    _collector: Runtime,
}

impl Export {
    /// With a connection to a private engine, and one through the shim.
    pub fn start(fleet: &Fleet) -> (Self, [Connection; 2]) {
        let (home, has_spans) = (&fleet.home, Arc::new(AtomicBool::new(false)));
        let seen = has_spans.clone();
        let routes = Router::new()
            .route(
                "/v1/traces",
                routing::post(async move |_: Bytes| seen.store(true, Ordering::Relaxed)),
            )
            .route("/v1/metrics", routing::post(async |_: Bytes| ()));
        let collector = Builder::new_multi_thread()
            .worker_threads(1)
            .enable_all()
            .build()
            .unwrap();
        let listener = collector
            .block_on(TcpListener::bind("127.0.0.1:0"))
            .unwrap();
        let mut config = home.config();
        config["telemetry"]["otlp"] =
            json!({"endpoint": format!("http://{}", listener.local_addr().unwrap())});
        collector.spawn(axum::serve(listener, routes).into_future());

        let file = home.write("exporting.json", config.to_string());
        let exporting = |mut command: Command| {
            command.arg("-c").arg(&file);
            command
        };
        let launch = || Connection::open(home, &mut exporting(fleet.host_in(0)));
        let private = launch();
        let engine = home.start_engine(&mut exporting(home.router(&["serve"])));
        (
            Self {
                has_spans,
                _engine: engine,
                _collector: collector,
            },
            [private, launch()],
        )
    }

    /// The figures mean nothing unless spans were sent.
    pub fn confirm(self) {
        wait_until("the collector has spans", || {
            self.has_spans.load(Ordering::Relaxed)
        });
    }
}
