//! Reads a request: separates what the user typed from what they pasted, and splits it into steps.

use std::sync::LazyLock;

use crate::intents::IntentMatch;
use crate::text::{self, Term, TermSet};
use crate::{abridge, glossary};

/// A longer request is abridged.
const MAX_BYTES: usize = 4000;
const MAX_STEPS: usize = 7;
const PASTED_WEIGHT: f32 = 0.5;
/// More of a paste than this would drown the question in the encoder.
const PASTED_BYTES: usize = 200;
const JOINTS: [&str; 7] = ["and", "then", "also", "&", "plus", "finally", "afterwards"];
const UNSPACED_STOPS: [char; 4] = ['。', '；', '？', '！'];

static VERBS: LazyLock<TermSet> = LazyLock::new(|| {
    include_str!("../data/verbs.txt")
        .split_whitespace()
        .map(Term::verbatim)
        .collect()
});

/// A stretch of a request that is ranked by itself.
pub(crate) struct Passage {
    /// For the encoder.
    pub(crate) text: String,
    typed_bytes: usize,
    /// Each term once, with its weight.
    pub(crate) terms: Vec<(Term, f32)>,
}

impl Passage {
    fn new<'a>(typed: &'a str, pasted: &'a str) -> Self {
        let terms = |text, weight: f32| {
            glossary::words(text).filter_map(move |word| Some((Term::of(word)?, weight)))
        };
        let terms = weigh(terms(typed, 1.0).chain(terms(pasted, PASTED_WEIGHT)));
        Self {
            text: format!("{typed} {}", text::cut(pasted, PASTED_BYTES))
                .trim()
                .into(),
            typed_bytes: typed.trim().len(),
            terms,
        }
    }

    /// Its text without what was pasted.
    pub(crate) fn typed(&self) -> &str {
        text::cut(&self.text, self.typed_bytes)
    }
}

/// Whether its first word that says anything is a verb.
pub(crate) fn is_an_order(text: &str) -> bool {
    let first = text::words(text).find(|word| Term::of(word).is_some());
    first.is_some_and(|word| VERBS.contains(&Term::verbatim(word)))
}

/// Drops repeats, and gives each word of a long text less weight than one of a short text.
pub(crate) fn weigh(terms: impl Iterator<Item = (Term, f32)>) -> Vec<(Term, f32)> {
    let mut seen = TermSet::default();
    let mut terms: Vec<_> = terms.filter(|&(term, _)| seen.insert(term)).collect();
    let length: f32 = terms.iter().map(|&(_, weight)| weight).sum();
    let scale = (4.0 / length.max(2.0)).powf(0.25);
    terms.iter_mut().for_each(|(_, weight)| *weight *= scale);
    terms
}

pub(crate) fn shorten(request: &str) -> String {
    abridge(request, MAX_BYTES)
}

/// The whole request, then its steps, or its one step without the keywords of its intents.
/// `reword` may replace a typed word.
pub(crate) fn passages(
    request: &str,
    intents: &[IntentMatch],
    reword: impl Fn(&str) -> Option<String>,
) -> Vec<Passage> {
    let (mut typed, mut pasted, mut fenced) = (Vec::new(), Vec::new(), false);
    for line in request.lines().filter(|line| !line.trim().is_empty()) {
        if line.matches("```").count() == 1 {
            fenced = !fenced;
            typed.extend(
                line.split("```")
                    .next()
                    .filter(|before| fenced && !before.trim().is_empty()),
            );
        } else if fenced || looks_pasted(line) {
            pasted.push(line.trim());
        } else {
            typed.push(line);
        }
    }
    if typed.is_empty() {
        std::mem::swap(&mut typed, &mut pasted);
    }
    let typed: Vec<_> = typed
        .into_iter()
        .map(|line| text::replace_words(line, &reword))
        .collect();
    let sentences = typed.iter().flat_map(|line| line.split(UNSPACED_STOPS));
    let mut steps: Vec<_> = sentences.flat_map(steps).collect();
    steps.retain(|step| text::terms(step).next().is_some());
    if steps.iter().any(|step| is_an_order(step)) {
        steps = steps.iter().flat_map(|step| halves(step)).collect();
    }
    if steps.len() > MAX_STEPS {
        steps.drain(MAX_STEPS / 2..steps.len() - MAX_STEPS.div_ceil(2));
    }
    if steps.len() == 1 && pasted.is_empty() {
        steps = Vec::from_iter(without_keywords(&steps[0], intents));
    }
    let whole = Passage::new(&typed.join(" "), &pasted.join(" "));
    std::iter::once(whole)
        .chain(steps.iter().map(|step| Passage::new(step, "")))
        .collect()
}

