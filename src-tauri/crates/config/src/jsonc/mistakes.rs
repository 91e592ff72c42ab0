//! Naming the cause of a syntax error, where the parser sees only an unexpected token.

use jsonc_parser::errors::ParseError;

use super::SyntaxError;

pub(crate) const FENCES: [&str; 2] = ["```", "~~~"];
const AS_JSON: &str = r#"{"mcpServers": {"NAME": {"command": "…", "args": ["…"]}}}"#;

/// A format in which other programs keep their servers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum OtherFormat {
    Toml,
    Yaml,
}

impl OtherFormat {
    /// Judges by the first line that is no comment.
    pub fn of(text: &str) -> Option<Self> {
        let mut lines = text.lines().map(str::trim);
        let line = lines.find(|line| !line.is_empty() && !line.starts_with('#'))?;
        let after_key = |line: &'_ str, separator: &str| {
            let rest = line.trim_start_matches(is_key_char);
            let value = rest.strip_prefix(separator);
            rest.len() < line.len() && value.is_some_and(|it| it.is_empty() || it.starts_with(' '))
        };
        if is_toml_header(line) || after_key(line, " =") {
            Some(Self::Toml)
        } else {
            (line == "---" || after_key(line.trim_start_matches("- "), ":")).then_some(Self::Yaml)
        }
    }

    pub fn advice(self) -> String {
        match self {
            Self::Toml => format!(
                "this is TOML, not JSON; paste a [mcp_servers.NAME] table into Add server, or write it as {AS_JSON}"
            ),
            Self::Yaml => format!("this is YAML, not JSON; write it as {AS_JSON}"),
        }
    }
}

fn is_key_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_-.".contains(c)
}

fn is_toml_header(line: &str) -> bool {
    let inside = line.strip_prefix('[').and_then(|it| it.split_once(']'));
    inside.is_some_and(|(name, after)| {
        let name = name.trim_start_matches('[').trim();
        let after = after.trim_start_matches(']').trim();
        name.starts_with(|c: char| c.is_ascii_alphabetic())
            && (after.is_empty() || after.starts_with('#'))
    })
}

pub(super) fn explain(text: &str, error: &ParseError) -> SyntaxError {
    let offset = text.floor_char_boundary(error.range().start);
    if let Some(fence) = line_that(text, |line| FENCES.iter().any(|it| line.starts_with(it))) {
        let message =
            "this line is a Markdown code fence; keep only what stands between the two fence lines";
        return SyntaxError::at(text, fence, message);
    }
    let (start, rest) = (text.trim_start(), &text[offset..]);
    let line_start = text[..offset].rfind('\n').map_or(0, |newline| newline + 1);
    let line = text[line_start..].lines().next().unwrap_or_default();
    let found = error.kind().to_string().to_lowercase();
    let message = if let Some(format) = OtherFormat::of(text) {
        format.advice()
    } else if is_toml_header(line.trim()) {
        OtherFormat::Toml.advice()
    } else if found.contains("escape") {
        format!(r"{found}; write each \ of a Windows path as \\ or /")
    } else if found.contains("nesting") {
        format!("{found}; the limit is 512 levels")
    } else if rest.starts_with(['“', '”', '„', '‘', '’']) {
        "a curly quote; use a straight \" instead".to_owned()
    } else if rest.starts_with('#') {
        "a comment begins with // here, not with #".to_owned()
    } else if rest.starts_with("...") || rest.starts_with('…') {
        "these dots stand for what an example left out; delete them".to_owned()
    } else if start.starts_with('"') {
        "the outer braces are missing; put { before all of this, and } after it".to_owned()
    } else if !start.starts_with(['{', '[', '/']) {
        format!("the text must begin with {{, as in {AS_JSON}")
    } else if found == "unexpected token" && rest.starts_with(char::is_alphabetic) {
        "a word without quotes; only numbers, true, false and null go without them".to_owned()
    } else {
        found
    };
    SyntaxError::at(text, offset, message)
}

/// Where the first such line begins. It is judged without its indentation.
fn line_that(text: &str, matches: impl Fn(&str) -> bool) -> Option<usize> {
    let mut start = 0;
    text.split_inclusive('\n').find_map(|line| {
        start += line.len();
        matches(line.trim_start()).then(|| start - line.len())
    })
}
