//! The crate through its public API, without a real encoder.

mod accuracy;
mod intents;
mod languages;
mod meaning;
mod properties;
mod ranking;
#[path = "../sets/mod.rs"]
mod sets;

use mcp_router_routing::CustomIntent;

fn intent(name: &str, keywords: &[&str], boosts: &[&str]) -> CustomIntent {
    let list = |words: &[&str]| words.iter().map(ToString::to_string).collect();
    CustomIntent {
        name: name.into(),
        keywords: list(keywords),
        boosts: list(boosts),
        examples: Vec::new(),
    }
}
