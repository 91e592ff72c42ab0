//! Patterns in which `*` stands for any text.

use wildmatch::WildMatch;

pub(super) fn matches(pattern: &str, text: &str) -> bool {
    WildMatch::new(pattern).matches(text)
}

/// The patterns that the rest of a name must match, for a name that starts with `start`.
pub(super) fn after(pattern: &str, start: &str) -> Vec<String> {
    let cuts = pattern.char_indices().map(|(cut, _)| cut);
    let mut rests: Vec<String> = Vec::new();
    for cut in cuts {
        // A star may reach across the cut.
        let is_star = pattern[cut..].starts_with('*');
        let (head, rest) = (&pattern[..cut + usize::from(is_star)], &pattern[cut..]);
        if matches(head, start) && !rests.iter().any(|known| known == rest) {
            rests.push(rest.to_owned());
        }
    }
    if rests.iter().any(|rest| rest == "*") {
        rests = vec!["*".to_owned()];
    }
    rests
}

/// Whether some name matches both.
pub(super) fn overlap(one: &str, other: &str) -> bool {
    fn ends(pattern: &str) -> Option<(&str, &str)> {
        Some((pattern.split_once('*')?.0, pattern.rsplit_once('*')?.1))
    }
    match (ends(one), ends(other)) {
        (Some((a, y)), Some((b, z))) => {
            (a.starts_with(b) || b.starts_with(a)) && (y.ends_with(z) || z.ends_with(y))
        }
        _ => matches(one, other) || matches(other, one),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

        #[test]
        fn cutting_off_the_start_changes_no_verdict(
            pattern in "[aé_*]{0,5}", start in "[aé_]{1,3}", rest in "[aé_]{1,3}",
        ) {
            prop_assert_eq!(
                after(&pattern, &start).iter().any(|pattern| matches(pattern, &rest)),
                matches(&pattern, &format!("{start}{rest}"))
            );
        }
    }
}
