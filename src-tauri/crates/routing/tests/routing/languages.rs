//! Requests and tools that are not in English.

use std::sync::Arc;

use mcp_router_routing::{
    EncodeError, Encoder, HybridClassifier, Index, RankOptions, Ranking, SemanticIndex, Server,
    Tool,
};

const TOOLS: [(&str, &str); 6] = [
    ("t0", "查询上海的潮汐"),
    ("t1", "查询海上的风浪"),
    ("t2", "ラーメンの店を探します"),
    ("t3", "获取股票的历史行情"),
    ("t4", "Zeigt die offenen Rechnungen eines Kunden"),
    ("t5", "Create a pull request"),
];

fn index() -> Arc<Index> {
    let tools = TOOLS.map(|(name, description)| Tool::new(name, description));
    Arc::new(Index::new([Server::new("mixed", tools)], &[]))
}

fn rank(query: &str) -> Ranking {
    index().rank(query, &RankOptions::default())
}

#[test]
fn words_match_without_spaces_and_across_languages() {
    for (query, tool) in [
        ("上海", 0),
        ("海上", 1),
        ("おいしいラーメンが食べたい", 2),
        ("stock quotes", 3),
        ("プルリクを作って", 5),
    ] {
        assert_eq!(rank(query).tools[0].tool, tool, "{query}");
    }
}

#[test]
fn a_request_is_readable_in_english_or_in_the_tools_language() {
    for query in [
        "is the Quillfox frobnicator still wedged?",
        "open a PR\n    Fehler: Verbindung wurde abgelehnt, Zeitüberschreitung",
        "明晚上海那边涨潮吗",
        "die offenen Rechnungen dieses Kunden",
        "create a quiche",
        "",
    ] {
        assert!(rank(query).is_readable(), "{query}");
    }
    for query in [
        "peux-tu fermer cette pull request avant demain",
        "закрой этот pull request",
        "이 pull request 좀 닫아 주세요",
        "猫咪为什么喜欢纸箱",
    ] {
        assert!(!rank(query).is_readable(), "{query}");
    }
}

/// Knows nothing but whether a text is one of the long built-in examples, so to it all translations agree.
struct Polyglot;

impl Encoder for Polyglot {
    fn name(&self) -> &str {
        "polyglot"
    }

    fn dimension(&self) -> usize {
        2
    }

    fn encode(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, EncodeError> {
        let vector = |text: &&str| vec![1.0, f32::from(text.chars().count() > 40)];
        Ok(texts.iter().map(vector).collect())
    }
}

#[test]
fn an_encoder_that_matches_translations_makes_any_request_readable() {
    let index = index();
    let classifier = HybridClassifier::new(Arc::new(Polyglot), &[]).unwrap();
    let semantic = SemanticIndex::new(index.clone(), Arc::new(classifier)).unwrap();
    let options = RankOptions {
        semantic: Some(&semantic),
        ..RankOptions::default()
    };
    assert!(index.rank("закрой этот запрос", &options).is_readable());
}
