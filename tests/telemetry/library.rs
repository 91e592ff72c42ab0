//! The engine embedded in this process, with plugins of its own, serving real hosts.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use mcp_router_engine::config::Paths;
use mcp_router_engine::routing::{EncodeError, Encoder};
use mcp_router_engine::socket::Seat;
use mcp_router_engine::telemetry::{Door, FallbackReason, RoutingEvent};
use mcp_router_engine::{Engine, EngineBuilder};
use mcp_router_testkit::{Home, json, wait_until};
use tokio::runtime::Runtime;
use tokio_util::sync::CancellationToken;

use crate::router_model::RouterModel;
use crate::{DEPLOY, three_servers};

/// An engine that serves a home's router.json, with every backend's tools known.
pub struct Embedded {
    engine: Engine,
    runtime: Runtime,
}

impl Embedded {
    pub fn start(home: &Home, extend: impl FnOnce(EngineBuilder) -> EngineBuilder) -> Self {
        let paths = Paths {
            config_file: home.config_path(),
            ..Paths::rooted_in(home.path())
        };
        let runtime = Runtime::new().unwrap();
        let engine = runtime.block_on(async {
            let seat = Seat::take(&paths.config_file).unwrap();
            let engine = extend(Engine::builder(paths)).start().await.unwrap();
            engine.serve(seat).unwrap();
            for backend in &engine.config().backends {
                engine.check_backend(&backend.name).await.unwrap();
            }
            engine
        });
        Self { engine, runtime }
    }

    fn relevant(&self, message: &str, exclude: &[&str], cancel: &CancellationToken) -> Vec<String> {
        let tools = self.engine.relevant_tools(message, exclude, cancel);
        let tools = self.runtime.block_on(tools);
        tools.iter().map(|tool| tool.name.to_string()).collect()
    }
}

impl Drop for Embedded {
    fn drop(&mut self) {
        self.runtime.block_on(self.engine.shutdown());
    }
}

fn with_callback(home: &Home) -> (Embedded, Arc<Mutex<Vec<RoutingEvent>>>) {
    let events = Arc::new(Mutex::new(Vec::new()));
    let seen = Arc::clone(&events);
    let callback = move |event: &RoutingEvent| seen.lock().unwrap().push(event.clone());
    let embedded = Embedded::start(home, |builder| builder.on_routing(callback));
    (embedded, events)
}

#[test]
fn relevant_tools_leave_out_the_excluded_and_reach_the_callback_with_recording_off() {
    let home = three_servers();
    home.set("telemetry", json!({"enabled": false}));
    let (embedded, events) = with_callback(&home);
    let cancel = CancellationToken::new();

    assert_eq!(embedded.relevant(DEPLOY, &[], &cancel)[0], "vercel__deploy");
    let without = embedded.relevant(DEPLOY, &["vercel__deploy"], &cancel);
    assert_eq!(without[0], "vercel__list_domains");
    assert!(!without.contains(&"vercel__deploy".to_owned()));

    let events = events.lock().unwrap();
    let doors: Vec<_> = events.iter().map(|event| event.door).collect();
    assert_eq!(doors, [Door::Library; 2]);
    assert_eq!(events[1].top_tools, without);
}

#[test]
fn a_cancelled_request_stops_waiting_for_the_model_and_gets_the_built_in_choice() {
    let home = three_servers();
    let model = RouterModel::silent(&home, 600_000);
    let (embedded, events) = with_callback(&home);
    let cancel = CancellationToken::new();

    let tools = std::thread::scope(|scope| {
        let asking = scope.spawn(|| embedded.relevant(DEPLOY, &[], &cancel));
        wait_until("the model is asked", || model.requests() == 1);
        cancel.cancel();
        asking.join().unwrap()
    });

    assert_eq!(tools[0], "vercel__deploy");
    let reason = events.lock().unwrap()[0].fallback_reason;
    assert_eq!(reason, FallbackReason::LlmAbort);
}

/// Knows that an umbrella has to do with rain, which no keyword says.
struct Umbrellas(Arc<AtomicUsize>);

impl Encoder for Umbrellas {
    fn name(&self) -> &str {
        "umbrellas"
    }

    fn dimension(&self) -> usize {
        2
    }

    fn encode(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, EncodeError> {
        self.0.fetch_add(texts.len(), Ordering::SeqCst);
        let vector = |text: &&str| {
            let wet = text.contains("umbrella") || text.contains("rain and wind");
            vec![f32::from(wet), f32::from(!wet)]
        };
        Ok(texts.iter().map(vector).collect())
    }
}

#[test]
fn a_custom_encoder_decides_what_a_request_means() {
    let home = three_servers();
    home.set("semanticThreshold", json!(0.8));
    let encoded = Arc::new(AtomicUsize::new(0));
    let embedded = Embedded::start(&home, |it| it.encoder(Umbrellas(Arc::clone(&encoded))));

    wait_until("the forecast comes first", || {
        let tools = embedded.relevant("umbrella", &[], &CancellationToken::new());
        tools.first().is_some_and(|it| it == "weather__forecast")
    });
    assert!(encoded.load(Ordering::SeqCst) > 5);
}
