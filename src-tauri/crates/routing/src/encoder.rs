//! The trait through which the crate reaches a sentence encoder.

/// Turns sentences into vectors that lie close together when the sentences mean the same.
///
/// Calls block, so make them from a thread that may. Vectors need not have unit length.
pub trait Encoder: Send + Sync {
    /// Identifies the model: encoders of the same name give the same vectors.
    fn name(&self) -> &str;

    /// The length of every vector.
    fn dimension(&self) -> usize;

    /// One vector for each text, in order. The texts describe tools or are examples, and may be cached.
    fn encode(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, EncodeError>;

    /// The same for a user's words, which must not be stored, and for which somebody is waiting.
    fn encode_query(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, EncodeError> {
        self.encode(texts)
    }
}

/// Why an [`Encoder`] gave no usable vectors.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EncodeError {
    /// The encoder's own failure. The message must not quote the texts.
    #[error("{0}")]
    Failed(String),
    /// The answer was not what was asked for.
    #[error(
        "the encoder {encoder} did not give {texts} vectors of {dimension} finite numbers; check that it is an embedding model"
    )]
    Malformed {
        /// The encoder's name.
        encoder: String,
        /// How many texts it was given.
        texts: usize,
        /// The dimension that it declares.
        dimension: usize,
    },
}

impl EncodeError {
    /// A stable name for the kind of failure.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Failed(_) => "encoder_failed",
            Self::Malformed { .. } => "encoder_malformed",
        }
    }
}
