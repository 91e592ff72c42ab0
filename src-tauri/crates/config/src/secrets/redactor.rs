//! Masking known secret values in text that is logged or shown.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use parking_lot::RwLock;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use secrecy::{ExposeSecret, SecretString};

pub(crate) const MASK: &str = "[secret]";
/// Masking anything shorter would make logs unreadable.
const MIN_LEN: usize = 4;
/// A line of a longer secret is masked by itself from this length on.
const MIN_LINE_LEN: usize = 16;
const URL_ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'~');

/// A growing set of secret values. Clones share it.
#[derive(Clone, Default)]
pub struct Redactor(Arc<RwLock<BTreeSet<String>>>);

impl std::fmt::Debug for Redactor {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Redactor").finish_non_exhaustive()
    }
}

impl Redactor {
    /// Masks this value from now on, also as it would stand in JSON or a URL, or line by line.
    pub fn add(&self, secret: &str) {
        let secret = secret.trim();
        if secret.len() < MIN_LEN {
            return;
        }
        let json = serde_json::Value::from(secret).to_string();
        // A result's text is often JSON itself.
        let nested = serde_json::Value::from(&json[1..json.len() - 1]).to_string();
        let mut known = self.0.write();
        known.extend([
            secret.to_owned(),
            json[1..json.len() - 1].to_owned(),
            nested[1..nested.len() - 1].to_owned(),
            utf8_percent_encode(secret, URL_ESCAPED).to_string(),
        ]);
        let decoded = percent_decode_str(secret).decode_utf8().ok();
        known.extend(
            decoded
                .filter(|decoded| decoded.len() >= MIN_LEN)
                .map(Cow::into_owned),
        );
        let lines = secret.lines().map(str::trim);
        known.extend(
            lines
                .filter(|line| line.len() >= MIN_LINE_LEN)
                .map(str::to_owned),
        );
    }

    pub fn add_all(&self, secrets: &[SecretString]) {
        secrets
            .iter()
            .for_each(|secret| self.add(secret.expose_secret()));
    }

    /// ```
    /// let redactor = mcp_router_config::Redactor::default();
    /// redactor.add("p@ss word");
    /// assert_eq!(redactor.mask("p@ss word, ?key=p%40ss%20word"), "[secret], ?key=[secret]");
    /// ```
    pub fn mask<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let mut found = Vec::new();
        for secret in self.0.read().iter() {
            found.extend(
                text.match_indices(secret.as_str())
                    .map(|(at, hit)| at..at + hit.len()),
            );
        }
        if found.is_empty() {
            return Cow::Borrowed(text);
        }
        let mut masked = text.to_owned();
        for range in super::recognise::merged(found).into_iter().rev() {
            masked.replace_range(range, MASK);
        }
        Cow::Owned(masked)
    }
}
