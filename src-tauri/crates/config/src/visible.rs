//! Showing a stranger's text to the user who has to judge it.

/// Spells out the characters that would hide or reorder text, as `\u{202e}`. Line breaks become `\n`.
pub fn visible_text(text: &str) -> String {
    let spell = |character: char| match character {
        '"' | '\'' | '\\' | '\t' => character.to_string(),
        // Letters and marks by Unicode's account, which show nothing all the same.
        '\u{34f}'
        | '\u{115f}'..='\u{1160}'
        | '\u{2800}'
        | '\u{3164}'
        | '\u{fe00}'..='\u{fe0f}'
        | '\u{ffa0}'
        | '\u{e0100}'..='\u{e01ef}' => character.escape_unicode().to_string(),
        // After a letter, an accent is left as it is.
        _ => format!("a{character}").escape_debug().skip(1).collect(),
    };
    text.chars().map(spell).collect()
}

#[test]
fn only_what_cannot_be_seen_is_spelt_out() {
    let ordinary = "naïve \"हिन्दी\" 日本 C:\\x";
    assert_eq!(visible_text(ordinary), ordinary);
    assert_eq!(
        visible_text("a\u{200b}\u{e0041}\u{fe0f}\u{1b}\n"),
        r"a\u{200b}\u{e0041}\u{fe0f}\u{1b}\n"
    );
}
