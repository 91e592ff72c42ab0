//! Random edits, failed saves and undos, against a model of what each server is owed.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::*;

const FIRST: &str = "{\n  // mine\n  \"disabledTools\": [\"nuke\"],\n  \"mcpServers\": {}\n}\n";
/// Names whose spellings run into each other, and two that want the same prefix.
const NAMES: &[&str] = &["git", "git_hub", "git hub", "docs", "日本"];
const TOOLS: &[&str] = &["log", "hub_log", "log.all"];

#[derive(Clone, Debug)]
enum Action {
    Add(&'static str),
    Save {
        old: usize,
        name: &'static str,
        new_token: bool,
    },
    Remove(usize),
    Mark {
        server: usize,
        tool: &'static str,
        confirm: bool,
        on: bool,
    },
    Undo,
}

#[derive(Clone, Debug, Default)]
struct Server {
    name: &'static str,
    token: String,
    /// Each tool with whether it is asked about, or else switched off.
    rules: Vec<(&'static str, bool)>,
}

fn action() -> impl Strategy<Value = Action> {
    let (name, server) = (|| prop::sample::select(NAMES), || 0..8usize);
    let mark = (
        server(),
        prop::sample::select(TOOLS),
        any::<bool>(),
        prop::bool::weighted(0.8),
    );
    prop_oneof![
        3 => name().prop_map(Action::Add),
        3 => (server(), name(), any::<bool>()).prop_map(|(old, name, new_token)| Action::Save { old, name, new_token }),
        1 => server().prop_map(Action::Remove),
        4 => mark.prop_map(|(server, tool, confirm, on)| Action::Mark { server, tool, confirm, on }),
        1 => Just(Action::Undo),
    ]
}

/// Gives the servers as they should be if the action succeeds.
fn perform(
    home: &Home,
    action: &Action,
    step: usize,
    mut servers: Vec<Server>,
) -> Option<Vec<Server>> {
    let (token, count) = (format!("t{step}"), servers.len());
    match *action {
        Action::Add(name) => {
            home.save(None, name, with_token("x", &token)).ok()?;
            servers.push(Server {
                name,
                token,
                rules: Vec::new(),
            });
        }
        Action::Save {
            old,
            name,
            new_token,
        } => {
            let server = &mut servers[old.checked_rem(count)?];
            let keys = if new_token {
                with_token("x", &token)
            } else {
                json!({})
            };
            home.save(Some(server.name), name, keys).ok()?;
            server.name = name;
            if new_token {
                server.token = token;
            }
        }
        Action::Remove(server) => {
            let name = servers.remove(server.checked_rem(count)?).name;
            home.edit(json!({"kind": "removeBackend", "name": name}))
                .ok()?;
        }
        Action::Mark {
            server,
            tool,
            confirm,
            on,
        } => {
            let server = &mut servers[server.checked_rem(count)?];
            let mark = if confirm { "confirm" } else { "disabled" };
            home.edit(json!({"kind": "markTools", "backend": server.name, "tools": [tool], "mark": mark, "on": on})).ok()?;
            server.rules.retain(|rule| *rule != (tool, confirm));
            server.rules.extend(on.then_some((tool, confirm)));
        }
        Action::Undo => return None,
    }
    Some(servers)
}

fn assert_matches(home: &Home, servers: &[Server]) {
    let (settings, mut secrets) = (home.settings(), home.secrets());
    assert_eq!(settings.backends.len(), servers.len());
    for server in servers {
        let backend = settings.backend(server.name).unwrap();
        for &tool in TOOLS {
            for (list, confirm) in [
                (&settings.disabled_tools, false),
                (&settings.confirm_tools, true),
            ] {
                let expected = server.rules.contains(&(tool, confirm));
                assert_eq!(
                    list.matches(backend, tool),
                    expected,
                    "{tool} of {server:?} in {list:?}"
                );
            }
        }
        assert!(settings.disabled_tools.matches(backend, "nuke"));
        let token = secrets.remove(&backend.secret_names().pop_first().unwrap());
        assert_eq!(
            json!(token),
            with_token("x", &server.token)["env"]["API_TOKEN"]
        );
    }
    assert_eq!(secrets, BTreeMap::new(), "secrets that no server uses");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn nothing_is_lost_widened_or_orphaned(actions in prop::collection::vec((action(), prop::bool::weighted(0.15)), 1..25)) {
        let home = Home::with(FIRST);
        let (mut servers, mut history) = (Vec::new(), Vec::new());
        for (step, (action, fails)) in actions.iter().enumerate() {
            let (before, latest) = (home.state(), home.editor.latest());
            let perform = || perform(&home, action, step, servers.clone());
            let outcome = if *fails { home.with_broken_records(perform) } else { perform() };
            match outcome {
                Some(after) if home.editor.latest() != latest => history.push((before, std::mem::replace(&mut servers, after))),
                Some(after) => servers = after,
                None => prop_assert_eq!(home.state(), before),
            }
            if matches!(action, Action::Undo) && let Some((state, earlier)) = history.pop() {
                home.undo();
                prop_assert_eq!(home.state(), state);
                servers = earlier;
            }
            assert_matches(&home, &servers);
        }
        history.iter().for_each(|_| home.undo());
        prop_assert_eq!(home.state(), (FIRST.to_owned(), BTreeMap::new()));
    }
}
