//! Reads the JSON that JavaScript and Python write, and that serde refuses.

use std::borrow::Cow;

use serde::Deserialize;

const ESCAPE_LENGTH: usize = r"\ud83d".len();

/// Parses JSON, with U+FFFD for each half of a surrogate pair that stands alone.
pub(crate) fn read<'a, T: Deserialize<'a>>(text: &'a str) -> serde_json::Result<T> {
    serde_json::from_str(text).or_else(|error| match whole_characters(text) {
        Cow::Borrowed(_) => Err(error),
        // Through a reader, as `T` may not borrow from the mended text.
        Cow::Owned(mended) => T::deserialize(&mut serde_json::Deserializer::from_reader(
            mended.as_bytes(),
        )),
    })
}

/// Replaces each lone half of a surrogate pair, which is what cutting a string in an emoji leaves.
pub(crate) fn whole_characters(json: &str) -> Cow<'_, str> {
    let unit_at = |at: usize| {
        let digits = json.get(at..at + ESCAPE_LENGTH)?.strip_prefix(r"\u")?;
        u16::from_str_radix(digits, 16).ok()
    };
    let (mut mended, mut next) = (Cow::Borrowed(json), 0);
    for at in memchr::memchr_iter(b'\\', json.as_bytes()) {
        if at < next {
            continue;
        }
        next = at + 2;
        match (unit_at(at), unit_at(at + ESCAPE_LENGTH)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => next = at + 2 * ESCAPE_LENGTH,
            (Some(0xd800..0xe000), _) => mended
                .to_mut()
                .replace_range(at..at + ESCAPE_LENGTH, r"\ufffd"),
            _ => {}
        }
    }
    mended
}

/// The text with `null` for each `NaN` and `Infinity` outside of strings; `None` if it has none.
pub(super) fn finite_numbers(json: &str) -> Option<String> {
    let (mut mended, mut copied) = (String::new(), 0);
    let (mut in_string, mut escaped) = (false, false);
    for (at, byte) in json.bytes().enumerate() {
        match byte {
            _ if escaped => escaped = false,
            b'\\' if in_string => escaped = true,
            b'"' => in_string = !in_string,
            b'N' | b'I' | b'-' if !in_string && at >= copied => {
                let words = ["NaN", "Infinity", "-Infinity"];
                if let Some(word) = words.iter().find(|word| json[at..].starts_with(**word)) {
                    mended.extend([&json[copied..at], "null"]);
                    copied = at + word.len();
                }
            }
            _ => {}
        }
    }
    (copied > 0).then(|| mended + &json[copied..])
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_utf16_reads_as_its_lossy_form(
            units in prop::collection::vec(prop_oneof![0xd7fe..0xe002u16, Just(0x5c), Just(0x75)], 0..8),
        ) {
            let escape = |unit: &u16| match unit {
                0x5c => r"\\".to_owned(),
                0x75 => "ud83d".to_owned(),
                _ => format!(r"\u{unit:04X}"),
            };
            let json = format!("\"{}\"", units.iter().map(escape).collect::<String>());
            let expected = String::from_utf16_lossy(&units).replace('u', "ud83d");
            prop_assert_eq!(read::<String>(&json).unwrap(), expected);
        }
    }

    #[test]
    fn only_numbers_outside_strings_become_null() {
        let mended = finite_numbers(r#"[NaN,"\"NaN",-Infinity,-1,Infinity]"#);
        assert_eq!(mended.unwrap(), r#"[null,"\"NaN",null,-1,null]"#);
        assert_eq!(finite_numbers(r#"{"NaN":"Infinity"}"#), None);
    }
}
