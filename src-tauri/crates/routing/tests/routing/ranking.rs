//! Ranking, picking and selecting, by words alone.

use mcp_router_routing::{Index, RankOptions, Ranking, SelectOptions, Server, Tool};

use crate::sets::{self, Catalogue};

fn catalogue() -> Catalogue {
    Catalogue::new(sets::servers(), &[])
}

fn rank(catalogue: &Catalogue, query: &str) -> Ranking {
    catalogue.index.rank(query, &RankOptions::default())
}

fn twins() -> Vec<Server> {
    ["north", "south"]
        .map(|name| Server::new(name, [Tool::new("run", "Run a thing")]))
        .into()
}

#[test]
fn a_tools_name_ranks_it_first_however_it_is_written() {
    let catalogue = catalogue();
    for name in &catalogue.names {
        let (server, tool) = name.split_once('/').unwrap();
        for query in [
            format!("{server}__{tool}"),
            format!("mcp_{server}_{tool}"),
            format!(" {server}::{tool}\n"),
            tool.into(),
        ] {
            let ranking = rank(&catalogue, &query);
            assert_eq!(catalogue.best(&ranking, 1), [name], "{query}");
            assert!(ranking.fits);
        }
    }
}

#[test]
fn a_shortened_name_is_a_name_too() {
    let mut servers = twins();
    servers[1].tools[0].listed_name = "s__r_3fa9".into();
    assert_eq!(
        rank(&Catalogue::new(servers, &[]), "s__r_3fa9").tools[0].tool,
        1
    );
}

#[test]
fn each_step_gets_its_minimum_under_a_tight_cap() {
    let catalogue = catalogue();
    let ranking = rank(&catalogue, "Deploy to Netlify and create Jira issue");
    let selection = ranking.select(
        Some(&ranking.servers),
        &SelectOptions {
            max_tools: 7,
            ..SelectOptions::default()
        },
    );
    let listed: Vec<_> = selection
        .tools
        .iter()
        .map(|&tool| &*catalogue.names[tool])
        .collect();
    for server in ["netlify/", "atlassian/"] {
        assert!(
            listed
                .iter()
                .filter(|name| name.starts_with(server))
                .count()
                >= 3,
            "{listed:?}"
        );
    }
    assert!(listed.contains(&"atlassian/jira_create_issue") && selection.capped);
}

#[test]
fn a_slip_of_the_fingers_is_forgiven() {
    let catalogue = catalogue();
    assert_eq!(
        catalogue.best(&rank(&catalogue, "screnshot"), 1),
        ["puppeteer/puppeteer_screenshot"]
    );
    assert_eq!(
        catalogue.best(&rank(&catalogue, "rfeund"), 1),
        ["paypal/create_refund"]
    );
}

#[test]
fn a_question_after_a_huge_paste_is_heard() {
    let catalogue = catalogue();
    let query = format!(
        "{}create a jira issue for this",
        "  at worker.run (pool.rs:17:9)\r\n".repeat(50_000)
    );
    assert_eq!(
        catalogue.best(&rank(&catalogue, &query), 1),
        ["atlassian/jira_create_issue"]
    );
}

#[test]
fn nothing_fits_an_empty_or_meaningless_query() {
    for query in ["", " \n", "???", "the of", "zzyzx"] {
        let ranking = rank(&catalogue(), query);
        assert!(
            !ranking.fits && ranking.tools.is_empty() && ranking.servers.is_empty(),
            "{query:?}"
        );
    }
}

#[test]
fn a_terse_search_fits_in_a_tiny_catalogue() {
    assert!(rank(&Catalogue::new(twins(), &[]), "running").fits);
}

#[test]
fn what_is_said_of_a_server_tells_twins_apart() {
    let hints: [fn(&mut Server); 3] = [
        |server| server.description = "Our payroll system".into(),
        |server| server.capabilities = vec!["payroll".into()],
        |server| server.instructions = "Use this for payroll.".into(),
    ];
    for hint in hints {
        let mut servers = twins();
        hint(&mut servers[1]);
        let ranking = rank(&Catalogue::new(servers, &[]), "run payroll");
        assert_eq!(ranking.servers[0], 1);
        assert!(ranking.reasons(1).contains(&"server:payroll".into()));
    }
}

#[test]
fn recent_use_breaks_a_tie() {
    let options = RankOptions {
        recent: &[1],
        ..RankOptions::default()
    };
    let ranking = Catalogue::new(twins(), &[]).index.rank("run it", &options);
    assert_eq!(ranking.tools[0].tool, 1);
    assert!(ranking.reasons(1).contains(&"recent".into()));
}

#[test]
fn raising_a_server_hides_no_other() {
    let catalogue = Catalogue::new(twins(), &[]);
    let mut ranking = rank(&catalogue, "run it");
    ranking.raise(&[1]);
    assert_eq!(catalogue.best(&ranking, 9), ["south/run", "north/run"]);
    assert!(ranking.reasons(1).contains(&"picked".into()));
}

#[test]
fn the_first_list_has_the_most_used_tools_and_every_server() {
    let catalogue = catalogue();
    let used =
        ["redis/lpush", "redis/publish", "redis/hgetall"].map(|name| catalogue.position(name));
    let listed = catalogue
        .index
        .outline()
        .select_initial(
            &used,
            None,
            &SelectOptions {
                max_tools: 24,
                ..SelectOptions::default()
            },
        )
        .tools;
    assert_eq!(listed[..3], used);
    for server in sets::servers() {
        assert!(
            listed
                .iter()
                .any(|&tool| catalogue.names[tool].starts_with(&server.name)),
            "{}",
            server.name
        );
    }
}

#[test]
fn a_summary_is_one_line_from_the_user_the_kind_or_the_tools() {
    let mut servers = sets::servers();
    servers[0].description = "Our tickets\r\nand wiki".into();
    let position = |name| {
        servers
            .iter()
            .position(|server| server.name == name)
            .unwrap()
    };
    let (database, fleet) = (position("warehouse-prod"), position("fleet"));
    let index = Index::new(servers, &[]);
    assert_eq!(index.summary(0), "Our tickets and wiki");
    assert_eq!(
        index.summary(database),
        "a SQL database: queries, tables and migrations"
    );
    assert_eq!(
        index.summary(fleet),
        "vehicle position, schedule service, fuel report, assign driver"
    );
}

#[test]
fn a_vague_step_goes_to_the_server_of_the_other_steps() {
    let server = |name, thing: &str| {
        let own = Tool::new(&format!("create_{thing}"), "");
        Server::new(name, [own, Tool::new("set_colour", "")])
    };
    let servers = [server("north", "kite"), server("south", "canoe")];
    let index = std::sync::Arc::new(Index::new(servers, &[]));
    for (first, colour) in [("create a kite", 1), ("create a canoe", 3)] {
        let ranking = index.rank_steps(&[first, "set the colour"], &RankOptions::default(), &[]);
        assert_eq!(ranking.steps()[1].tools[0].tool, colour);
    }
}
