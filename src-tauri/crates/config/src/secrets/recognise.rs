//! Guessing which parts of a string are a token or password.

use std::ops::Range;

/// A name with one of these words holds a secret…
const SECRET_WORDS: &[&str] = &[
    "auth",
    "authorization",
    "bearer",
    "cookie",
    "credential",
    "credentials",
    "dsn",
    "jwt",
    "key",
    "keys",
    "pass",
    "passphrase",
    "passwd",
    "pat",
    "pw",
    "pwd",
    "sig",
    "signature",
];
/// …and these count even when run together with another word, as in PGPASSWORD…
const SECRET_ENDINGS: &[&str] = &[
    "accesskey",
    "apikey",
    "authkey",
    "password",
    "privatekey",
    "secret",
    "secretkey",
    "token",
];
/// …unless it ends by saying that it is something about the secret.
const HARMLESS_LAST_WORDS: &[&str] = &[
    "dir", "disabled", "domain", "email", "enabled", "endpoint", "env", "file", "header", "host",
    "id", "limit", "method", "mode", "name", "path", "port", "prefix", "provider", "scope",
    "scopes", "server", "sock", "store", "timeout", "type", "uri", "url", "user", "username",
    "var",
];
/// How well-known services begin their tokens.
const TOKEN_PREFIXES: &[&str] = &[
    "AIza",
    "ATATT",
    "eyJ",
    "figd_",
    "gho_",
    "ghp_",
    "ghs_",
    "ghu_",
    "github_pat_",
    "glpat-",
    "hf_",
    "lin_api_",
    "ntn_",
    "pplx-",
    "rk_live_",
    "rk_test_",
    "sbp_",
    "sk-",
    "sk_live_",
    "sk_test_",
    "sntrys_",
    "sntryu_",
    "tvly-",
    "xapp-",
    "xoxb-",
    "xoxc-",
    "xoxp-",
];
const MIN_PREFIXED_LEN: usize = 20;
const MIN_RANDOM_LEN: usize = 24;
const SCHEMES: [&str; 3] = ["bearer ", "basic ", "token "];

/// Whether a variable, header, flag or parameter of this name would hold a secret.
pub(crate) fn names_a_secret(name: &str) -> bool {
    let mut spaced = String::new();
    let mut after_lower_case = false;
    for c in name.chars() {
        if c.is_uppercase() && after_lower_case {
            spaced.push(' ');
        }
        after_lower_case = c.is_lowercase();
        spaced.push(if c.is_alphabetic() {
            c.to_ascii_lowercase()
        } else {
            ' '
        });
    }
    let words: Vec<_> = spaced.split_whitespace().collect();
    let is_secret = |word: &&str| {
        SECRET_WORDS.contains(word) || SECRET_ENDINGS.iter().any(|ending| word.ends_with(ending))
    };
    words.iter().any(is_secret)
        && !matches!(words[0], "no" | "disable" | "enable" | "skip" | "use")
        && words
            .last()
            .is_some_and(|last| !HARMLESS_LAST_WORDS.contains(last))
}

pub(crate) fn holds_a_secret(name: &str, value: &str) -> bool {
    !secrets_in_value(name, value).is_empty()
}

/// The secrets in the value of a variable or header, in order and not overlapping.
pub(crate) fn secrets_in_value(name: &str, value: &str) -> Vec<Range<usize>> {
    let is_header_value = scheme_len(value) > 0 && name.to_lowercase().contains("auth");
    let whole = (names_a_secret(name) || is_header_value)
        .then(|| credential(value, 0..value.len()))
        .flatten();
    match whole {
        Some(range) => vec![range],
        None => embedded(value),
    }
}

/// The secrets in a list of arguments, each with the index of its argument.
pub(crate) fn secrets_in_args(args: &[String]) -> Vec<(usize, Range<usize>)> {
    let mut found = Vec::new();
    for (index, arg) in args.iter().enumerate() {
        let previous = index.checked_sub(1).map_or("", |previous| &args[previous]);
        let is_value =
            previous.starts_with('-') && !previous.contains('=') && !arg.starts_with('-');
        // An argument ends where its string ends, even if the value has spaces or an & in it.
        let assignment = arg
            .split_once('=')
            .filter(|(name, _)| name.chars().all(is_name_char));
        let (offset, name, value) = match assignment {
            _ if is_value && names_a_secret(previous) => (0, previous, arg.as_str()),
            Some((name, value)) if name.starts_with('-') || !has_more_settings(value) => {
                (name.len() + 1, name, value)
            }
            _ => (0, "", arg.as_str()),
        };
        let ranges = secrets_in_value(name, value).into_iter();
        found.extend(ranges.map(|range| (index, range.start + offset..range.end + offset)));
    }
    found
}

/// Whether a `;` in the value is that of a connection string, and not part of a password.
fn has_more_settings(value: &str) -> bool {
    value
        .split_once(';')
        .is_some_and(|(_, rest)| rest.is_empty() || rest.contains('='))
}

pub(super) fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '-'
}

/// Narrows a value to the credential in it, or `None` if it is a reference, a switch or a path.
fn credential(text: &str, range: Range<usize>) -> Option<Range<usize>> {
    let start = range.start + scheme_len(&text[range.clone()]);
    let value = text[start..range.end].trim();
    let start = range.end - text[start..range.end].trim_start().len();
    let is_switch = ["true", "false", "yes", "no", "on", "off", "none", "0", "1"]
        .iter()
        .any(|switch| value.eq_ignore_ascii_case(switch));
    let is_path = ["~/", "./", "../"]
        .iter()
        .any(|start| value.starts_with(start))
        || value.get(1..3) == Some(":\\")
        || (value.starts_with('/')
            && (value.contains('.') || std::path::Path::new(value).exists()));
    let is_shell_variable = value
        .strip_prefix('$')
        .is_some_and(|name| name.chars().all(|c| c.is_ascii_uppercase() || c == '_'));
    let is_literal = !value.is_empty() && !value.contains("${") && !is_shell_variable;
    (is_literal && !is_switch && !is_path).then_some(start..start + value.len())
}

