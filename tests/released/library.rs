//! A program written against the release's library. Its literals and patterns name every field and
//! variant, so it stops compiling if a type gains one or changes.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use mcp_router_engine::config::{
    self, Auth, Backend, Config, EncoderChoice, HOST_IDS, IntentSettings, Loaded, Paths,
    PluginChoice, RateLimits, RemoteKind, RouterModel, TelemetrySettings, ToolList, ToolPatterns,
    Transport,
};
use mcp_router_engine::plugins::{
    FilterRequest, FinishedCall, Plugin, PluginError, Selection, ToolCall, ToolRef, async_trait,
};
use mcp_router_engine::routing::{EncodeError, Encoder};
use mcp_router_engine::telemetry::{CallOutcome, Door, RoutingEvent};
use mcp_router_engine::{
    BackendState, BackendStatus, CancellationToken, Checked, EncoderState, Engine, Status,
};
use mcp_router_testkit::{Home, Mock, json};
use serde_json::value::{RawValue, to_raw_value};

const EVERY_KEY: &str = r#"{
  "smartRouting": false, "routingThreshold": 2, "maxTools": 9, "minPerIntent": 1,
  "alwaysInclude": ["a"], "disabledTools": ["b"], "confirmTools": ["c"], "toolList": "stable",
  "semanticThreshold": 0.5, "cacheTtl": 1000, "debug": true,
  "encoder": { "baseUrl": "https://example.com/e", "model": "e", "apiKey": "${keyring:e}" },
  "routerModel": { "baseUrl": "https://example.com/m", "model": "m", "timeoutMs": 100 },
  "intents": { "pay": { "keywords": ["refund"], "boosts": ["shop"], "examples": ["pay her"] } },
  "plugins": ["audit", { "name": "rate-limit", "defaultLimit": 5, "limits": { "a": 1 } }],
  "telemetry": { "enabled": false, "storeQueries": false, "retentionDays": 2, "maxMegabytes": 3 },
  "backends": [
    {
      "name": "shop", "command": "shop", "args": ["-v"], "env": { "K": "v" }, "envFile": ".env",
      "cwd": "~/shop", "enabled": false, "description": "A shop", "capabilities": ["orders"],
      "readOnlyTools": ["d"], "timeout": 5000, "idleTimeout": 6000, "shared": false,
      "hosts": ["cursor"], "workspaces": ["~/code"], "prefix": "s"
    },
    {
      "name": "wiki", "type": "sse", "url": "https://example.com/sse", "headers": { "K": "v" },
      "auth": { "CLIENT_ID": "id", "CLIENT_SECRET": "${keyring:w}", "scopes": ["read"] }
    }
  ]
}"#;

#[test]
fn every_key_of_a_config_fills_the_same_field() {
    let Loaded { config, problems } = config::parse(EVERY_KEY).unwrap();
    let pair = || BTreeMap::from([("K".to_owned(), "v".to_owned())]);
    let shop = Backend {
        name: "shop".into(),
        enabled: false,
        transport: Transport::Stdio {
            command: "shop".into(),
            args: vec!["-v".into()],
            env: pair(),
            env_file: Some(".env".into()),
            cwd: Some("~/shop".into()),
        },
        description: Some("A shop".into()),
        capabilities: vec!["orders".into()],
        read_only_tools: ToolPatterns::from_iter(["d"]),
        timeout_ms: 5000_u64,
        idle_timeout_ms: Some(6000_u64),
        shared: false,
        hosts: vec!["cursor".into()],
        workspaces: vec!["~/code".into()],
        prefix: Some("s".into()),
    };
    let wiki = Backend {
        name: "wiki".into(),
        enabled: true,
        transport: Transport::Remote {
            kind: RemoteKind::Sse,
            url: "https://example.com/sse".into(),
            headers: pair(),
            auth: Some(Auth {
                client_id: Some("id".into()),
                client_secret: Some("${keyring:w}".into()),
                scopes: vec!["read".into()],
            }),
        },
        description: None,
        capabilities: Vec::new(),
        read_only_tools: ToolPatterns::default(),
        timeout_ms: 600_000,
        idle_timeout_ms: None,
        shared: true,
        hosts: Vec::new(),
        workspaces: Vec::new(),
        prefix: Some("wiki".into()),
    };
    let pay = IntentSettings {
        keywords: vec!["refund".into()],
        boosts: vec!["shop".into()],
        examples: vec!["pay her".into()],
    };
    let limits = RateLimits {
        default_limit: 5_u32,
        limits: [("a".to_owned(), 1_u32)].into(),
    };
    let expected = Config {
        backends: vec![shop, wiki],
        smart_routing: false,
        routing_threshold: 2_usize,
        max_tools: 9_usize,
        min_per_intent: 1_usize,
        always_include: ToolPatterns::from_iter(["a"]),
        disabled_tools: ToolPatterns::from_iter(["b"]),
        confirm_tools: ToolPatterns::from_iter(["c"]),
        tool_list: ToolList::Stable,
        semantic_threshold: 0.5_f64,
        encoder: EncoderChoice::Endpoint {
            base_url: "https://example.com/e".into(),
            model: "e".into(),
            api_key: Some("${keyring:e}".into()),
        },
        router_model: Some(RouterModel {
            base_url: "https://example.com/m".into(),
            model: "m".into(),
            api_key: None,
            timeout_ms: 100_u64,
        }),
        intents: [("pay".to_owned(), pay)].into(),
        cache_ttl_ms: 1000_u64,
        plugins: vec![PluginChoice::Audit, PluginChoice::RateLimit(limits)],
        telemetry: TelemetrySettings {
            enabled: false,
            store_queries: false,
            retention_days: 2_u32,
            max_megabytes: 3_u32,
        },
        debug: true,
    };
    assert_eq!((config, problems), (expected, Vec::new()));

    let [cursor, _, _, _, _, _, codex]: [&str; 7] = HOST_IDS;
    assert_eq!([cursor, codex], ["cursor", "codex"]);
}

