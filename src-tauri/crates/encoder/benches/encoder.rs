//! The speed of the built-in model, alone and in a ranking. It is downloaded if need be.

#[path = "../../routing/tests/sets/mod.rs"]
mod sets;

use std::ops::ControlFlow;
use std::sync::Arc;

use criterion::{Criterion, criterion_group, criterion_main};
use mcp_router_encoder::{MiniLm, ModelHub};
use mcp_router_routing::{
    Encoder, HybridClassifier, Index, RankOptions, SelectOptions, SemanticIndex,
};

fn model(bench: &mut Criterion) {
    let hub = ModelHub::new(
        |name| std::env::var(name).ok(),
        &std::env::home_dir().unwrap(),
    );
    let files = hub.download(|_| ControlFlow::Continue(())).unwrap();
    let encoder = Arc::new(MiniLm::load(&files).unwrap());
    bench.bench_function("encode a short query", |run| {
        run.iter(|| {
            encoder
                .encode_query(&["let the team know about the deployment"])
                .unwrap()
        });
    });

    let index = Arc::new(Index::new(sets::servers_with(664), &[]));
    let classifier = Arc::new(HybridClassifier::new(encoder, &[]).unwrap());
    let semantic = SemanticIndex::new(index.clone(), classifier).unwrap();
    let options = RankOptions {
        semantic: Some(&semantic),
        semantic_threshold: 1.0,
        ..RankOptions::default()
    };
    let requests: Vec<_> = sets::requests().map(|(request, _)| request).collect();
    let mut requests = requests.iter().cycle();
    bench.bench_function("rank and select among 664 tools, with the encoder", |run| {
        run.iter(|| {
            let ranking = index.rank(requests.next().unwrap(), &options);
            ranking.select(Some(&ranking.servers), &SelectOptions::default())
        });
    });
}

criterion_group!(benches, model);
criterion_main!(benches);
