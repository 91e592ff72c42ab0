//! For generated rules: an import widens no access and loses no tool, and putting back undoes it.

mod judging;
mod writing;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::*;
use judging::Snapshot;

const SERVERS: [&str; 3] = ["db", "db__x", "web"];
const TOOLS: [&str; 4] = ["get", "get_all", "drop", "x__drop"];
const PROJECTS: [&str; 2] = ["shop", "blog"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Access {
    Denied,
    Asked,
    Allowed,
}

#[derive(Clone, Debug)]
struct Rule {
    server: &'static str,
    tool: &'static str,
    access: Access,
    /// In the first project alone.
    in_project: bool,
    /// Picks among the ways in which a host can say it.
    way: u8,
}

fn rule() -> impl Strategy<Value = Rule> {
    let server = select(vec!["db", "db", "db", "db__x", "web", "*", "d*", "router"]);
    let tool = select(vec!["*", "*", "get", "get*", "drop", "*drop", "call_tool"]);
    let access = select(vec![Access::Denied, Access::Asked, Access::Allowed]);
    let parts = (server, tool, access, prop::bool::weighted(0.25), 0..4u8);
    parts.prop_map(|(server, tool, access, in_project, way)| Rule {
        server,
        tool,
        access,
        in_project,
        way,
    })
}

/// The most that the model can do with a tool, by its own name and through `call_tool`.
fn behind_router(
    (after, settings): (&Snapshot, &Settings),
    host: &str,
    (project, server, tool): (&str, &str, &str),
) -> [Access; 2] {
    let home = after.home;
    let Some(backend) = settings.backend(server).filter(|it| it.enabled) else {
        return [Access::Denied; 2];
    };
    let environment = Environment::new(home.path(""), []);
    let profiles = settings.profiles_for(None, Some(host), &[home.path(project)], &environment);
    let limits = profiles.unwrap().into_iter().map(|(_, profile)| {
        if !profile.allows_backend(server) || profile.disabled_tools.matches(backend, tool) {
            Access::Denied
        } else if profile.confirm_tools.matches(backend, tool) {
            Access::Asked
        } else {
            Access::Allowed
        }
    });
    let limit = limits.min().unwrap_or(Access::Allowed);
    [&backend.tool_name(tool), "call_tool"]
        .map(|name| judging::access(after, host, project, "router", name).min(limit))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(11), failure_persistence: None, ..Default::default() })]

    #[test]
    fn an_import_keeps_every_tools_access_and_putting_back_undoes_it(
        host in select(vec!["claude-code", "codex", "gemini-cli", "opencode"]),
        rules in prop::collection::vec(rule(), 0..6),
    ) {
        let home = Home::new();
        let files = writing::write(&home, host, &rules);
        let before = Snapshot { home: &home, files: files.clone() };
        let cases = PROJECTS.iter().flat_map(|project| {
            SERVERS.iter().flat_map(move |server| TOOLS.map(|tool| (*project, *server, tool)))
        });
        let cases: Vec<_> = cases
            .map(|case| (case, judging::access(&before, host, case.0, case.1, case.2)))
            .collect();

        let request = ImportRequest { project: Some(home.path(PROJECTS[0])), ..from(&[host]) };
        let report = home.import_with_tools(&request, &TOOLS);

        let after = Snapshot { home: &home, files: files.keys().map(|&it| (it, home.value(it))).collect() };
        let (settings, text) = (home.settings(), home.read("router.json"));
        for ((project, server, tool), before) in cases {
            let [by_name, by_call] = behind_router((&after, &settings), host, (project, server, tool));
            let case = format!("{server} {tool} in {project}: {text}");
            prop_assert!(by_name.max(by_call) <= before, "widened {}", case);
            if report.iter().any(|it| it.name == server && it.outcome == ImportOutcome::Moved) {
                // An approval in a project's shared file has nowhere to go.
                let is_plain = rules.iter().all(|it| !it.in_project && it.server != "router");
                let is_ambiguous = format!("{server}__{tool}").starts_with("db__x__");
                if is_plain && !is_ambiguous {
                    prop_assert_eq!(by_name, before, "changed {}", case);
                }
                let limits_router = rules.iter().any(|it| it.server == "router" && it.tool != "*");
                prop_assert!(limits_router || before == Access::Denied || by_name.max(by_call) > Access::Denied, "lost {}", case);
            }
        }
        for (file, before) in files.iter().filter(|it| it.0.starts_with("shop/") && !it.0.contains(".local")) {
            prop_assert_eq!(&home.value(file), before);
        }

        home.hosts.disconnect(host, true).unwrap();
        for (file, before) in &files {
            prop_assert_eq!(&home.value(file), before, "{}", file);
        }
        prop_assert!(home.settings().profiles().is_empty());
    }
}
