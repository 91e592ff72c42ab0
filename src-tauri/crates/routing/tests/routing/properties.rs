//! What holds for every catalogue, query and limit.

use std::collections::BTreeSet;
use std::sync::Arc;

use mcp_router_routing::{Index, RankOptions, SelectOptions, Selection, Server, Tool};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const TEXT: &str = "((deploy|issue|create|list|sql|and|then|pr|file|#ops|AB-1|a\\.rs|https://|```|\\PC{0,4})[ _,.\n\t]?){0,9}";

fn servers() -> impl Strategy<Value = Vec<Server>> {
    let tool = (TEXT, TEXT).prop_map(|(name, description)| Tool::new(&name, &description));
    vec(
        (TEXT, vec(tool, 0..6)).prop_map(|(name, tools)| Server::new(&name, tools)),
        0..5,
    )
}

fn check(selection: &Selection, visible: &[usize], options: &SelectOptions) {
    let listed: BTreeSet<_> = selection.tools.iter().collect();
    assert_eq!(listed.len(), selection.tools.len());
    assert_eq!(listed.len(), options.max_tools.min(visible.len()));
    assert_eq!(selection.capped, visible.len() > options.max_tools);
    assert!(listed.iter().all(|tool| visible.contains(tool)));
    let always: BTreeSet<_> = options
        .always_include
        .iter()
        .filter(|tool| visible.contains(tool))
        .collect();
    assert_eq!(
        always.intersection(&listed).count(),
        always.len().min(options.max_tools)
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn limits_and_visibility_are_kept(
        servers in servers(),
        query in TEXT,
        mask in vec(prop::bool::weighted(0.8), 30),
        always in vec(0..30_usize, 0..4),
        used in vec(0..30_usize, 0..6),
        (max_tools, min_per_intent) in (0..14_usize, 0..5_usize),
    ) {
        let count = servers.iter().map(|server| server.tools.len()).sum();
        let visible: Vec<_> = (0..count).filter(|&tool| mask[tool]).collect();
        let index = Arc::new(Index::new(servers, &[]));
        let limits = SelectOptions { max_tools, min_per_intent, always_include: &always };
        check(&index.outline().select_initial(&used, Some(&mask), &limits), &visible, &limits);

        let options = RankOptions { visible: Some(&mask), recent: &used, ..RankOptions::default() };
        let mut ranking = index.rank(&query, &options);
        prop_assert_eq!(ranking.servers.is_empty(), ranking.tools.is_empty());
        prop_assert!(ranking.intents.iter().all(|intent| (0.0..1.0).contains(&intent.confidence)));
        ranking.raise(&[0]);
        prop_assert!(ranking.tools.is_sorted_by(|a, b| a.score >= b.score));
        for ranked in &ranking.tools {
            prop_assert!(mask[ranked.tool] && ranked.score.is_finite());
            prop_assert!(!ranking.reasons(ranked.tool).is_empty());
        }
        check(&ranking.select(None, &limits), &visible, &limits);
    }
}
