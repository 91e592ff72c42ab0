//! What a plugin can do, what it cannot, and what happens when it fails.

use std::sync::{Arc, Mutex};

use mcp_router_engine::plugins::{
    FilterRequest, FinishedCall, Plugin, PluginError, Selection, ToolCall, async_trait,
};
use mcp_router_testkit::{Home, Mock, Value, json, wait_until};

use crate::library::Embedded;
use crate::{DEPLOY, three_servers};

type Hook<T> = fn(&mut T) -> Result<(), PluginError>;

/// Runs the hooks that a test gives it, and notes each call that it sees.
#[derive(Default)]
struct Scripted {
    priority: i32,
    before_filter: Option<Hook<FilterRequest>>,
    after_filter: Option<Hook<Selection>>,
    before_call: Option<Hook<ToolCall>>,
    panics_after_call: bool,
    seen: Arc<Mutex<Vec<String>>>,
}

#[async_trait]
impl Plugin for Scripted {
    fn name(&self) -> &str {
        "scripted"
    }

    fn priority(&self) -> i32 {
        self.priority
    }

    async fn before_filter(&self, request: &mut FilterRequest) -> Result<(), PluginError> {
        self.before_filter.map_or(Ok(()), |hook| hook(request))
    }

    async fn after_filter(&self, selection: &mut Selection) -> Result<(), PluginError> {
        self.after_filter.map_or(Ok(()), |hook| hook(selection))
    }

    async fn before_call(&self, call: &mut ToolCall) -> Result<(), PluginError> {
        let note = format!("{} before {}", self.priority, call.tool().name);
        self.seen.lock().unwrap().push(note);
        self.before_call.map_or(Ok(()), |hook| hook(call))
    }

    async fn after_call(&self, finished: &FinishedCall<'_>) -> Result<(), PluginError> {
        assert!(!self.panics_after_call, "as the test asked");
        let result: Option<Value> = finished.result.map(|raw| raw.get().parse().unwrap());
        let text = &result.unwrap_or_default()["content"][0]["text"];
        let note = format!("{} after {:?} {text}", self.priority, finished.outcome);
        self.seen.lock().unwrap().push(note);
        Ok(())
    }
}

fn embed(home: &Home, plugins: impl IntoIterator<Item = Scripted>) -> Embedded {
    Embedded::start(home, |builder| {
        let plugins = plugins.into_iter();
        plugins.fold(builder, |builder, plugin| builder.plugin(plugin))
    })
}

fn one_server() -> Home {
    let home = Home::new();
    home.add(Mock::new("a").probes(&["mirror", "whoami"]));
    home
}

#[test]
fn hooks_run_by_priority_and_see_the_real_tool_behind_a_meta_tool() {
    let home = one_server();
    let seen = Arc::new(Mutex::new(Vec::new()));
    let plugins = [2, 1].map(|priority| Scripted {
        priority,
        seen: Arc::clone(&seen),
        ..Scripted::default()
    });
    let _engine = embed(&home, plugins);

    let arguments = json!({"name": "a__echo", "arguments": {"text": "hi"}});
    home.host().call("call_tool", arguments).result();

    wait_until("every hook has run", || seen.lock().unwrap().len() == 4);
    let expected = [
        "1 before a__echo",
        "2 before a__echo",
        r#"1 after Ok "hi""#,
        r#"2 after Ok "hi""#,
    ];
    assert_eq!(*seen.lock().unwrap(), expected);
}

