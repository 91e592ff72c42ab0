//! Telling an address from a command, also when it lacks its scheme or holds a stand-in.

use std::net::IpAddr;

use super::written::is_http_url;
use crate::secrets::replace_stand_ins;

/// A bare name is a domain only with one of these endings, as `server.py` is a name too.
const COMMON_DOMAINS: &[&str] = &[
    "ai", "app", "cloud", "co", "com", "dev", "edu", "eu", "gov", "internal", "io", "net", "org",
];
const PROGRAM_ENDINGS: &[&str] = &[
    "bat", "bin", "cjs", "cmd", "dll", "exe", "jar", "js", "mjs", "php", "pl", "ps1", "py", "rb",
    "sh", "ts",
];

/// Whether it is an HTTP address, or will be once the user has filled in its stand-ins.
pub(crate) fn is_address(text: &str) -> bool {
    is_http_url(text) || is_http_url(&filled_in(text))
}

/// The scheme that an address lacks: `http://` for this computer, and `https://` for any other.
/// `None` if it has one, or is no address.
pub(crate) fn missing_scheme(text: &str) -> Option<&'static str> {
    let text = filled_in(text);
    let (authority, rest) = text.split_at(text.find(['/', '?']).unwrap_or(text.len()));
    if rest.starts_with("//")
        || authority.contains(['@', '='])
        || text.contains(|c: char| c.is_whitespace() || c == '\\')
        || !is_http_url(&format!("http://{authority}"))
    {
        return None;
    }
    let with_port = authority
        .rsplit_once(':')
        .filter(|(_, port)| port.parse::<u16>().is_ok());
    let host = with_port.map_or(authority, |(host, _)| host);
    let is_local = match host.trim_matches(['[', ']']).parse::<IpAddr>() {
        Ok(address) => address.is_loopback() || address.is_unspecified(),
        Err(_) if ending(host).eq_ignore_ascii_case("localhost") => true,
        Err(_) if with_port.is_some() || is_domain(host, rest) => false,
        Err(_) => return None,
    };
    Some(if is_local { "http://" } else { "https://" })
}

fn filled_in(text: &str) -> String {
    replace_stand_ins(text, |before, _| {
        let is_port = before.ends_with(':');
        if is_port { "1" } else { "name" }.to_owned()
    })
}

/// Whether a name with dots is a domain, and not a file or a folder.
fn is_domain(host: &str, path: &str) -> bool {
    let last = ending(host);
    let is_well_formed = host.contains('.')
        && !host.split('.').any(str::is_empty)
        && last.len() > 1
        && last.chars().all(|c| c.is_ascii_lowercase());
    let leads_to_a_program = ["/bin/", "/Contents/"].iter().any(|it| path.contains(it))
        || PROGRAM_ENDINGS.contains(&ending(path));
    is_well_formed && !leads_to_a_program && (!path.is_empty() || COMMON_DOMAINS.contains(&last))
}

fn ending(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}
