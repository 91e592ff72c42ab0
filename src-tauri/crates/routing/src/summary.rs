//! Says in one line what a server is for.

use crate::index::Index;
use crate::knowledge::KNOWLEDGE;
use crate::shares::above;
use crate::text;

const MAX_BYTES: usize = 140;

/// The user's words; else the kinds of work that its tools do; else its own words; else its tools' names.
pub(crate) fn of(index: &Index, position: usize) -> String {
    let server = &index.servers[position];
    let mut kinds: Vec<_> = above(&index.ties.servers[position], 0.15).collect();
    kinds.sort_by(|a, b| b.1.total_cmp(&a.1));
    let line = if !server.hints.is_empty() {
        server.hints.clone()
    } else if let Some(&(first, share)) = kinds.first()
        && share > 0.6
        && kinds.get(1).is_none_or(|&(_, next)| next < share / 2.0)
    {
        KNOWLEDGE.kinds[first].about.into()
    } else if kinds.iter().map(|&(_, share)| share).sum::<f32>() > 0.6 {
        kinds
            .iter()
            .map(|&(kind, _)| KNOWLEDGE.kinds[kind].name)
            .collect::<Vec<_>>()
            .join(", ")
    } else if !server.introduction.is_empty() {
        server.introduction.clone()
    } else if let [only] = &index.tools[server.tools.clone()] {
        [text::first_sentence(&only.gist), &only.label]
            .into_iter()
            .find(|text| !text.is_empty())
            .unwrap_or_default()
            .into()
    } else {
        let labels = index.tools[server.tools.clone()]
            .iter()
            .take(8)
            .map(|tool| &*tool.label);
        labels.collect::<Vec<_>>().join(", ")
    };
    text::one_line(&line, MAX_BYTES)
}