#[test]
fn a_changed_argument_leaves_the_others_byte_for_byte() {
    let home = one_server();
    let plugin = Scripted {
        before_call: Some(|call| call.set_argument("team", &"core")),
        ..Scripted::default()
    };
    let _engine = embed(&home, [plugin]);

    let exact = r#"{"id":123456789012345678901234567890,"price":1.10"#;
    let arguments = json!({"name": "a__mirror", "arguments": format!("{exact}}}")});
    let received = home.host().call("call_tool", arguments).text();
    let expected = format!(r#"{exact},"team":"core"}}"#);
    assert!(received.contains(&expected), "{received}");
}

#[test]
fn a_refusal_a_failure_or_a_panic_before_a_call_stops_only_that_call() {
    let home = one_server();
    let plugin = Scripted {
        before_call: Some(|call| match call.arguments::<Value>()?["text"].as_str() {
            Some("refuse") => Err(PluginError::refuse("Not on Fridays.")),
            Some("fail") => Err(PluginError::fail("an inner cause")),
            Some("panic") => panic!("an inner cause"),
            _ => Ok(()),
        }),
        ..Scripted::default()
    };
    let _engine = embed(&home, [plugin]);
    let host = home.host();
    let echo = |text| host.call("a__echo", json!({"text": text}));

    assert!(echo("refuse").failure().ends_with("Not on Fridays."));
    for text in ["fail", "panic"] {
        let refusal = echo(text).failure();
        assert!(
            refusal.starts_with("The scripted plugin failed"),
            "{refusal}"
        );
        assert!(!refusal.contains("inner cause"));
    }
    assert_eq!(echo("hi").text(), "hi");
    assert_eq!(home.events("a", "tools/call").len(), 1);
}

#[test]
fn before_filter_changes_the_query_and_the_candidates() {
    let home = three_servers();
    let plugin = Scripted {
        before_filter: Some(|request| {
            request.query = request.query.replace("zork", "create an issue");
            request.candidates.retain(|tool| &*tool.server != "vercel");
            Ok(())
        }),
        ..Scripted::default()
    };
    let _engine = embed(&home, [plugin]);
    let host = home.host();

    assert!(!host.lists("vercel__deploy"));
    assert_eq!(host.found("zork")[0], "linear__create_issue");
    assert!(!host.found(DEPLOY).iter().any(|it| it.starts_with("vercel")));
}

#[test]
fn a_failure_elsewhere_drops_that_hooks_changes_and_the_next_plugin_runs() {
    let home = three_servers();
    let broken = Scripted {
        before_filter: Some(|request| {
            request.candidates.clear();
            panic!("as the test asked")
        }),
        after_filter: Some(|selection| {
            selection.tools.clear();
            Err(PluginError::fail("as the test asked"))
        }),
        panics_after_call: true,
        ..Scripted::default()
    };
    let sound = Scripted {
        after_filter: Some(|selection| {
            selection.tools.truncate(1);
            Ok(())
        }),
        ..Scripted::default()
    };
    let _engine = embed(&home, [broken, sound]);
    let host = home.host();

    assert_eq!(host.found(DEPLOY), ["vercel__deploy"]);
    assert!(host.call("vercel__deploy", json!({})).is_ok());
}

#[test]
fn no_plugin_lifts_the_cap_or_reaches_a_disabled_tool() {
    let home = three_servers();
    home.set("maxTools", json!(5));
    home.set("disabledTools", json!(["vercel__deploy"]));
    let greedy = Scripted {
        before_filter: Some(|request| {
            let mut disabled = request.candidates[0].clone();
            (disabled.server, disabled.tool) = ("vercel".into(), "deploy".into());
            disabled.name = "vercel__deploy".into();
            request.candidates.push(disabled);
            Ok(())
        }),
        after_filter: Some(|selection| {
            let wanted = "vercel__deploy no__such weather__forecast weather__forecast \
                linear__list_issues linear__create_issue vercel__list_domains";
            selection.tools = wanted.split_whitespace().map(Into::into).collect();
            Ok(())
        }),
        ..Scripted::default()
    };
    let _engine = embed(&home, [greedy]);
    let host = home.host();
    let listed = || {
        let mut names = host.tool_names();
        assert_eq!(names.len(), 5, "{names:?}");
        names.retain(|name| name.contains("__"));
        names.sort();
        names
    };

    assert_eq!(listed(), ["linear__list_issues", "weather__forecast"]);
    let found = host.found(DEPLOY);
    assert_eq!(found[..2], ["weather__forecast", "linear__list_issues"]);
    assert!(!found.contains(&"vercel__deploy".to_owned()));
    assert_eq!(listed(), ["linear__list_issues", "weather__forecast"]);
    host.call("vercel__deploy", json!({})).failure();
}
