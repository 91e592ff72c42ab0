//! What the tools of an index mean, according to an encoder.

use std::sync::Arc;

use crate::encoder::EncodeError;
use crate::hybrid::HybridClassifier;
use crate::index::Index;
use crate::vectors::Vectors;

/// The vectors of one [`Index`]. Any other index ignores them.
pub struct SemanticIndex {
    pub(crate) index: Arc<Index>,
    pub(crate) classifier: Arc<HybridClassifier>,
    pub(crate) tools: Vectors,
}

impl SemanticIndex {
    /// Encodes every tool, which takes seconds unless the encoder has a cache.
    pub fn new(index: Arc<Index>, classifier: Arc<HybridClassifier>) -> Result<Self, EncodeError> {
        let texts: Vec<_> = index.tools.iter().map(|tool| &tool.gist).collect();
        let tools = Vectors::of_documents(&*classifier.encoder, &texts)?;
        Ok(Self {
            index,
            classifier,
            tools,
        })
    }
}
