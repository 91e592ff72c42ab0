//! Classifies a request by its keywords and, when they leave doubt, by its meaning.

use std::borrow::Cow;
use std::sync::Arc;

use crate::catalogue::CustomIntent;
use crate::encoder::{EncodeError, Encoder};
use crate::intents::{self, IntentMatch, Intents};
use crate::knowledge::KNOWLEDGE;
use crate::lexicon::LEXICON;
use crate::query::{self, Passage};
use crate::shares::{above, into_shares};
use crate::vectors::Vectors;
use crate::weights::{ACTION_MEANING, SEMANTIC};
use crate::{glossary, identifiers, language, text};

/// Less than this by meaning is not reported.
const LEAST_CONFIDENCE: f32 = 0.2;
/// The score of "no intent", which keeps a request far from every example from seeming sure.
const DOUBT: f32 = 6.0;
/// What one of its keywords adds to an intent's score.
const KEYWORD: f32 = 3.0;

/// An encoder with the example requests that it has encoded.
///
/// ```no_run
/// # use std::sync::Arc;
/// # use mcp_router_routing::{EncodeError, Encoder, HybridClassifier};
/// # fn example(encoder: Arc<dyn Encoder>) -> Result<(), EncodeError> {
/// let classifier = HybridClassifier::new(encoder, &[])?;
/// let intents = classifier.classify("let the team know about deployment", 0.8)?;
/// assert!(intents.iter().any(|intent| intent.name == "deploy" && intent.keywords == ["deploy"]));
/// assert!(intents.iter().any(|intent| intent.name == "message" && intent.keywords.is_empty()));
/// # Ok(())
/// # }
/// ```
pub struct HybridClassifier {
    encoder: Arc<dyn Encoder>,
    intents: Arc<Intents>,
    /// The mean of the examples. Without it, cosines would be on another scale for every encoder.
    centre: Vec<f32>,
    /// For each action, the mean of its phrase and examples.
    actions: Vectors,
    /// For each action, its phrase alone.
    pub(crate) phrases: Vectors,
    /// For each intent, the user's examples.
    custom: Vec<Vectors>,
    pub(crate) is_multilingual: bool,
}

impl HybridClassifier {
    /// Encodes the examples, which takes seconds. Keep the result until the encoder or the intents change.
    pub fn new(encoder: Arc<dyn Encoder>, custom: &[CustomIntent]) -> Result<Self, EncodeError> {
        let generalise = |example: &str| text::replace_words(example, identifiers::generalise);
        let (mut texts, mut spans) = (Vec::new(), Vec::new());
        for action in &KNOWLEDGE.actions {
            let start = texts.len();
            texts.push(action.phrase.to_owned());
            texts.extend(action.examples.split(" | ").map(generalise));
            spans.push(start..texts.len());
        }
        let all = Vectors::of_documents(&*encoder, &texts)?;
        let centre = all.mean(0..texts.len());
        let all = all.centred(&centre);
        let intents = Intents::with(custom);
        let mut classifier = Self {
            custom: Vec::new(),
            actions: Vectors::from_rows(spans.iter().map(|span| all.mean(span.clone()))),
            phrases: Vectors::from_rows(spans.iter().map(|span| all.row(span.start).to_vec())),
            is_multilingual: language::is_multilingual(&*encoder, &centre)?,
            encoder,
            intents: intents.clone(),
            centre,
        };
        for intent in &intents.all {
            let texts: Vec<_> = intent.examples.iter().map(|it| generalise(it)).collect();
            classifier.custom.push(classifier.encode_documents(&texts)?);
        }
        Ok(classifier)
    }

    /// The intents of a request, the most confident first.
    ///
    /// The encoder is asked when the keywords' confidence is below `semantic_threshold`, and both answers are merged.
    pub fn classify(
        &self,
        query: &str,
        semantic_threshold: f32,
    ) -> Result<Vec<IntentMatch>, EncodeError> {
        let mut found = self.intents.classify(query);
        let passages = query::passages(&query::shorten(query), &found, identifiers::generalise);
        if is_needed(&found, &passages, semantic_threshold) {
            self.merge_meaning(&mut found, &passages, &self.encode_passages(&passages)?);
        }
        self.intents.fall_back_on_jargon(query, &mut found);
        Ok(found)
    }

