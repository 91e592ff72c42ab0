//! The built-in choice of servers.

use crate::ranking::Ranking;

/// A server with this part of a passage's vote is picked. It is low, since a missed server hides its tools.
const LEAST_PART: f32 = 0.02;
/// So is the server of each of this many best tools.
const BEST_TOOLS: usize = 8;

/// In the order of their best tools.
pub(crate) fn servers(ranking: &Ranking) -> Vec<usize> {
    let index = &ranking.index;
    let mut is_picked = vec![false; index.servers.len()];
    let mut order = Vec::new();
    let mut is_ranked = is_picked.clone();
    for (place, ranked) in ranking.tools.iter().enumerate() {
        let server = index.tools[ranked.tool].server;
        is_picked[server] |= place < BEST_TOOLS;
        if !std::mem::replace(&mut is_ranked[server], true) {
            order.push(server);
        }
    }
    // The less sure the ranking, the more evenly its votes are spread, and the more servers are picked.
    for reading in ranking.requests().chain(&ranking.readings[..1]) {
        let least = LEAST_PART * reading.shares.iter().sum::<f32>();
        for &server in &order {
            is_picked[server] |= reading.shares[index.servers[server].tools.clone()]
                .iter()
                .sum::<f32>()
                > least;
        }
    }
    // Each intent needs a server, or it could not get its minimum of tools.
    for boosted in ranking
        .intents
        .iter()
        .map(|intent| &index.boosted_by(&intent.name).servers)
    {
        if !boosted.iter().any(|&server| is_picked[server])
            && let Some(&best) = order.iter().find(|server| boosted.contains(server))
        {
            is_picked[best] = true;
        }
    }
    order.retain(|&server| is_picked[server]);
    order
}