fn scheme_len(value: &str) -> usize {
    let starts_with = |scheme: &str| {
        value
            .get(..scheme.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(scheme))
    };
    SCHEMES
        .into_iter()
        .find(|scheme| starts_with(scheme))
        .map_or(0, str::len)
}

/// The secrets inside a command line, URL, connection string or piece of JSON.
fn embedded(text: &str) -> Vec<Range<usize>> {
    let mut found = in_urls(text);
    let mut offset = 0;
    let mut claimed = 0;
    for piece in text.split_inclusive(|c| !is_name_char(c)) {
        let word = piece.trim_end_matches(|c| !is_name_char(c));
        let start = offset;
        offset += piece.len();
        // Names within `${…}`, a URL's `user:` and a package's `scope/name:tag` assign nothing.
        if start < claimed || word.is_empty() {
            continue;
        }
        let is_reference = text[..start].ends_with("${env:");
        let assigns =
            !is_reference && (!text[..start].ends_with(['{', '/']) || piece.ends_with('='));
        let hit = if TOKEN_PREFIXES.iter().any(|prefix| word.starts_with(prefix)) {
            let len = text[start..].find(|c| !is_name_char(c) && c != '.' && c != '=');
            Some(start..len.map_or(text.len(), |len| start + len))
                .filter(|range| range.len() >= MIN_PREFIXED_LEN)
        } else if assigns && names_a_secret(word) {
            assigned_value(text, word, start + word.len())
        } else {
            None
        };
        if let Some(range) = hit {
            claimed = range.end;
            found.push(range);
        }
    }
    merged(found)
}

/// The value in `name=value`, `name: value`, `"name": "value"`, `--name value` or `Bearer value`.
fn assigned_value(text: &str, name: &str, name_end: usize) -> Option<Range<usize>> {
    let after_name = &text[name_end..];
    let after_name = &after_name[leading_quote(after_name).len()..];
    let rest = match after_name.strip_prefix(['=', ':']) {
        Some(rest) if !rest.starts_with("//") => rest.trim_start_matches(' '),
        None if name.starts_with("--") || name == "Bearer" => {
            Some(after_name.strip_prefix(' ')?.trim_start())
                .filter(|rest| !rest.starts_with('-'))?
        }
        _ => return None,
    };
    let start = text.len() - rest.len();
    let quote = leading_quote(rest);
    let range = match rest.chars().next()? {
        _ if !quote.is_empty() => {
            let start = start + quote.len();
            start..start + text[start..].find(quote)?
        }
        '{' | '[' => return None,
        _ => {
            let scheme = scheme_len(rest);
            let len = rest[scheme..].find(|c: char| c.is_whitespace() || "&;\"'".contains(c));
            start..len.map_or(text.len(), |len| start + scheme + len)
        }
    };
    credential(text, range)
}

/// The quote that the text starts with, if any. In JSON within JSON it has backslashes before it.
fn leading_quote(text: &str) -> &str {
    let after = text.trim_start_matches('\\').strip_prefix(['"', '\'']);
    &text[..after.map_or(0, |after| text.len() - after.len())]
}

/// Passwords before a URL's `@`, and random-looking segments of an HTTP address.
fn in_urls(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut done = 0;
    for (at, separator) in text.match_indices("://") {
        let start = at + separator.len();
        if start < done {
            continue;
        }
        let url = text[start..]
            .split(|c: char| c.is_whitespace() || c == '"')
            .next()
            .unwrap_or_default();
        done = start + url.len();
        let authority = url.split('/').next().unwrap_or_default();
        // What follows the colon is no port, but the start of a password with a / in it.
        let is_cut_short = authority.rsplit_once(':').is_some_and(|(host, port)| {
            !host.starts_with('[') && !port.chars().all(|c| c.is_ascii_digit())
        });
        let longer = url.split_once('@').filter(|_| is_cut_short);
        if let Some((user_info, _)) = authority.rsplit_once('@').or(longer) {
            let password = user_info
                .find(':')
                .map(|colon| colon + 1)
                .or(looks_random(user_info).then_some(0));
            let literal = password.filter(|_| !user_info.ends_with('}'));
            found.extend(
                literal.and_then(|from| credential(text, start + from..start + user_info.len())),
            );
        }
        if text[..at].ends_with("http") || text[..at].ends_with("https") {
            let mut offset = start + authority.len() + 1;
            for segment in url
                .split(['?', '#'])
                .next()
                .unwrap_or_default()
                .split('/')
                .skip(1)
            {
                found.extend(looks_random(segment).then_some(offset..offset + segment.len()));
                offset += segment.len() + 1;
            }
        }
    }
    found
}

fn looks_random(word: &str) -> bool {
    word.len() >= MIN_RANDOM_LEN
        && word.chars().all(|c| is_name_char(c) || c == '=')
        && word.chars().filter(char::is_ascii_digit).count() >= 3
        && word.contains(|c: char| c.is_ascii_alphabetic())
}

/// Sorts ranges, and joins those that overlap.
pub(super) fn merged(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|next, kept| {
        let overlaps = next.start < kept.end;
        if overlaps {
            kept.end = kept.end.max(next.end);
        }
        overlaps
    });
    ranges
}
