//! Guards accuracy without the encoder. The floors are a few points under what the tests print.

use mcp_router_routing::{RankOptions, classify_intent};

use crate::sets::{self, Catalogue};

#[test]
fn requests_find_their_tools() {
    let accuracy = Catalogue::new(sets::servers(), &[]).accuracy(&RankOptions::default());
    println!("{accuracy:?}");
    assert!(accuracy.top_5 >= 62 && accuracy.top_35 >= 84 && accuracy.listed >= 80);
    assert!(accuracy.fitting >= 64 && accuracy.unrelated_fitting <= 13);
}

#[test]
fn keywords_give_the_intent() {
    let accuracy = sets::intent_accuracy(classify_intent);
    println!("intents: {accuracy}");
    assert!(accuracy >= 70);
}
