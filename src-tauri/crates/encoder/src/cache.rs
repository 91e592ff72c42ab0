//! Wraps an encoder so that each tool description and example is encoded once.

use std::fs;
use std::path::{Path, PathBuf};

use mcp_router_routing::{EncodeError, Encoder};
use sha2::{Digest, Sha256};

use crate::store::{self, Key, Store};

/// Room for 5,000 tools at 1,536 dimensions.
const MAX_BYTES: i64 = 128 << 20;

/// An encoder whose vectors are kept on disk, by encoder and content. Queries pass through and leave no trace.
///
/// When the cache cannot be read or written, the encoder works without it.
pub struct CachedEncoder<E> {
    encoder: E,
    path: PathBuf,
}

impl<E: Encoder> CachedEncoder<E> {
    /// Keeps the vectors in `embeddings.db` in the folder, which is made if it is missing.
    pub fn new(encoder: E, folder: &Path) -> Self {
        if let Err(error) = fs::create_dir_all(folder) {
            tracing::warn!("could not make {}: {error}", folder.display());
        }
        Self {
            encoder,
            path: folder.join("embeddings.db"),
        }
    }

    fn key(&self, text: &str) -> Key {
        Sha256::digest(format!("{}\0{}\0{text}", self.name(), self.dimension())).into()
    }

    fn with_store<T>(&self, work: impl FnOnce(&mut Store) -> rusqlite::Result<T>) -> Option<T> {
        let report = |error: &rusqlite::Error| {
            tracing::warn!("could not use {}: {error}", self.path.display());
            if store::is_damage(error) {
                let _ = fs::remove_file(&self.path);
            }
        };
        Store::open(&self.path)
            .and_then(|mut store| work(&mut store))
            .inspect_err(report)
            .ok()
    }

    fn is_sound(&self, vector: &[f32]) -> bool {
        vector.len() == self.dimension() && vector.iter().all(|value| value.is_finite())
    }
}

impl<E: Encoder> Encoder for CachedEncoder<E> {
    fn name(&self) -> &str {
        self.encoder.name()
    }

    fn dimension(&self) -> usize {
        self.encoder.dimension()
    }

    fn encode(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, EncodeError> {
        let keys: Vec<_> = texts.iter().map(|text| self.key(text)).collect();
        let cached = self
            .with_store(|store| store.get(&keys))
            .unwrap_or_else(|| vec![None; texts.len()]);
        let mut vectors: Vec<_> = cached.into_iter().map(Option::unwrap_or_default).collect();
        let missing: Vec<_> = (0..texts.len())
            .filter(|&at| !self.is_sound(&vectors[at]))
            .collect();
        if !missing.is_empty() {
            let fresh = self
                .encoder
                .encode(&missing.iter().map(|&at| texts[at]).collect::<Vec<_>>())?;
            self.with_store(|store| {
                store.put(missing.iter().map(|&at| keys[at]).zip(&fresh), MAX_BYTES)
            });
            missing
                .into_iter()
                .zip(fresh)
                .for_each(|(at, vector)| vectors[at] = vector);
        }
        Ok(vectors)
    }

    fn encode_query(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, EncodeError> {
        self.encoder.encode_query(texts)
    }
}
