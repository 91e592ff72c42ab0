//! Works out which servers each intent boosts, by their names and by what they are.

use crate::catalogue::CustomIntent;
use crate::index::Index;
use crate::knowledge::{KNOWLEDGE, items};
use crate::text::{self, Term};

/// A server is of a kind when this share of its tools is.
const LEAST_SHARE: f32 = 0.15;

#[derive(Clone)]
pub(crate) struct Boosted {
    pub(crate) servers: Vec<usize>,
    /// The user wrote these boosts, so they weigh more than built-in guesses.
    pub(crate) by_user: bool,
}

/// One entry for each of the index's intents.
pub(crate) fn resolve(index: &Index, custom: &[CustomIntent]) -> Vec<Boosted> {
    let resolve = |(position, intent): (usize, &CustomIntent)| {
        let by_user = custom
            .iter()
            .any(|own| own.name.eq_ignore_ascii_case(&intent.name) && !own.boosts.is_empty());
        let mut servers = Vec::new();
        for boost in &intent.boosts {
            let named = named(index, boost);
            // A user who writes "stripe", and has it, does not mean PayPal too.
            if named.is_empty() || !by_user {
                let is_meant = |name: &str| name.eq_ignore_ascii_case(boost);
                let kinds =
                    KNOWLEDGE.kinds.iter().enumerate().filter(|(_, kind)| {
                        is_meant(kind.name) || items(kind.products).any(is_meant)
                    });
                servers.extend(kinds.flat_map(|(kind, _)| of_kind(index, kind)));
            }
            servers.extend(named);
        }
        let own_kinds = KNOWLEDGE
            .kinds
            .iter()
            .enumerate()
            .filter(|(_, kind)| kind.intent == position && !by_user);
        servers.extend(own_kinds.flat_map(|(kind, _)| of_kind(index, kind)));
        servers.sort_unstable();
        servers.dedup();
        Boosted { servers, by_user }
    };
    index.intents.all.iter().enumerate().map(resolve).collect()
}

/// The server of exactly this name, or else those whose name, title or capabilities hold its words.
fn named(index: &Index, boost: &str) -> Vec<usize> {
    let servers = || index.servers.iter().enumerate();
    if let Some((server, _)) =
        servers().find(|(_, server)| Term::verbatim(&server.name) == Term::verbatim(boost))
    {
        return vec![server];
    }
    let terms: Vec<_> = text::terms(boost).collect();
    let holders = servers().filter(|(_, server)| {
        !terms.is_empty() && terms.iter().all(|term| server.identity.contains(term))
    });
    holders.map(|(server, _)| server).collect()
}

fn of_kind(index: &Index, kind: usize) -> impl Iterator<Item = usize> {
    (0..index.servers.len()).filter(move |&server| index.ties.servers[server][kind] >= LEAST_SHARE)
}

impl Index {
    pub(crate) fn boosted_by(&self, intent: &str) -> &Boosted {
        static NONE: Boosted = Boosted {
            servers: Vec::new(),
            by_user: false,
        };
        self.intents
            .position(intent)
            .map_or(&NONE, |position| &self.boosted[position])
    }
}
