//! Unit vectors from an encoder, and their similarities.

use crate::encoder::{EncodeError, Encoder};

/// Small enough for every embeddings endpoint, and for an encoder to give up soon when told to.
const BATCH: usize = 32;

/// Rows of unit length.
pub(crate) struct Vectors {
    values: Vec<f32>,
    dimension: usize,
}

impl Vectors {
    pub(crate) fn of_documents(
        encoder: &dyn Encoder,
        texts: &[impl AsRef<str>],
    ) -> Result<Self, EncodeError> {
        Self::collect(encoder, texts, |batch| encoder.encode(batch))
    }

    pub(crate) fn of_queries(
        encoder: &dyn Encoder,
        texts: &[impl AsRef<str>],
    ) -> Result<Self, EncodeError> {
        Self::collect(encoder, texts, |batch| encoder.encode_query(batch))
    }

    fn collect(
        encoder: &dyn Encoder,
        texts: &[impl AsRef<str>],
        encode: impl Fn(&[&str]) -> Result<Vec<Vec<f32>>, EncodeError>,
    ) -> Result<Self, EncodeError> {
        let dimension = encoder.dimension();
        let mut values = Vec::with_capacity(texts.len() * dimension);
        for batch in texts.chunks(BATCH) {
            let rows = encode(&batch.iter().map(AsRef::as_ref).collect::<Vec<_>>())?;
            let is_sound = |row: &Vec<f32>| {
                row.len() == dimension && row.iter().all(|value| value.is_finite())
            };
            if dimension == 0 || rows.len() != batch.len() || !rows.iter().all(is_sound) {
                return Err(EncodeError::Malformed {
                    encoder: encoder.name().into(),
                    texts: batch.len(),
                    dimension,
                });
            }
            values.extend(rows.into_iter().flat_map(unit));
        }
        Ok(Self { values, dimension })
    }

    pub(crate) fn row(&self, at: usize) -> &[f32] {
        &self.values[at * self.dimension..][..self.dimension]
    }

    /// The cosine of a unit vector with each row.
    pub(crate) fn similarities(&self, vector: &[f32]) -> Vec<f32> {
        self.values
            .chunks_exact(self.dimension.max(1))
            .map(|row| dot(row, vector))
            .collect()
    }
}

pub(crate) fn unit(mut vector: Vec<f32>) -> Vec<f32> {
    let length = dot(&vector, &vector).sqrt().max(f32::MIN_POSITIVE);
    vector.iter_mut().for_each(|value| *value /= length);
    vector
}

pub(crate) fn dot(left: &[f32], right: &[f32]) -> f32 {
    // Separate sums let the compiler use SIMD.
    let ((left, left_rest), (right, right_rest)) =
        (left.as_chunks::<16>(), right.as_chunks::<16>());
    let mut sums = [0.0; 16];
    for (left, right) in left.iter().zip(right) {
        for lane in 0..16 {
            sums[lane] += left[lane] * right[lane];
        }
    }
    sums.iter().sum::<f32>()
        + left_rest
            .iter()
            .zip(right_rest)
            .map(|(left, right)| left * right)
            .sum::<f32>()
}
