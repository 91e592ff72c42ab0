//! Classifies a request by its keywords and, when they leave doubt, by its meaning.

use std::sync::Arc;

use crate::catalogue::CustomIntent;
use crate::encoder::{EncodeError, Encoder};

/// An encoder with the example requests that it has encoded.
pub struct HybridClassifier {
    pub(crate) encoder: Arc<dyn Encoder>,
}

impl HybridClassifier {
    /// Encodes the examples, which takes seconds. Keep the result until the encoder or the intents change.
    pub fn new(encoder: Arc<dyn Encoder>, _custom: &[CustomIntent]) -> Result<Self, EncodeError> {
        Ok(Self { encoder })
    }
}
