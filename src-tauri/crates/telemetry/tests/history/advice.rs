//! Each piece of advice appears on enough evidence, and goes once it has been followed.

use std::iter::repeat_n;

use mcp_router_telemetry::{
    Advice, CallEvent, FallbackReason, Filter, RoutingEvent, Settings, Setup, Timestamp,
    ZonedDateTime,
};

use crate::{Scratch, call, days, decision, record};

fn setup() -> Setup {
    Setup {
        enabled_servers: ["github", "slack", "figma"].map(String::from).into(),
        routing_threshold: 2,
        router_timeout_ms: Some(3500),
    }
}

fn advice(scratch: &Scratch, setup: &Setup) -> Vec<Advice> {
    let history = scratch.history();
    let dashboard = history.dashboard(&Filter::default(), setup, &ZonedDateTime::now());
    dashboard.unwrap().advice
}

fn routed(fallback_reason: FallbackReason) -> RoutingEvent {
    RoutingEvent {
        routing_ran: true,
        fallback_reason,
        llm_router_latency_ms: Some(3501.0),
        tokens_shown: 100,
        tokens_available: 1000,
        ..decision("deploy")
    }
}

#[test]
fn a_failing_router_model() {
    let scratch = Scratch::new();
    scratch.record(repeat_n(routed(FallbackReason::LlmTimeout), 4));
    assert_eq!(advice(&scratch, &setup()), []);

    scratch.record([routed(FallbackReason::LlmError)]);
    let expected = Advice::RouterModelFails {
        timeouts: 4,
        errors: 1,
        asked: 5,
        longer_timeout_ms: Some(7000),
    };
    assert_eq!(advice(&scratch, &setup()), [expected]);
    for router_timeout_ms in [Some(7000), None] {
        let followed = Setup {
            router_timeout_ms,
            ..setup()
        };
        assert_eq!(advice(&scratch, &followed), []);
    }

    scratch.record(repeat_n(routed(FallbackReason::None), 100));
    assert_eq!(advice(&scratch, &setup()), []);
}

#[test]
fn time_outs_under_an_earlier_limit_are_counted_as_charted_and_ask_for_no_longer_one() {
    let scratch = Scratch::new();
    scratch.record(repeat_n(routed(FallbackReason::LlmTimeout), 6));
    scratch.record(repeat_n(routed(FallbackReason::LlmError), 5));
    let raised = Setup {
        router_timeout_ms: Some(7000),
        ..setup()
    };
    let history = scratch.history();
    let overview = history.overview(&Filter::default(), &raised, &ZonedDateTime::now());
    let overview = overview.unwrap();

    let expected = Advice::RouterModelFails {
        timeouts: overview.dashboard.summary.decisions.fallbacks[&FallbackReason::LlmTimeout],
        errors: 5,
        asked: 11,
        longer_timeout_ms: None,
    };
    assert_eq!(overview.dashboard.advice, [expected]);
    assert_eq!(overview.earlier_timeouts, 6);
}

#[test]
fn failing_servers_name_the_worst_and_never_the_threshold() {
    let scratch = Scratch::new();
    let failed = |reason, server: &str| RoutingEvent {
        failed_servers: vec![server.into()],
        tokens_shown: 1000,
        ..routed(reason)
    };
    scratch.record(repeat_n(
        failed(FallbackReason::SelectiveFetchError, "github"),
        20,
    ));
    scratch.record(repeat_n(
        failed(FallbackReason::SelectiveToolsEmpty, "slack"),
        10,
    ));

    let expected = Advice::PickedServersFail {
        failures: 30,
        routed: 30,
        server: "github".into(),
    };
    assert_eq!(advice(&scratch, &setup()), [expected]);
}

#[test]
fn routing_that_saves_little() {
    let scratch = Scratch::new();
    let saves_a_tenth = RoutingEvent {
        tokens_shown: 900,
        ..routed(FallbackReason::None)
    };
    scratch.record(repeat_n(saves_a_tenth, 20));

    let expected = Advice::RoutingSavesLittle {
        percent_saved: 10,
        threshold: 3,
    };
    assert_eq!(advice(&scratch, &setup()), [expected]);
    let followed = Setup {
        routing_threshold: 3,
        ..setup()
    };
    assert_eq!(advice(&scratch, &followed), []);
}

#[test]
fn a_server_that_is_never_used_but_not_one_just_added() {
    let scratch = Scratch::new();
    let recorder = scratch.recorder(Settings::default());
    let old = CallEvent {
        time: Timestamp::now() - days(5),
        ..call("github", "get_me")
    };
    recorder.set_servers(["github", "slack"].map(String::from));
    record(&recorder, repeat_n(old, 49));
    assert_eq!(advice(&scratch, &setup()), []);

    recorder.set_servers(setup().enabled_servers);
    record(&recorder, repeat_n(call("github", "get_me"), 60));
    let servers = vec!["slack".to_owned()];
    assert_eq!(
        advice(&scratch, &setup()),
        [Advice::ServersNeverUsed { servers }]
    );
    let followed = Setup {
        enabled_servers: vec!["github".into()],
        ..setup()
    };
    assert_eq!(advice(&scratch, &followed), []);
}
