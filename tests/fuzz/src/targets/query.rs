//! Any query over any catalogue ranks the same twice, shows no hidden tool, and keeps to the cap.

use std::collections::HashSet;
use std::sync::{Arc, LazyLock};

use crate::fixtures::fields;
use mcp_router_routing::{Index, RankOptions, SelectOptions, Server, Tool};

/// Indexing takes far longer than ranking, so an input that is only a query reuses this.
static PLAIN: LazyLock<Arc<Index>> = LazyLock::new(|| index_with("files", "read", "Read a file."));

fn index_with(server: &str, tool: &str, description: &str) -> Arc<Index> {
    let servers = [
        Server::new(
            server,
            [
                Tool::new(tool, description),
                Tool::new("hidden", "Create an issue and send a message."),
            ],
        ),
        Server::new(
            "tracker",
            [
                Tool::new("create_issue", "Create an issue in a repository."),
                Tool::new("searchCode", "Search the code of all repositories."),
                Tool::new("send-message", "Send a message to a channel."),
            ],
        ),
    ];
    Arc::new(Index::new(servers, &[]))
}

pub fn check(input: &str) {
    let [query, server, tool, description] = fields(input);
    let index = match description {
        "" => PLAIN.clone(),
        _ => index_with(server, tool, description),
    };
    let visible = [true, false, true, true, true];
    let options = RankOptions {
        visible: Some(&visible),
        ..RankOptions::default()
    };

    let ranking = index.rank(query, &options);
    assert_eq!(ranking.tools, index.rank(query, &options).tools);
    assert!(ranking.tools.is_sorted_by(|a, b| a.score >= b.score));
    assert!(
        ranking
            .intents
            .iter()
            .all(|it| (0.0..=1.0).contains(&it.confidence))
    );
    for ranked in &ranking.tools {
        assert!(visible[ranked.tool] && ranked.score.is_finite());
        assert!(ranking.reasons(ranked.tool).iter().all(|it| !it.is_empty()));
    }

    let limits = SelectOptions {
        max_tools: 3,
        always_include: &[4],
        ..SelectOptions::default()
    };
    let selected = ranking.select(None, &limits).tools;
    assert!(selected.len() <= 3 && selected[0] == 4 && !selected.contains(&1));
    assert_eq!(
        selected.iter().collect::<HashSet<_>>().len(),
        selected.len()
    );
}
