//! One answer within the limit. Hosts show the model either its text or its structure, so each has it all.

use serde::Serialize;
use serde_json::json;

use super::kept::MAX_BYTES;
use crate::wire::{self, Json};

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Page {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// Of the whole, in bytes.
    pub size: usize,
    pub offset: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_offset: Option<usize>,
    pub note: String,
    pub text: String,
}

impl Page {
    /// As much of `whole` from `offset` as fits. `reader` is what the model calls `read_result`, and
    /// `aside` ends the note.
    pub fn of(
        whole: &str,
        offset: usize,
        limit: usize,
        id: Option<&str>,
        [reader, aside]: [&str; 2],
    ) -> Self {
        let (size, offset) = (whole.len(), whole.floor_char_boundary(offset));
        let ending_at = |end: usize| {
            let next_offset = Some(end).filter(|end| *end < size && id.is_some());
            let advice = match (id, next_offset) {
                (None, _) => format!("The rest was not kept, being over {} MiB.", MAX_BYTES >> 20),
                (Some(_), None) => "That is the end.".to_owned(),
                (Some(id), Some(next)) => {
                    format!(
                        "For more, call {reader} with id {id} and offset {next}, or with search or pointer."
                    )
                }
            };
            Self {
                id: id.map(str::to_owned),
                size,
                offset,
                next_offset,
                note: format!("[Bytes {offset} to {end} of {size}. {advice}{aside}]"),
                text: String::new(),
            }
        };
        // No page has a longer note than the one that ends just short of the whole.
        let mut bytes = ending_at(size.saturating_sub(1)).bytes();
        let rest = &whole[offset..];
        let overflows = |character| {
            bytes += bytes_in_json(character);
            bytes > limit
        };
        let length = rest.find(overflows).unwrap_or(rest.len());
        Self {
            text: rest[..length].to_owned(),
            ..ending_at(offset + length)
        }
    }

    /// Of its structure, which is longer than its text.
    pub fn bytes(&self) -> usize {
        wire::json(self).get().len()
    }

    /// The note is a block of its own, so that the pages join into the original.
    pub fn blocks(&self) -> Vec<Json> {
        let texts = [&self.text, &self.note]
            .into_iter()
            .filter(|text| !text.is_empty());
        texts
            .map(|text| wire::json(&json!({ "type": "text", "text": text })))
            .collect()
    }

    pub fn to_result(&self) -> Json {
        let result = wire::Object::default().with("content", &self.blocks());
        result.with("structuredContent", self).to_json()
    }
}

fn bytes_in_json(character: char) -> usize {
    match character {
        '"' | '\\' | '\n' | '\r' | '\t' | '\u{8}' | '\u{c}' => 2,
        '\0'..='\u{1f}' => 6,
        other => other.len_utf8(),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 60, rng_seed: proptest::test_runner::RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

        #[test]
        fn pages_keep_to_the_limit_and_join_into_the_original(
            pieces in prop::collection::vec((prop::sample::select(&["a", "é", "😀", "\n", "\"", "\u{1}"][..]), 1..400usize), 1..12),
            limit in 500..1500usize,
        ) {
            let whole: String = pieces.iter().map(|(piece, times)| piece.repeat(*times)).collect();
            let (mut joined, mut next) = (String::new(), Some(0));
            while let Some(offset) = next {
                let page = Page::of(&whole, offset, limit, Some("0123456789ab"), ["mcp__router__read_result", " An aside."]);
                prop_assert!(page.bytes() <= limit && !page.text.is_empty());
                joined += &page.text;
                next = page.next_offset;
            }
            prop_assert_eq!(joined, whole);
        }
    }
}
