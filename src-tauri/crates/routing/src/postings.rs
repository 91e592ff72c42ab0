//! An inverted index with BM25 weights, over documents made of weighted fields.

use crate::text::{Term, TermMap};

const SATURATION: f32 = 1.2;
const LENGTH_PENALTY: f32 = 0.5;

/// One document that holds a term.
#[derive(Clone, Copy)]
pub(crate) struct Posting {
    pub(crate) document: u32,
    /// The term's saturated frequency, from 0 to 1.
    pub(crate) weight: f32,
    /// A bit for each field that holds the term.
    fields: u8,
}

impl Posting {
    pub(crate) fn is_in(&self, field: usize) -> bool {
        self.fields & (1 << field) != 0
    }
}

#[derive(Clone)]
pub(crate) struct Postings {
    lists: TermMap<Box<[Posting]>>,
    documents: usize,
}

impl Postings {
    /// In the order of the documents.
    pub(crate) fn of(&self, term: Term) -> &[Posting] {
        self.lists.get(&term).map_or(&[], |list| list)
    }

    pub(crate) fn find(&self, term: Term, document: usize) -> Option<&Posting> {
        let list = self.of(term);
        list.binary_search_by_key(&document, |posting| posting.document as usize)
            .ok()
            .map(|at| &list[at])
    }

    /// Inverse document frequency, from 0 for a term found everywhere to 1 for one found nowhere.
    fn rarity(&self, found: usize) -> f32 {
        let inverse = |found: f32| ((self.documents as f32 + 1.0) / (found + 0.5)).ln();
        inverse(found as f32) / inverse(0.0)
    }

    /// Adds each document's match with the weighted terms to its score.
    pub(crate) fn add(&self, terms: &[(Term, f32)], scale: f32, scores: &mut [f32]) {
        for &(term, weight) in terms {
            let postings = self.of(term);
            let weight = scale * weight * self.rarity(postings.len());
            for posting in postings {
                scores[posting.document as usize] += weight * posting.weight;
            }
        }
    }
}

/// Collects documents, each with the same `FIELDS` fields.
pub(crate) struct PostingsBuilder<const FIELDS: usize> {
    counts: TermMap<Vec<(u32, [u8; FIELDS])>>,
    lengths: Vec<[f32; FIELDS]>,
}

impl<const FIELDS: usize> PostingsBuilder<FIELDS> {
    pub(crate) fn new() -> Self {
        Self {
            counts: TermMap::default(),
            lengths: Vec::new(),
        }
    }

    pub(crate) fn start_document(&mut self) {
        self.lengths.push([0.0; FIELDS]);
    }

    pub(crate) fn extend(&mut self, field: usize, terms: impl IntoIterator<Item = Term>) {
        let document = self.lengths.len() - 1;
        for term in terms {
            self.lengths[document][field] += 1.0;
            let list = self.counts.entry(term).or_default();
            match list.last_mut() {
                Some((last, counts)) if *last as usize == document => {
                    counts[field] = counts[field].saturating_add(1)
                }
                _ => list.push((
                    document as u32,
                    std::array::from_fn(|at| u8::from(at == field)),
                )),
            }
        }
    }

    pub(crate) fn finish(self, weights: [f32; FIELDS]) -> Postings {
        let documents = self.lengths.len();
        let means: [f32; FIELDS] = std::array::from_fn(|field| {
            (self
                .lengths
                .iter()
                .map(|lengths| lengths[field])
                .sum::<f32>()
                / documents as f32)
                .max(1.0)
        });
        let posting = |(document, counts): (u32, [u8; FIELDS])| {
            let (mut frequency, mut fields) = (0.0, 0);
            for field in (0..FIELDS).filter(|&field| counts[field] > 0) {
                let length = self.lengths[document as usize][field] / means[field];
                frequency += weights[field] * f32::from(counts[field])
                    / (1.0 + LENGTH_PENALTY * (length - 1.0));
                fields |= 1 << field;
            }
            Posting {
                document,
                weight: frequency / (frequency + SATURATION),
                fields,
            }
        };
        let lists = self
            .counts
            .into_iter()
            .map(|(term, list)| (term, list.into_iter().map(posting).collect()));
        Postings {
            lists: lists.collect(),
            documents,
        }
    }
}
