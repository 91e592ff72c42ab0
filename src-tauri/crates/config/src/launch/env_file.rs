//! Reading an `envFile`.
//!
//! Values are literal, as in Node's dotenv, for which such files are written. The dotenv crates
//! expand `$`, which would silently change a password, and quote the line in their errors.

use std::path::Path;

use crate::{jsonc, read_text};

const MAX_BYTES: usize = 1 << 20;

/// The error is the reason alone, and never quotes the file.
pub(super) fn read(path: &Path) -> Result<Vec<(String, String)>, String> {
    let text = read_text(path, MAX_BYTES).map_err(|error| error.to_string())?;
    parse(&text.ok_or("it does not exist")?)
}

fn parse(text: &str) -> Result<Vec<(String, String)>, String> {
    let mut variables = Vec::new();
    let mut lines = jsonc::without_bom(text).lines().zip(1..);
    while let Some((line, number)) = lines.next() {
        let line = line.trim_start();
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let (name, value) = (line.strip_prefix("export ").unwrap_or(line).split_once('='))
            .map(|(name, value)| (name.trim(), value.trim_start()))
            .filter(|(name, _)| !name.is_empty() && !name.contains(char::is_whitespace))
            .ok_or_else(|| format!("line {number} is not NAME=value"))?;
        let value = match value.chars().next() {
            Some(quote @ ('"' | '\'' | '`')) => {
                let mut quoted = value[1..].to_owned();
                let mut searched = 0;
                let end = loop {
                    let closing = quoted[searched..]
                        .match_indices(quote)
                        .map(|(at, _)| searched + at);
                    if let Some(end) = closing
                        .into_iter()
                        .find(|&at| quote != '"' || !quoted[..at].ends_with('\\'))
                    {
                        break end;
                    }
                    let unclosed = || format!("the quote on line {number} is never closed");
                    searched = quoted.len();
                    quoted.extend(["\n", lines.next().ok_or_else(unclosed)?.0]);
                };
                quoted.truncate(end);
                if quote == '"' {
                    quoted.replace("\\n", "\n").replace("\\\"", "\"")
                } else {
                    quoted
                }
            }
            _ => value
                .split(" #")
                .next()
                .unwrap_or_default()
                .trim_end()
                .to_owned(),
        };
        variables.push((name.to_owned(), value));
    }
    Ok(variables)
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn values_are_literal_however_they_are_quoted() {
        let text = "\u{feff}# note\r\nexport A = pa$$word # why\r\nB='x # y'\r\nC=\"one\r\ntwo\\n\\\"3\\\"\"\r\nD=two words\r\nE=";
        let values: Vec<_> = parse(text)
            .unwrap()
            .into_iter()
            .map(|(name, value)| format!("{name}:{value}"))
            .collect();
        assert_eq!(
            values,
            [
                "A:pa$$word",
                "B:x # y",
                "C:one\ntwo\n\"3\"",
                "D:two words",
                "E:"
            ]
        );
    }

    #[test]
    fn a_quote_may_close_at_once_or_lines_later() {
        let values = parse("A=\"\"\nB='é\n\n'").unwrap();
        assert_eq!((values[0].1.as_str(), values[1].1.as_str()), ("", "é\n\n"));
    }

    #[test]
    fn an_error_names_the_line_without_quoting_it() {
        assert_eq!(
            parse("A=1\nhunter2").unwrap_err(),
            "line 2 is not NAME=value"
        );
        assert_eq!(
            parse("A=\"hunter2").unwrap_err(),
            "the quote on line 1 is never closed"
        );
    }
}