/// Within a task, "get the gold price and today's headlines" names two things to get.
fn halves(step: &str) -> Vec<String> {
    let says_enough = |half: &str| text::terms(half).count() >= 2;
    let cuts = step.match_indices(" and ");
    let mut cuts = cuts.map(|(at, joint)| [&step[..at], &step[at + joint.len()..]]);
    match cuts.find(|halves| halves.iter().copied().all(says_enough)) {
        Some(halves) => halves.map(String::from).into(),
        None => vec![step.into()],
    }
}

/// Keywords can drown the rest of a sentence: "let the team know about the deployment" is not only about deploying.
fn without_keywords(step: &str, intents: &[IntentMatch]) -> Option<String> {
    let keywords = intents.iter().flat_map(|intent| &intent.keywords);
    let keywords: TermSet = keywords.flat_map(|keyword| text::terms(keyword)).collect();
    let rest: Vec<_> = step
        .split(' ')
        .filter(|word| !text::terms(word).any(|term| keywords.contains(&term)))
        .collect();
    let rest = rest.join(" ");
    (rest != step && text::terms(&rest).count() >= 2).then_some(rest)
}

/// Logs and code are indented, start with a label, or are rich in digits and symbols.
pub(crate) fn looks_pasted(line: &str) -> bool {
    let is_plain = |word: &&str| {
        let mut letters = word.trim_end_matches(['.', ',', '?', '!']).chars();
        letters.all(|letter| letter.is_alphabetic() || letter == '\'' || letter == '’')
    };
    let is_bullet = |word: &&str| {
        matches!(
            word.trim_start_matches(char::is_numeric),
            "-" | "*" | "." | ")"
        )
    };
    let words: Vec<_> = line.split_whitespace().skip_while(is_bullet).collect();
    let is_prose = words.first().is_some_and(is_plain)
        && words.iter().copied().filter(is_plain).count() * 3 >= words.len() * 2;
    let is_unspaced_prose = line.matches(text::is_unspaced).count() * 4 > line.chars().count();
    line.starts_with("  ") || line.starts_with('\t') || !(is_prose || is_unspaced_prose)
}

/// Splits at the end of a sentence, after "then", and where a verb follows a comma or "and".
fn steps(line: &str) -> Vec<String> {
    let is_joint = |word: &str| {
        JOINTS
            .iter()
            .any(|joint| word.trim_end_matches(',').eq_ignore_ascii_case(joint))
    };
    let same_step = |before: &&str, word: &&str| {
        let ends = before.ends_with(['.', ';', '?', '!']) || before.eq_ignore_ascii_case("then");
        !(ends
            || (is_joint(before) || before.ends_with(',')) && VERBS.contains(&Term::verbatim(word)))
    };
    let step = |words: &[&str]| {
        let end = words
            .iter()
            .rposition(|word| !is_joint(word))
            .map_or(0, |last| last + 1);
        words[..end]
            .join(" ")
            .trim_end_matches([',', ';'])
            .to_owned()
    };
    line.split_whitespace()
        .collect::<Vec<_>>()
        .chunk_by(same_step)
        .map(step)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn step_texts(request: &str) -> Vec<String> {
        passages(request, &[], |_| None)
            .into_iter()
            .skip(1)
            .map(|passage| passage.text)
            .collect()
    }

    #[test]
    fn a_verb_starts_a_step_and_a_noun_does_not() {
        assert_eq!(
            step_texts("list users and teams, email Bo and then close it"),
            ["list users and teams", "email Bo", "close it"]
        );
        assert!(step_texts("list users and teams").is_empty());
    }

    #[test]
    fn two_things_to_get_are_two_steps_but_two_things_to_ask_about_are_not() {
        assert_eq!(
            step_texts("get the gold price and local news"),
            ["get the gold price", "local news"]
        );
        assert!(step_texts("how are gold prices and local news related").is_empty());
    }

    #[test]
    fn chinese_is_split_at_its_own_stops_and_is_no_paste() {
        assert_eq!(
            step_texts("TypeError: x is null\n查一下NVDA的股价。画成折线图"),
            ["查一下NVDA的股价", "画成折线图"]
        );
    }

    #[test]
    fn each_item_of_a_list_is_a_step() {
        assert_eq!(
            step_texts("- merge it\r\n- tell the team"),
            ["- merge it", "- tell the team"]
        );
    }

    #[test]
    fn the_question_is_separated_from_a_paste() {
        let request =
            "TypeError: x is null\n    at f (a.js:1)\n```\nplain words here\n```\nfile a bug";
        assert_eq!(step_texts(request), ["file a bug"]);
    }

    #[test]
    fn a_long_request_keeps_both_ends() {
        let short = shorten(&format!("first {} last", "é".repeat(100_000)));
        assert!(
            short.len() <= MAX_BYTES + 1 && short.starts_with("first") && short.ends_with("last")
        );
    }
}
