//! Turns scores into shares of certainty.

/// Replaces the scores by their softmax, in which "none of these" takes part with the score `doubt`.
/// Returns the score whose share would be 1.
pub(crate) fn into_shares(scores: &mut [f32], doubt: f32) -> f32 {
    let best = scores.iter().copied().fold(doubt, f32::max);
    scores
        .iter_mut()
        .for_each(|score| *score = (*score - best).exp());
    let sum = scores.iter().sum::<f32>() + (doubt - best).exp();
    scores.iter_mut().for_each(|score| *score /= sum);
    best + sum.ln()
}

/// The positions and values of the shares worth following up.
pub(crate) fn above(shares: &[f32], least: f32) -> impl Iterator<Item = (usize, f32)> {
    shares
        .iter()
        .copied()
        .enumerate()
        .filter(move |&(_, share)| share > least)
}

/// The position and value of the largest.
pub(crate) fn largest(values: impl IntoIterator<Item = (usize, f32)>) -> Option<(usize, f32)> {
    values
        .into_iter()
        .reduce(|best, next| if next.1 > best.1 { next } else { best })
}
