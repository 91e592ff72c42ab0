//! The speed of each stage, without an encoder.

#[path = "../tests/sets/mod.rs"]
mod sets;

use std::hint::black_box;
use std::sync::Arc;

use criterion::{BatchSize, Criterion, criterion_group, criterion_main};
use mcp_router_routing::{Index, RankOptions, SelectOptions, classify_intent, score_tools};

const QUERY: &str = "Deploy to Vercel and create Linear issue";

fn keywords(bench: &mut Criterion) {
    bench.bench_function("classify", |run| {
        run.iter(|| classify_intent(black_box(QUERY)))
    });
    let intents = classify_intent(QUERY);
    for tools in [100, 500] {
        let index = Index::new(sets::servers_with(tools), &[]);
        bench.bench_function(&format!("score {tools} tools"), |run| {
            run.iter(|| score_tools(&index, &intents, black_box(QUERY)))
        });
    }
}

fn pipeline(bench: &mut Criterion) {
    let requests: Vec<_> = sets::requests().map(|(request, _)| request).collect();
    for tools in [664, 5000] {
        let servers = sets::servers_with(tools);
        bench.bench_function(&format!("index {tools} tools"), |run| {
            run.iter_batched(
                || servers.clone(),
                |servers| Index::new(servers, &[]),
                BatchSize::LargeInput,
            );
        });
        let index = Arc::new(Index::new(servers, &[]));
        let mut requests = requests.iter().cycle();
        bench.bench_function(&format!("rank and select among {tools} tools"), |run| {
            run.iter(|| {
                let ranking = index.rank(requests.next().unwrap(), &RankOptions::default());
                ranking.select(Some(&ranking.servers), &SelectOptions::default())
            });
        });
    }
}

criterion_group!(benches, keywords, pipeline);
criterion_main!(benches);
