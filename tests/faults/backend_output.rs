//! Backends that write what they should not, stop reading, or keep crashing.

use std::time::{Duration, Instant};

use mcp_router_testkit::{Mock, Quirk, json, procfs, wait_until};

use crate::bystander::{assert_unharmed, home_with};

#[test]
fn noise_second_answers_and_unknown_ids_never_reach_the_host() {
    for quirk in [Quirk::Noisy, Quirk::AnswersTwice, Quirk::InventsIds] {
        let home = home_with(Mock::new("faulty").quirk(quirk));
        let host = home.host();

        let texts: Vec<_> = (0..30).map(|number| number.to_string()).collect();
        let calls: Vec<_> = texts
            .iter()
            .map(|text| host.start_call("faulty__echo", json!({"text": text})))
            .collect();
        assert_eq!(
            calls
                .into_iter()
                .map(|call| call.wait().text())
                .collect::<Vec<_>>(),
            texts,
            "{quirk:?}"
        );
        assert_unharmed(&host);
        assert_eq!(home.starts("faulty").len(), 1, "{quirk:?}");
    }
}

#[test]
fn a_flood_on_either_stream_is_not_kept_or_passed_on() {
    let home = home_with(Mock::new("faulty").probes(&["print"]));
    let host = home.host().settled();
    let before = procfs::resident_mib(host.process.pid());

    let block = "x".repeat(64 << 10);
    for stream in ["stdout", "stderr"] {
        host.call(
            "faulty__print",
            json!({stream: format!("{block}\n"), "times": 500}),
        )
        .result();
    }
    host.call("faulty__print", json!({"stderr": block, "times": 500}))
        .result();
    assert!(procfs::resident_mib(host.process.pid()) < before + 20.0);
    assert!(host.process.stderr().len() < 1 << 20);
    assert_unharmed(&host);
}

#[test]
fn a_broken_answer_fails_its_call_at_once() {
    let home = home_with(Mock::new("faulty").probes(&["reply"]));
    let host = home.host();

    for arguments in [
        json!({"result": r#"{"content":[{"text":NaN}]}"#}),
        json!({"error": r#""just words""#}),
    ] {
        assert!(!host.call("faulty__reply", arguments).is_ok());
    }
    assert!(host.call("faulty__echo", json!({})).is_ok());
    assert_unharmed(&host);
}

#[test]
fn one_that_never_answers_holds_up_neither_the_list_nor_the_end() {
    let home = home_with(Mock::new("faulty").quirk(Quirk::Mute));
    let mut host = home.host();

    wait_until("the healthy one is listed", || host.lists("healthy__echo"));
    let _waiting = host.start_call("faulty__echo", json!({}));
    assert_unharmed(&host);
    host.close();
    host.process.wait();
    wait_until("every process has ended", || home.processes().is_empty());
}

#[test]
fn one_that_stops_reading_holds_up_no_other_and_each_call_to_it_ends() {
    let home = home_with(
        Mock::new("faulty")
            .probes(&["deafen"])
            .with("timeout", json!(3_000)),
    );
    let host = home.host().settled();
    host.call("faulty__deafen", json!({})).result();

    let filler = json!({"text": "x".repeat(1_000)});
    let calls: Vec<_> = (0..700)
        .map(|_| host.start_call("faulty__echo", filler.clone()))
        .collect();
    assert_unharmed(&host);
    for call in calls {
        // A success is right too: the router may have replaced the deaf process by then.
        let reply = call.wait();
        assert!(
            reply.is_ok() || reply.failure().contains("faulty"),
            "{reply}"
        );
    }
    assert_unharmed(&host);
}

#[test]
fn a_crash_loop_is_slowed_down_and_ends_when_the_server_is_mended() {
    let home = home_with(Mock::new("faulty").quirk(Quirk::ExitsAtStart));
    let host = home.host().settled();

    let began = Instant::now();
    for _ in 0..100 {
        assert!(
            host.call("faulty__echo", json!({}))
                .failure()
                .contains("the licence has expired")
        );
        std::thread::sleep(Duration::from_millis(20));
    }
    let starts = home.starts("faulty").len() as u64;
    assert!(starts <= 10 + began.elapsed().as_secs(), "{starts} starts");
    assert_unharmed(&host);

    home.entry(Mock::new("faulty"));
    host.call_until_ok("faulty__echo", json!({}));
}
