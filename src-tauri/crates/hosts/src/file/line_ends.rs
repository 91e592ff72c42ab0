//! Giving an edited text the line ends and the byte order mark that its file had.

use std::collections::HashMap;

pub(super) const BOM: &str = "\u{feff}";

/// `text` has no BOM, only LF, and a last line break.
pub(super) fn saved_like(original: &str, mut text: String) -> String {
    if !original.is_empty() && !original.ends_with('\n') && text.ends_with('\n') {
        text.pop();
    }
    if original.contains("\r\n") {
        text = with_line_ends_of(original.trim_start_matches(BOM), &text);
    }
    if original.starts_with(BOM) {
        format!("{BOM}{text}")
    } else {
        text
    }
}

/// Ends each line as the original ended it, and new lines with CRLF.
fn with_line_ends_of(original: &str, text: &str) -> String {
    let content = |line: &str| line.trim_end_matches(['\r', '\n']).to_owned();
    let mut originals: HashMap<_, Vec<_>> = HashMap::new();
    for line in original
        .split_inclusive('\n')
        .rev()
        .filter(|line| line.ends_with('\n'))
    {
        originals.entry(content(line)).or_default().push(line);
    }
    let lines = text.split_inclusive('\n').map(|line| {
        if !line.ends_with('\n') {
            return line.to_owned();
        }
        let known = originals.get_mut(&content(line)).and_then(Vec::pop);
        known.map_or_else(|| content(line) + "\r\n", str::to_owned)
    });
    lines.collect()
}
