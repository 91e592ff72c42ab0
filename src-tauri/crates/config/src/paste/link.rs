//! Reading the links behind "Add to Cursor" and "Install in VS Code" buttons.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;

use super::{Found, PasteError, json};
use crate::EntryError;

/// What stands before the `?`, without the scheme's slashes. The last four are the buttons' web pages.
const INSTALL_PAGES: [&str; 7] = [
    "cursor:anysphere.cursor-deeplink/mcp/install",
    "vscode:mcp/install",
    "vscode-insiders:mcp/install",
    "https:cursor.com/install-mcp",
    "https:cursor.com/en/install-mcp",
    "https:vscode.dev/redirect/mcp/install",
    "https:insiders.vscode.dev/redirect/mcp/install",
];

/// `None` if the text is no install link.
pub(super) fn servers(text: &str) -> Option<Result<Vec<Found>, PasteError>> {
    let (page, query) = text.split_once('?').unwrap_or((text, ""));
    let page = page.replacen("://", ":", 1).to_lowercase();
    INSTALL_PAGES.contains(&page.as_str()).then(|| read(query))
}

fn read(query: &str) -> Result<Vec<Found>, PasteError> {
    let parameter = |name: &str| {
        let mut pairs = query.split('&').filter_map(|pair| pair.split_once('='));
        pairs.find_map(|(key, value)| (key == name).then_some(value))
    };
    let (whole, mut name) = (decoded(query), None);
    let entry = match parameter("config") {
        _ if whole.starts_with('{') => whole,
        Some(config) => {
            name = parameter("name").map(|name| decoded(&name.replace('+', " ")));
            unpacked(&decoded(config)).ok_or_else(|| broken("its \"config\" is damaged"))?
        }
        None => return Err(broken("it holds no server")),
    };
    let mut entry: serde_json::Value =
        serde_json::from_str(&entry).map_err(|_| broken("its JSON is damaged or cut short"))?;
    let name = name.or_else(|| entry["name"].as_str().map(Into::into));
    if let Some(nested) = entry.get_mut("config").filter(|it| it.is_object()) {
        entry = nested.take();
    }
    let name = name.filter(|name| !name.trim().is_empty());
    let found = json::servers_in(&entry).into_iter();
    Ok(found
        .map(|(own, entry)| (own.or(name.clone()), entry))
        .collect())
}

/// A `+` stays, since links hold base64 both with and without percent-encoding.
fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

/// JSON as it is, or from base64 of either alphabet.
fn unpacked(config: &str) -> Option<String> {
    if config.starts_with('{') {
        return Some(config.to_owned());
    }
    let standard = config.replace(['-', ' '], "+").replace('_', "/");
    let bytes = STANDARD_NO_PAD
        .decode(standard.trim_end_matches('='))
        .ok()?;
    let text = String::from_utf8(bytes).ok()?;
    Some(if text.starts_with('%') {
        decoded(&text)
    } else {
        text
    })
}

fn broken(cause: &str) -> PasteError {
    PasteError::Entry {
        name: "the install link".to_owned(),
        source: EntryError::new(&[], format!("{cause}; copy the whole link again")),
    }
}