#[derive(Clone, Default)]
struct Journal(Arc<Mutex<Vec<String>>>);

impl Journal {
    fn note(&self, line: impl Into<String>) {
        self.0.lock().unwrap().push(line.into());
    }

    fn routed(&self, event: &RoutingEvent) {
        self.note(match event.door {
            Door::Library => format!("showed {}", event.top_tools.join(" ")),
            Door::FindTools | Door::Hook | Door::List | Door::Route => "another door".to_owned(),
        });
    }
}

#[async_trait]
impl Plugin for Journal {
    fn name(&self) -> &str {
        "journal"
    }

    fn priority(&self) -> i32 {
        1
    }

    async fn before_filter(&self, request: &mut FilterRequest) -> Result<(), PluginError> {
        request.query.push_str(" echo");
        request.candidates.retain(
            |ToolRef {
                 server: _,
                 tool,
                 name: _,
             }| &**tool != "fail",
        );
        Ok(())
    }

    async fn after_filter(&self, selection: &mut Selection) -> Result<(), PluginError> {
        self.note(format!("routed {}", selection.query()));
        selection.tools.truncate(1);
        Ok(())
    }

    async fn before_call(&self, call: &mut ToolCall) -> Result<(), PluginError> {
        match &*call.tool().tool {
            "fail" => Err(PluginError::Refused("Not that one.".into())),
            _ => call.set_argument("text", &"from the plugin"),
        }
    }

    async fn after_call(&self, finished: &FinishedCall<'_>) -> Result<(), PluginError> {
        let outcome = match finished.outcome {
            CallOutcome::Ok => "ran",
            CallOutcome::Refused | CallOutcome::Cancelled => "stopped",
            CallOutcome::ToolError | CallOutcome::Failed | CallOutcome::Timeout => "lost",
        };
        self.note(format!("{outcome} {}", finished.call.tool().name));
        Ok(())
    }
}

struct Flat;

impl Encoder for Flat {
    fn name(&self) -> &str {
        "flat"
    }

    fn dimension(&self) -> usize {
        1
    }

    fn encode(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, EncodeError> {
        Ok(vec![vec![1.0]; texts.len()])
    }
}

fn is_up(status: Status) -> bool {
    let Status {
        version: _,
        config_file: _,
        config_error,
        problems: _,
        smart_routing: _,
        backends,
        hosts: _,
        encoder,
        confirmations: _,
    } = status;
    let encodes = match encoder {
        EncoderState::Ready { name } => name == "flat",
        EncoderState::Indexing | EncoderState::Downloading { done: _, total: _ } => false,
        EncoderState::Off | EncoderState::Failed { message: _ } => panic!("{encoder:?}"),
    };
    let BackendStatus {
        name: _,
        state,
        tool_count: _,
        instances: _,
        error: _,
        warnings: _,
    } = &backends[0];
    let answers = match state {
        BackendState::Running | BackendState::Idle => true,
        BackendState::Starting | BackendState::Installing | BackendState::WaitingForHost => false,
        BackendState::Disabled | BackendState::NeedsSignIn | BackendState::Failed => {
            panic!("{state:?}")
        }
    };
    config_error.is_none() && encodes && answers
}

#[tokio::test]
async fn an_embedded_engine_routes_and_calls() -> Result<(), Box<dyn std::error::Error>> {
    let home = Home::new();
    let text = json!({"backends": [home.entry(Mock::new("notes").probes(&["whoami", "fail"]))]});
    let paths = Paths {
        home: home.path().into(),
        config_file: home.path().join("unused.json"),
        data_dir: home.path().join("data"),
        cache_dir: home.path().join("cache"),
        log_dir: home.path().join("logs"),
    };
    let journal = Journal::default();
    let listener = journal.clone();
    let engine = Engine::builder(paths)
        .config(config::parse(&text.to_string())?.config)
        .plugin(journal.clone())
        .encoder(Flat)
        .on_routing(move |event| listener.routed(event))
        .start()
        .await?;

    let Checked { tools } = engine.check_backend("notes").await?;
    assert_eq!(tools, ["echo", "whoami", "fail"]);
    let config: Arc<Config> = engine.config();
    assert!(config.backend("notes").is_some());
    let mut changes = engine.changes();
    while !is_up(engine.status()) {
        changes.changed().await?;
    }

    let cancel = CancellationToken::new();
    let offered = engine
        .relevant_tools("use", &["notes__whoami"], &cancel)
        .await;
    let name: &str = &offered[0].name;
    let result: Box<RawValue> = engine.try_tool(name, to_raw_value(&json!({}))?).await;
    assert!(result.get().contains("from the plugin"), "{result}");
    let refusal = engine
        .try_tool("notes__fail", to_raw_value(&json!({}))?)
        .await;
    assert!(refusal.get().contains("Not that one."), "{refusal}");
    engine.shutdown().await;

    assert_eq!(
        *journal.0.lock().unwrap(),
        [
            "routed use echo",
            "showed notes__echo",
            "ran notes__echo",
            "stopped notes__fail"
        ]
    );
    Ok(())
}
