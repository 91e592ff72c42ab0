//! An encoder of your own. This one compares runs of three letters, which forgives typing errors.
//!
//! `cargo run -p mcp-router-engine --example custom_encoder`

use std::hash::{DefaultHasher, Hash, Hasher};

use mcp_router_engine::config::{self, Paths};
use mcp_router_engine::routing::{EncodeError, Encoder};
use mcp_router_engine::{EncoderState, Engine};
use tokio_util::sync::CancellationToken;

struct Trigrams;

impl Encoder for Trigrams {
    fn name(&self) -> &str {
        "trigrams-512"
    }

    fn dimension(&self) -> usize {
        512
    }

    fn encode(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, EncodeError> {
        let encode_one = |text: &&str| {
            let mut vector = vec![0.0; self.dimension()];
            for trigram in text.to_lowercase().as_bytes().windows(3) {
                let mut hasher = DefaultHasher::new();
                trigram.hash(&mut hasher);
                vector[hasher.finish() as usize % self.dimension()] += 1.0;
            }
            vector
        };
        Ok(texts.iter().map(encode_one).collect())
    }
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut config = config::parse(include_str!("router.json"))?.config;
    config.semantic_threshold = 0.8;
    let folder = tempfile::tempdir()?;
    let engine = Engine::builder(Paths::rooted_in(&folder))
        .config(config)
        .encoder(Trigrams)
        .start()
        .await?;
    engine.check_backend("memory").await?;

    // Tools are encoded in the background. Until then, routing goes by words alone.
    let mut changes = engine.changes();
    while engine.status().encoder == EncoderState::Indexing {
        changes.changed().await?;
    }

    let cancel = CancellationToken::new();
    for tool in engine.relevant_tools("serch nodse", &[], &cancel).await {
        println!("{:.2} {}", tool.score, tool.name);
    }

    engine.shutdown().await;
    Ok(())
}