    fn legible<'a>(&self, text: &'a str) -> Cow<'a, str> {
        match self.is_multilingual {
            true => text.into(),
            false => glossary::in_english(text),
        }
    }

    pub(crate) fn encode_documents(
        &self,
        texts: &[impl AsRef<str>],
    ) -> Result<Vectors, EncodeError> {
        let texts: Vec<_> = texts.iter().map(|it| self.legible(it.as_ref())).collect();
        Ok(Vectors::of_documents(&*self.encoder, &texts)?.centred(&self.centre))
    }

    pub(crate) fn encode_passages(&self, passages: &[Passage]) -> Result<Vectors, EncodeError> {
        let texts: Vec<_> = passages.iter().map(|it| self.legible(&it.text)).collect();
        Ok(Vectors::of_queries(&*self.encoder, &texts)?.centred(&self.centre))
    }

    /// Adds to each action's score how near its examples are.
    pub(crate) fn add_meaning(&self, vector: &[f32], scores: &mut [f32]) {
        self.actions
            .add_similarities(vector, ACTION_MEANING, scores);
    }

    /// Keywords and meaning count as two witnesses: either may be right.
    pub(crate) fn merge_meaning(
        &self,
        found: &mut Vec<IntentMatch>,
        passages: &[Passage],
        vectors: &Vectors,
    ) {
        let mut surest = vec![0.0_f32; self.intents.all.len()];
        for (at, passage) in passages.iter().enumerate() {
            for (surest, confidence) in
                surest
                    .iter_mut()
                    .zip(self.confidences(passage, found, vectors.row(at)))
            {
                *surest = surest.max(confidence);
            }
        }
        for (intent, confidence) in above(&surest, LEAST_CONFIDENCE) {
            let name = &self.intents.all[intent].name;
            match found.iter_mut().find(|found| found.name == *name) {
                Some(found) => {
                    found.confidence = 1.0 - (1.0 - found.confidence) * (1.0 - confidence)
                }
                None => found.push(IntentMatch {
                    name: name.clone(),
                    keywords: Vec::new(),
                    confidence,
                }),
            }
        }
        intents::sort(found);
    }

    fn confidences(&self, passage: &Passage, found: &[IntentMatch], vector: &[f32]) -> Vec<f32> {
        let mut actions =
            LEXICON.matches(&passage.terms, SEMANTIC.action_words, SEMANTIC.kind_words);
        self.add_meaning(vector, &mut actions);
        // The best action stands for its intent, or an intent would gain from merely having many.
        let mut confidences = vec![f32::MIN; self.custom.len()];
        for (action, score) in KNOWLEDGE.actions.iter().zip(actions) {
            let best = &mut confidences[KNOWLEDGE.kinds[action.kind].intent];
            *best = best.max(score);
        }
        let is_here = |keyword: &&String| {
            text::terms(keyword).all(|term| passage.terms.iter().any(|&(here, _)| here == term))
        };
        for intent in found {
            if let Some(position) = self.intents.position(&intent.name) {
                confidences[position] +=
                    KEYWORD * intent.keywords.iter().filter(is_here).count() as f32;
            }
        }
        into_shares(&mut confidences, DOUBT);
        // A user's few examples do not compete with the many built-in ones: nearness alone decides.
        for (confidence, examples) in confidences.iter_mut().zip(&self.custom) {
            let nearest = examples
                .similarities(vector)
                .into_iter()
                .fold(0.0, f32::max);
            *confidence = confidence.max((2.0 * nearest - 0.5).min(0.95));
        }
        confidences
    }
}

/// Whether the keywords leave doubt, and there is something to encode.
pub(crate) fn is_needed(by_keyword: &[IntentMatch], passages: &[Passage], threshold: f32) -> bool {
    let confidence = by_keyword.first().map_or(0.0, |intent| intent.confidence);
    confidence < threshold && passages.iter().any(|passage| !passage.terms.is_empty())
}
