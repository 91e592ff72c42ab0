//! Lifts the tools that were used after requests like this one.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use crate::hybrid::HybridClassifier;
use crate::identifiers;
use crate::query::{self, Passage};
use crate::ranking::{RankedTool, Ranking};
use crate::semantic::SemanticIndex;
use crate::text::Term;
use crate::vectors::{Vectors, dot};
use crate::weights::{self, LIKE_IN_MEANING, LIKE_IN_WORDS};

/// So lessons, right or wrong, cost any other tool no more than this many places.
const MAX_LIFTED: usize = 2;
/// A search encodes no more earlier requests than this, so that it stays quick.
const MAX_ENCODED: usize = 3;
/// A tool with this share of the vote keeps its first place against a lesson that was given only once.
const SURE: f32 = 0.5;
const CONFIRMED: f32 = 1.5;

/// An earlier request. It keeps its vector, so keep it for as long as its [`Lesson`] holds.
pub struct PastRequest {
    passage: Passage,
    encoded: Mutex<Option<(Weak<HybridClassifier>, Arc<Vectors>)>>,
}

/// That a request meant a tool.
#[derive(Clone)]
#[non_exhaustive]
pub struct Lesson {
    /// What was asked.
    pub request: Arc<PastRequest>,
    /// What was then used.
    pub tool: usize,
    /// How often. From a half upward it has its full force.
    pub weight: f32,
}

impl Lesson {
    /// A lesson of this weight.
    pub fn new(request: Arc<PastRequest>, tool: usize, weight: f32) -> Self {
        Self {
            request,
            tool,
            weight,
        }
    }
}

impl PastRequest {
    /// Reads the request.
    pub fn new(request: &str) -> Self {
        let mut passages = query::passages(&query::shorten(request), &[], identifiers::generalise);
        Self {
            passage: passages.swap_remove(0),
            encoded: Mutex::default(),
        }
    }

    /// Encodes it ahead of the next search, unless that is done. It blocks.
    pub fn prepare(&self, semantic: &SemanticIndex) {
        let classifier = &semantic.classifier;
        if self.vector(classifier).is_none()
            && let Ok(vector) = classifier.encode_passages(std::slice::from_ref(&self.passage))
        {
            *self.encoded.lock().unwrap_or_else(PoisonError::into_inner) =
                Some((Arc::downgrade(classifier), Arc::new(vector)));
        }
    }

    fn vector(&self, classifier: &Arc<HybridClassifier>) -> Option<Arc<Vectors>> {
        let encoded = self.encoded.lock().unwrap_or_else(PoisonError::into_inner);
        let (by, vector) = encoded.as_ref()?;
        (by.as_ptr() == Arc::as_ptr(classifier)).then(|| vector.clone())
    }
}

/// `meaning` is the semantic index with the vectors of the ranking's passages.
pub(crate) fn apply(
    ranking: &mut Ranking,
    lessons: &[Lesson],
    meaning: Option<(&SemanticIndex, &Vectors)>,
) {
    let whole = &ranking.readings[0];
    let by_words = |lesson| (lesson, in_words(&whole.passage, lesson));
    let mut alike: Vec<(&Lesson, f32)> = lessons.iter().map(by_words).collect();
    alike.sort_by(|a, b| b.1.total_cmp(&a.1));
    if let Some((semantic, _)) = meaning {
        let requests = alike.iter().map(|(lesson, _)| &lesson.request);
        let unprepared = requests.filter(|it| it.vector(&semantic.classifier).is_none());
        (unprepared.take(MAX_ENCODED)).for_each(|request| request.prepare(semantic));
    }
    for (lesson, likeness) in &mut alike {
        let cosine = meaning.and_then(|(semantic, vectors)| {
            let earlier = lesson.request.vector(&semantic.classifier)?;
            Some(dot(earlier.row(0), vectors.row(0)))
        });
        let (value, (least, full)) = match cosine {
            Some(cosine) => (cosine + weights::LESSON_WORDS * *likeness, LIKE_IN_MEANING),
            None if shares_a_word_by_chance(&whole.passage, lesson) => (0.0, LIKE_IN_WORDS),
            None => (*likeness, LIKE_IN_WORDS),
        };
        *likeness = (value - least) / (full - least);
    }
    let force = |&(lesson, likeness): &(&Lesson, f32)| likeness * (2.0 * lesson.weight).min(1.0);
    alike.retain(|(_, likeness)| *likeness > 0.0);
    if alike.is_empty() {
        return;
    }
    alike.sort_by(|a, b| force(b).total_cmp(&force(a)));

    let best = ranking.tools.first().copied();
    let is_sure = best.is_some_and(|best| whole.shares[best.tool] > SURE);
    let unaided: Vec<_> = ranking.tools.iter().map(|ranked| ranked.tool).collect();
    let worst = ranking.tools.last().map_or(0.0, |worst| worst.score);
    for (lesson, likeness) in alike {
        let tool = lesson.tool;
        if ranking.lifted.len() == MAX_LIFTED || ranking.unaided_place(tool).is_some() {
            continue;
        }
        if let Some(at) = ranking.unranked.iter().position(|it| *it == tool) {
            ranking.unranked.remove(at);
            ranking.tools.push(RankedTool { tool, score: worst });
        }
        let Some(ranked) = ranking.tools.iter_mut().find(|it| it.tool == tool) else {
            continue;
        };
        let lead = match is_sure && lesson.weight < CONFIRMED {
            true => -0.01,
            false => 0.01 * lesson.weight,
        };
        let force = force(&(lesson, likeness.min(1.0)));
        let goal = best.map_or(0.0, |best| best.score) + lead;
        ranked.score += force * (goal - ranked.score).max(0.0);
        ranking.fits |= force > 0.5;
        let place = unaided.iter().position(|it| *it == tool);
        ranking.lifted.push((tool, place.unwrap_or(usize::MAX)));
    }
    if !ranking.lifted.is_empty() {
        ranking.sort();
    }
}

/// The cosine of the two sets of words.
fn in_words(passage: &Passage, lesson: &Lesson) -> f32 {
    let sizes = passage.terms.len() * lesson.request.passage.terms.len();
    shared_words(passage, lesson) as f32 / (sizes.max(1) as f32).sqrt()
}

/// "List the gists" and "list the invoices" are not alike.
fn shares_a_word_by_chance(passage: &Passage, lesson: &Lesson) -> bool {
    shared_words(passage, lesson) == 1 && lesson.request.passage.terms.len() > 1
}

fn shared_words(passage: &Passage, lesson: &Lesson) -> usize {
    let earlier = &lesson.request.passage.terms;
    let is_shared = |term: Term| earlier.iter().any(|&(other, _)| other == term);
    let own = passage.terms.iter();
    own.filter(|&&(term, _)| is_shared(term)).count()
}
