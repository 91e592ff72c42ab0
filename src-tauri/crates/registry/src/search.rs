//! Searching by several words, where a Registry matches only one substring of a name.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Instant;

use futures::future::try_join_all;
use mcp_router_routing::{Index, RankOptions, Server, Tool};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::manifest::FILLER;
use crate::{Offer, Registry, RegistryError};

const MAX_QUERY_CHARS: usize = 200;
const MAX_WORDS: usize = 5;
/// A Registry may refuse a shorter term.
const MIN_TERM_CHARS: usize = 3;
/// What one round reads for one term before it leaves a bookmark.
const MAX_ROWS: usize = 300;
const MAX_PAGES: usize = 30;
const SMALL_WORDS: [&str; 8] = ["and", "for", "from", "into", "our", "that", "the", "with"];

/// One round of a search.
#[derive(Debug, Serialize, TS)]
#[non_exhaustive]
pub struct Offers {
    /// Those whose ID has every word come first, then those that can be added, each by rank.
    pub offers: Vec<Offer>,
    /// How many entries were left out because they are not valid.
    pub unreadable: usize,
    /// Where the next round goes on. Empty at the end.
    pub next: Vec<Bookmark>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[non_exhaustive]
pub struct Bookmark {
    term: String,
    cursor: Option<String>,
}

#[derive(Default)]
struct Reading {
    offers: Vec<Offer>,
    unreadable: usize,
    next: Option<Bookmark>,
}

impl Registry {
    /// Asks for each word by itself, and ranks all that comes by the whole query. `from` is empty
    /// for the first round, and then the last round's `next`. Two rounds may hold the same server.
    pub async fn search(&self, query: &str, from: &[Bookmark]) -> Result<Offers, RegistryError> {
        let words = words(query)?;
        let readings = match from {
            [] => {
                let readings = try_join_all(words.iter().map(|word| self.read_word(word))).await?;
                readings.into_iter().flatten().collect()
            }
            _ => try_join_all(from.iter().map(|from| self.read_on(from.clone()))).await?,
        };
        let unreadable = readings.iter().map(|it| it.unreadable).max().unwrap_or(0);
        let next = readings.iter().filter_map(|it| it.next.clone()).collect();
        let mut seen = HashSet::new();
        let offers = readings.into_iter().flat_map(|reading| reading.offers);
        let offers = offers.filter(|offer| seen.insert(offer.id.clone()));
        let mut offers = ranked(offers.collect(), query);
        offers.sort_by_cached_key(|offer| {
            let id = offer.id.to_lowercase();
            let lacks_a_word = !words.iter().all(|word| id.contains(word));
            (lacks_a_word, offer.ways.is_empty(), offer.deprecated)
        });
        Ok(Offers {
            offers,
            unreadable,
            next,
        })
    }

    /// Answers come in the order of their names, and every `io.github.…` matches "github". So a word
    /// with too many matches, or too few letters, is asked for as the start of a part of the name.
    async fn read_word(&self, word: &str) -> Result<Vec<Reading>, RegistryError> {
        let start = |term| self.read_on(Bookmark { term, cursor: None });
        let mut readings = Vec::new();
        if word.chars().count() >= MIN_TERM_CHARS {
            readings.push(start(word.to_owned()).await?);
        }
        if readings.iter().all(|reading| reading.next.is_some()) {
            let narrower = ['/', '-'].map(|before| start(format!("{before}{word}")));
            readings.extend(try_join_all(narrower).await?);
        }
        Ok(readings)
    }

    async fn read_on(&self, mut at: Bookmark) -> Result<Reading, RegistryError> {
        let (began, mut reading, mut rows) = (Instant::now(), Reading::default(), 0);
        let mut cursors: HashSet<_> = at.cursor.iter().cloned().collect();
        for _ in 0..MAX_PAGES {
            let page = self.page(&at.term, at.cursor.as_deref()).await?;
            rows += page.rows.len();
            for row in page.rows {
                match self.read(row) {
                    Ok(offer) if offer.is_latest => reading.offers.push(offer),
                    Ok(_) | Err(RegistryError::Deleted { .. }) => {}
                    Err(_) => reading.unreadable += 1,
                }
            }
            at.cursor = page.next_cursor.filter(|next| cursors.insert(next.clone()));
            if at.cursor.is_none() {
                return Ok(reading);
            }
            if rows >= MAX_ROWS || began.elapsed() > self.patience / 2 {
                break;
            }
        }
        reading.next = Some(at);
        Ok(reading)
    }
}

/// The words to ask for: the most telling kind that the query has.
fn words(query: &str) -> Result<Vec<String>, RegistryError> {
    if query.chars().count() > MAX_QUERY_CHARS {
        return Err(RegistryError::LongQuery);
    }
    let query = query.to_lowercase();
    let mut seen = HashSet::new();
    // Dots and slashes stay, so that an ID is asked for whole. Elsewhere a hyphen may be spelt otherwise.
    let parts = query.split_whitespace().flat_map(|word| {
        let joiners = if word.contains('/') { "./-_" } else { "." };
        word.split(move |c: char| !c.is_alphanumeric() && !joiners.contains(c))
    });
    let all: Vec<_> = parts
        .map(|word| word.trim_matches('.'))
        .filter(|word| word.chars().count() > 1 && seen.insert(*word))
        .collect();
    let weakness = |word: &str| {
        let is_filler = FILLER.contains(&word) || SMALL_WORDS.contains(&word);
        (is_filler, word.chars().count() < MIN_TERM_CHARS)
    };
    let best = all.iter().map(|word| weakness(word)).min();
    let best = best.ok_or(RegistryError::NoWords)?;
    let chosen = all.into_iter().filter(|word| weakness(word) == best);
    Ok(chosen.take(MAX_WORDS).map(Into::into).collect())
}

/// Ranks each server as the router would a tool of that name and description.
fn ranked(offers: Vec<Offer>, query: &str) -> Vec<Offer> {
    let as_server = |offer: &Offer| {
        let tool = Tool {
            listed_name: offer.id.clone(),
            title: offer.title.clone(),
            ..Tool::new(&offer.name, &offer.description)
        };
        Server::new(offer.owner(), [tool])
    };
    let index = Arc::new(Index::new(offers.iter().map(as_server), &[]));
    let ranking = index.rank(query.trim(), &RankOptions::default());
    let mut offers: Vec<_> = offers.into_iter().map(Some).collect();
    let order = ranking.tools.iter().map(|ranked| ranked.tool);
    let order = order.chain(0..offers.len());
    order.filter_map(|at| offers[at].take()).collect()
}
