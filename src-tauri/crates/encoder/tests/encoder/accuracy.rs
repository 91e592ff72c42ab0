//! Guards accuracy with the real model. The floors are a few points under what the tests print.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use mcp_router_encoder::{CachedEncoder, MiniLm};
use mcp_router_routing::{CustomIntent, Encoder, HybridClassifier, RankOptions, SemanticIndex};

use crate::MODEL;
use crate::sets::{self, Catalogue};

static CLASSIFIER: LazyLock<Arc<HybridClassifier>> = LazyLock::new(|| {
    let encoder = CachedEncoder::new(
        MiniLm::load(&MODEL).unwrap(),
        Path::new(env!("CARGO_TARGET_TMPDIR")),
    );
    let beekeeping = CustomIntent {
        name: "beekeeping".into(),
        examples: vec![
            "inspect the beehives".into(),
            "how much honey did the colony make".into(),
        ],
        ..CustomIntent::default()
    };
    Arc::new(HybridClassifier::new(Arc::new(encoder), &[beekeeping]).unwrap())
});

#[test]
fn requests_find_their_tools() {
    let catalogue = Catalogue::new(sets::servers(), &[]);
    let semantic = SemanticIndex::new(catalogue.index.clone(), CLASSIFIER.clone()).unwrap();
    let accuracy = catalogue.accuracy(&RankOptions {
        semantic: Some(&semantic),
        ..RankOptions::default()
    });
    println!("{accuracy:?}");
    assert!(accuracy.top_5 >= 75 && accuracy.top_35 >= 91 && accuracy.listed >= 89);
    assert!(accuracy.fitting >= 68 && accuracy.unrelated_fitting <= 10);
}

#[test]
fn meaning_gives_the_intent() {
    let accuracy = sets::intent_accuracy(|request| CLASSIFIER.classify(request, 0.8).unwrap());
    println!("intents: {accuracy}");
    assert!(accuracy >= 90);
}

#[test]
fn keywords_and_meaning_are_merged() {
    let intents = CLASSIFIER
        .classify("let the team know about deployment", 0.8)
        .unwrap();
    let found: Vec<_> = intents
        .iter()
        .map(|intent| (&*intent.name, intent.keywords.len()))
        .collect();
    assert_eq!(found, [("deploy", 1), ("message", 0)]);
}

#[test]
fn a_stray_keyword_stays_unsure() {
    let request = "my aunt bought a lovely old oak table at the village fair last summer";
    let intents = CLASSIFIER.classify(request, 0.8).unwrap();
    assert!(
        intents.iter().all(|intent| intent.confidence < 0.8),
        "{intents:?}"
    );
}

#[test]
fn a_users_examples_are_matched_by_meaning() {
    let intents = CLASSIFIER
        .classify("are the bees producing honey", 0.8)
        .unwrap();
    assert_eq!(intents[0].name, "beekeeping");
}

#[test]
fn any_text_can_be_encoded_and_alone_or_in_a_batch_is_the_same() {
    let encoder = MiniLm::load(&MODEL).unwrap();
    let long = "é word ".repeat(100_000);
    let batch = encoder.encode(&["", "部署\0🚀", &long, "refund"]).unwrap();
    assert!(
        batch
            .iter()
            .all(|vector| vector.len() == 384 && vector.iter().all(|value| value.is_finite()))
    );
    let alone = encoder.encode_query(&["refund"]).unwrap();
    assert!(
        alone[0]
            .iter()
            .zip(&batch[3])
            .all(|(a, b)| (a - b).abs() < 1e-3)
    );
}

#[test]
fn the_built_in_model_does_not_pass_for_multilingual() {
    let catalogue = Catalogue::new(sets::servers(), &[]);
    let semantic = SemanticIndex::new(catalogue.index.clone(), CLASSIFIER.clone()).unwrap();
    let options = RankOptions {
        semantic: Some(&semantic),
        ..RankOptions::default()
    };
    let ranking = catalogue.index.rank("закрой этот запрос", &options);
    assert!(ranking.encoder_ran && !ranking.is_readable());
}
