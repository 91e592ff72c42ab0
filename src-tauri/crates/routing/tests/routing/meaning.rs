//! When the encoder is asked, and what happens when it misbehaves.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use mcp_router_routing::{
    EncodeError, Encoder, HybridClassifier, RankOptions, Ranking, SemanticIndex,
};

use crate::sets::{self, Catalogue};

type Answer = Result<Vec<Vec<f32>>, EncodeError>;
type Behaviour = fn(&[&str]) -> Answer;

/// Counts the letters of a text, and answers queries as it is told.
struct Letters {
    queries: AtomicUsize,
    answer: Behaviour,
}

fn count_letters(texts: &[&str]) -> Answer {
    Ok(texts
        .iter()
        .map(|text| {
            ('a'..='z')
                .map(|letter| text.matches(letter).count() as f32)
                .collect()
        })
        .collect())
}

impl Encoder for Letters {
    fn name(&self) -> &str {
        "letters"
    }

    fn dimension(&self) -> usize {
        26
    }

    fn encode(&self, texts: &[&str]) -> Answer {
        assert!(
            texts.iter().all(|text| !text.trim().is_empty()),
            "endpoints refuse an empty text"
        );
        count_letters(texts)
    }

    fn encode_query(&self, texts: &[&str]) -> Answer {
        self.queries.fetch_add(1, Ordering::Relaxed);
        (self.answer)(texts)
    }
}

fn set_up(answer: Behaviour) -> (Arc<Letters>, Catalogue, SemanticIndex) {
    let encoder = Arc::new(Letters {
        queries: AtomicUsize::new(0),
        answer,
    });
    let mut servers = sets::servers();
    servers[0].tools[0].description.clear();
    let catalogue = Catalogue::new(servers, &[]);
    let classifier = Arc::new(HybridClassifier::new(encoder.clone(), &[]).unwrap());
    let semantic = SemanticIndex::new(catalogue.index.clone(), classifier).unwrap();
    (encoder, catalogue, semantic)
}

fn rank(
    catalogue: &Catalogue,
    semantic: &SemanticIndex,
    query: &str,
    semantic_threshold: f32,
) -> Ranking {
    catalogue.index.rank(
        query,
        &RankOptions {
            semantic: Some(semantic),
            semantic_threshold,
            ..RankOptions::default()
        },
    )
}

#[test]
fn the_encoder_runs_only_below_the_threshold() {
    let (encoder, catalogue, semantic) = set_up(count_letters);
    let ran = |query, threshold| rank(&catalogue, &semantic, query, threshold).encoder_ran;
    assert!(!ran("Deploy to Vercel", 0.8) && !ran("make it so", 0.0) && !ran("", 0.8));
    assert_eq!(encoder.queries.load(Ordering::Relaxed), 0);
    assert!(ran("Deploy to Vercel", 1.0) && ran("ship it, then tell the others", 0.8));
    assert_eq!(encoder.queries.load(Ordering::Relaxed), 2);
}

#[test]
fn a_failing_encoder_leaves_the_lexical_ranking() {
    let failures: [(Behaviour, _); 4] = [
        (
            |_| Err(EncodeError::Failed("gone".into())),
            "encoder_failed",
        ),
        (|_| Ok(Vec::new()), "encoder_malformed"),
        (
            |texts| Ok(vec![vec![1.0; 3]; texts.len()]),
            "encoder_malformed",
        ),
        (
            |texts| Ok(vec![vec![f32::NAN; 26]; texts.len()]),
            "encoder_malformed",
        ),
    ];
    for (answer, code) in failures {
        let (_, catalogue, semantic) = set_up(answer);
        let ranking = rank(&catalogue, &semantic, "give it back", 0.8);
        assert_eq!(
            ranking.encoder_error.as_ref().map(EncodeError::code),
            Some(code)
        );
        assert!(!ranking.encoder_ran);
        assert_eq!(
            ranking.tools,
            rank(&catalogue, &semantic, "give it back", 0.0).tools
        );
    }
}

#[test]
fn the_vectors_of_another_index_are_ignored() {
    let (_, _, stale) = set_up(count_letters);
    let smaller = Catalogue::new(sets::servers().split_off(5), &[]);
    assert!(!rank(&smaller, &stale, "give it back", 0.8).encoder_ran);
}
