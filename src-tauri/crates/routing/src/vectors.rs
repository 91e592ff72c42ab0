//! Unit vectors from an encoder, and their similarities.

use std::ops::Range;

use crate::encoder::{EncodeError, Encoder};

/// Small enough for every embeddings endpoint, and for an encoder to give up soon when told to.
const BATCH: usize = 32;

/// Rows of unit length, all of one dimension.
pub(crate) struct Vectors(Vec<Vec<f32>>);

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
        let is_sound =
            |row: &Vec<f32>| row.len() == dimension && row.iter().all(|value| value.is_finite());
        let mut all = Vec::with_capacity(texts.len());
        for batch in texts.chunks(BATCH) {
            let rows = encode(&batch.iter().map(AsRef::as_ref).collect::<Vec<_>>())?;
            if dimension == 0 || rows.len() != batch.len() || !rows.iter().all(is_sound) {
                return Err(EncodeError::Malformed {
                    encoder: encoder.name().into(),
                    texts: batch.len(),
                    dimension,
                });
            }
            all.extend(rows);
        }
        Ok(Self::from_rows(all))
    }

    pub(crate) fn from_rows(rows: impl IntoIterator<Item = Vec<f32>>) -> Self {
        let unit = |mut row: Vec<f32>| {
            let length = dot(&row, &row).sqrt().max(f32::EPSILON);
            row.iter_mut().for_each(|value| *value /= length);
            row
        };
        Self(rows.into_iter().map(unit).collect())
    }

    pub(crate) fn centred(mut self, centre: &[f32]) -> Self {
        for row in &mut self.0 {
            row.iter_mut()
                .zip(centre)
                .for_each(|(value, centre)| *value -= centre);
        }
        Self::from_rows(self.0)
    }

    pub(crate) fn row(&self, at: usize) -> &[f32] {
        &self.0[at]
    }

    /// The weighted sum of some rows.
    pub(crate) fn blend(&self, rows: impl Iterator<Item = (usize, f32)>) -> Vec<f32> {
        let mut sum = vec![0.0; self.0.first().map_or(0, Vec::len)];
        for (at, weight) in rows {
            sum.iter_mut()
                .zip(self.row(at))
                .for_each(|(sum, value)| *sum += weight * value);
        }
        sum
    }

    pub(crate) fn mean(&self, rows: Range<usize>) -> Vec<f32> {
        let weight = 1.0 / rows.len() as f32;
        self.blend(rows.map(|at| (at, weight)))
    }

    /// The cosine of a unit vector with each row.
    pub(crate) fn similarities(&self, vector: &[f32]) -> Vec<f32> {
        self.0.iter().map(|row| dot(row, vector)).collect()
    }

    pub(crate) fn add_similarities(&self, vector: &[f32], weight: f32, scores: &mut [f32]) {
        scores
            .iter_mut()
            .zip(&self.0)
            .for_each(|(score, row)| *score += weight * dot(row, vector));
    }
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
    let rest: f32 = left_rest
        .iter()
        .zip(right_rest)
        .map(|(left, right)| left * right)
        .sum();
    sums.iter().sum::<f32>() + rest
}
