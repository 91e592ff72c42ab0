//! Made-up events from a seed, for the tests and the benchmark.

use fastrand::Rng;
use jiff::SignedDuration;
use mcp_router_telemetry::{
    CallEvent, CallOutcome, Door, Event, FallbackReason, PickSource, RoutingEvent, Timestamp,
    TokenUsage,
};

const HOSTS: [&str; 3] = ["cursor", "claude-code", "vscode"];
pub const SERVERS: [&str; 8] = [
    "github", "linear", "postgres", "vercel", "slack", "sentry", "notion", "stripe",
];
const VERBS: [&str; 5] = ["list", "get", "search", "create", "update"];
const NOUNS: [&str; 5] = ["issues", "projects", "comments", "files", "users"];

/// Events spread over the `span` before `end`, oldest first. One in three is a decision.
pub fn events(seed: u64, count: u32, span: SignedDuration, end: Timestamp) -> Vec<Event> {
    let mut rng = Rng::with_seed(seed);
    let (end, span) = (end.as_microsecond(), span.as_micros() as i64);
    let mut times: Vec<_> = (0..count).map(|_| rng.i64(end - span..end)).collect();
    times.sort_unstable();
    times
        .into_iter()
        .map(|time| {
            let time = Timestamp::from_microsecond(time).unwrap();
            match rng.u8(..3) {
                0 => decision(&mut rng, time).into(),
                _ => call(&mut rng, time).into(),
            }
        })
        .collect()
}

fn decision(rng: &mut Rng, time: Timestamp) -> RoutingEvent {
    let routed = rng.u8(..5) > 0;
    let asked_model = routed && rng.u8(..4) == 0;
    let fallback_reason = match (routed, asked_model, rng.u8(..60)) {
        (true, _, 0) => FallbackReason::SelectiveFetchError,
        (true, _, 1) => FallbackReason::SelectiveToolsEmpty,
        (_, true, 2..=7) => FallbackReason::LlmTimeout,
        (_, true, 8..=9) => FallbackReason::LlmError,
        (_, true, 10) => FallbackReason::LlmAbort,
        (_, true, 11) => FallbackReason::LlmEmptyOutput,
        _ => FallbackReason::None,
    };
    let model_picked = asked_model && fallback_reason == FallbackReason::None;
    let model_ms = asked_model.then(|| match fallback_reason {
        FallbackReason::LlmTimeout => 3500.0,
        _ => f64::from(rng.u32(200..900)),
    });
    let fell_back = fallback_reason >= FallbackReason::SelectiveToolsEmpty;
    let capped = rng.bool();
    let tools_shown = if routed || capped { 35 } else { 200 };
    let servers = if routed {
        rng.choose_multiple(SERVERS, 3)
    } else {
        SERVERS.to_vec()
    };
    RoutingEvent {
        time,
        host: any(rng, &HOSTS).into(),
        door: any(rng, &[Door::FindTools, Door::Hook, Door::List]),
        query: Some(format!(
            "{} the {} in {} that changed since last week",
            any(rng, &VERBS),
            any(rng, &NOUNS),
            servers[0]
        )),
        intents: vec!["issue".into()],
        encoder_ran: rng.bool(),
        routing_ran: routed,
        bypassed_routing: !routed,
        capped,
        pick_source: routed.then_some(if model_picked {
            PickSource::Llm
        } else {
            PickSource::Keyword
        }),
        selected_server_count: servers.len() as u32,
        total_latency_ms: model_ms.unwrap_or(0.0) + f64::from(rng.u32(4..64)) / 8.0,
        llm_router_latency_ms: model_ms,
        llm_router_usage: model_picked.then_some(TokenUsage {
            input_tokens: 420,
            output_tokens: 18,
            total_tokens: 438,
        }),
        selective_tools_were_empty: fallback_reason == FallbackReason::SelectiveToolsEmpty,
        selective_fetch_had_error: fallback_reason == FallbackReason::SelectiveFetchError,
        fell_back_to_full_tool_list: fell_back,
        fallback_reason,
        failed_servers: Vec::from_iter(fell_back.then(|| servers[0].into())),
        tools_shown,
        tools_available: 200,
        tokens_shown: tools_shown * rng.u32(150..=200),
        tokens_available: 40_000,
        top_tools: (0..RoutingEvent::TOP_TOOLS)
            .map(|_| format!("{}__{}", any(rng, &servers), tool(rng)))
            .collect(),
        servers: servers.into_iter().map(String::from).collect(),
    }
}

fn call(rng: &mut Rng, time: Timestamp) -> CallEvent {
    let server = SERVERS[rng.usize(..SERVERS.len()).min(rng.usize(..SERVERS.len()))];
    let (tool, offered) = (tool(rng), rng.u8(..15) > 0);
    CallEvent {
        time,
        host: any(rng, &HOSTS).into(),
        name: format!("{server}__{tool}"),
        server: server.into(),
        tool,
        duration_ms: f64::from(rng.u32(4..40).pow(2)) / 2.0,
        outcome: match rng.u8(..80) {
            0 => CallOutcome::ToolError,
            1 => CallOutcome::Failed,
            2 => CallOutcome::Timeout,
            3 => CallOutcome::Cancelled,
            4 => CallOutcome::Refused,
            _ => CallOutcome::Ok,
        },
        result_bytes: rng.u64(50..20_000),
        rank: offered.then(|| rng.u32(1..9)),
        offered,
    }
}

fn tool(rng: &mut Rng) -> String {
    format!("{}_{}", any(rng, &VERBS), any(rng, &NOUNS))
}

fn any<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}
