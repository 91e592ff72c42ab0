//! Making entries of what a user pastes: a README's JSON or TOML, a command line, an address
//! or an install link.

mod command;
mod json;
mod link;
mod naming;
mod toml;

use serde::Serialize;
use serde_json::{Map, Value};
use ts_rs::TS;

use crate::jsonc::{FENCES, OtherFormat, SyntaxError, without_bom};
use crate::model::address::missing_scheme;
use crate::{Entry, EntryError};

const MAX_PASTE_BYTES: usize = 256 << 10;

/// A valid entry that is not saved yet.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Draft {
    pub name: String,
    pub entry: Value,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PasteError {
    #[error("no server was found in that; paste a README's JSON, a command line or an address")]
    NoServer,
    #[error("that is larger than the limit of 256 KiB; paste only the server's entry")]
    TooLarge,
    #[error("that is not valid JSON: {0}")]
    Syntax(#[from] SyntaxError),
    #[error("the command line has a quote that is never closed")]
    OpenQuote,
    #[error("that is more than one command; paste only the one that starts the server")]
    SeveralCommands,
    #[error("{name}: {source}")]
    Entry { name: String, source: EntryError },
}

impl PasteError {
    pub fn code(&self) -> &'static str {
        match self {
            Self::NoServer => "paste_no_server",
            Self::TooLarge => "paste_too_large",
            Self::Syntax(_) => "paste_syntax",
            Self::OpenQuote => "paste_open_quote",
            Self::SeveralCommands => "paste_several_commands",
            Self::Entry { source, .. } => source.code(),
        }
    }
}

/// An entry as it was found, with its name if it came with one.
type Found = (Option<String>, Map<String, Value>);

/// Finds the servers in a pasted text, and names those that have no name.
///
/// ```
/// let drafts = mcp_router_config::parse_pasted("npx -y @playwright/mcp@latest")?;
/// assert_eq!(drafts[0].name, "playwright");
/// assert_eq!(drafts[0].entry["args"][1], "@playwright/mcp@latest");
/// # Ok::<(), mcp_router_config::PasteError>(())
/// ```
pub fn parse_pasted(text: &str) -> Result<Vec<Draft>, PasteError> {
    if text.len() > MAX_PASTE_BYTES {
        return Err(PasteError::TooLarge);
    }
    // Web pages indent with no-break spaces.
    let text = without_bom(text)
        .replace('\u{a0}', " ")
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    let text = unfenced(&text);
    let found = match OtherFormat::of(text) {
        _ if let Some(linked) = link::servers(text) => linked?,
        Some(OtherFormat::Toml) => toml::servers(text)?,
        Some(format) => return Err(SyntaxError::at(text, 0, format.advice()).into()),
        None if is_json(text) => json::servers(text)?,
        None => command::servers(text)?,
    };
    if found.is_empty() {
        return Err(PasteError::NoServer);
    }
    found.into_iter().map(draft).collect()
}

fn is_json(text: &str) -> bool {
    let is_address = missing_scheme(text).is_some();
    (text.starts_with(['{', '[', '“']) && !is_address)
        || ["//", "/*"].iter().any(|comment| text.starts_with(comment))
        || (text.strip_prefix('"').and_then(|rest| rest.split_once('"')))
            .is_some_and(|(_, after_key)| after_key.trim_start().starts_with(':'))
}

/// The inside of the first Markdown code block, or all of the text.
fn unfenced(text: &str) -> &str {
    let is_in_json = |before: &str| {
        before
            .lines()
            .next_back()
            .is_some_and(|it| it.contains('"'))
    };
    let fences = FENCES.iter().filter_map(|fence| {
        let (before, rest) = text.split_once(fence)?;
        Some((before, rest, fence)).filter(|_| before.ends_with('\n') || !is_in_json(before))
    });
    let text = match fences.min_by_key(|(before, ..)| before.len()) {
        // The copy began after the opening fence.
        Some((before, rest, _)) if rest.trim_matches(['`', '~', ' ', '\n']).is_empty() => before,
        Some((_, rest, fence)) => {
            let block = rest.split(fence).next().unwrap_or(rest);
            block.split_once('\n').map_or(block, |(_, code)| code)
        }
        None => text,
    };
    let text = text.trim();
    text.strip_prefix('`')
        .and_then(|text| text.strip_suffix('`'))
        .unwrap_or(text)
}

fn draft((name, entry): Found) -> Result<Draft, PasteError> {
    let entry = Value::Object(entry);
    let name = name.unwrap_or_else(|| naming::guess(&entry));
    match Entry::from_json(&name, &entry) {
        Ok(_) => Ok(Draft { name, entry }),
        Err(source) => Err(PasteError::Entry { name, source }),
    }
}
