//! The model's WordPiece tokenizer, put together from parts because `rten_text::Tokenizer` is not `Sync`.

use std::collections::HashMap;
use std::error::Error;
use std::path::Path;

use rten_text::models::{Model, WordPiece};
use rten_text::normalizers::{self, BertOptions, Normalizer};
use rten_text::pre_tokenizers::{self, PreTokenizer};
use serde::Deserialize;

/// The length that the model was trained on.
const MAX_TOKENS: usize = 128;

#[derive(Deserialize)]
struct TokenizerFile {
    model: Vocabulary,
}

#[derive(Deserialize)]
struct Vocabulary {
    vocab: HashMap<String, u32>,
}

pub(crate) struct Tokenizer {
    pieces: WordPiece,
    start: u32,
    end: u32,
}

impl Tokenizer {
    pub(crate) fn load(path: &Path) -> Result<Self, Box<dyn Error>> {
        let vocabulary = serde_json::from_slice::<TokenizerFile>(&std::fs::read(path)?)?
            .model
            .vocab;
        let id = |token| {
            vocabulary
                .get(token)
                .copied()
                .ok_or("it is not a BERT vocabulary")
        };
        Ok(Self {
            start: id("[CLS]")?,
            end: id("[SEP]")?,
            pieces: WordPiece::from_vocab(vocabulary, Default::default()),
        })
    }

    /// The ids of the text's first tokens, between the start and end marks.
    pub(crate) fn ids(&self, text: &str) -> Result<Vec<i32>, Box<dyn Error>> {
        let normalizer = normalizers::Bert::new(BertOptions {
            lowercase: true,
            strip_accents: true,
        });
        let (text, _) = normalizer.normalize(&text[..text.floor_char_boundary(MAX_TOKENS * 16)])?;
        let mut ids = vec![self.start];
        for word in pre_tokenizers::Bert::new().pre_tokenize(&text)? {
            ids.extend(self.pieces.encode(word)?);
        }
        ids.truncate(MAX_TOKENS - 1);
        ids.push(self.end);
        Ok(ids.into_iter().map(u32::cast_signed).collect())
    }
}
