//! The cookies that one server has set, by which a load balancer keeps a session on one machine.

use cookie::Cookie;
use cookie::time::OffsetDateTime;
use indexmap::IndexMap;
use reqwest::header::{COOKIE, HeaderMap, HeaderValue, SET_COOKIE};
use url::{Origin, Url};

const MAX_COOKIES: usize = 64;
const MAX_COOKIE_BYTES: usize = 4096;

/// Stricter than a browser: a cookie goes back only to the origin that set it, whatever its `Domain`.
#[derive(Default)]
pub(super) struct Cookies(IndexMap<Key, Stored>);

#[derive(PartialEq, Eq, Hash)]
struct Key {
    origin: Origin,
    path: String,
    name: String,
}

struct Stored {
    value: String,
    expires: Option<OffsetDateTime>,
}

impl Stored {
    fn is_live(&self) -> bool {
        self.expires
            .is_none_or(|time| OffsetDateTime::now_utc() < time)
    }
}

impl Cookies {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn values(&self) -> impl Iterator<Item = &str> {
        self.0.values().map(|stored| stored.value.as_str())
    }

    pub(super) fn store(&mut self, url: &Url, response: &HeaderMap) {
        let lines = response.get_all(SET_COOKIE).iter();
        let lines = lines.filter(|line| line.len() <= MAX_COOKIE_BYTES);
        for cookie in lines.filter_map(|line| Cookie::parse(line.to_str().ok()?).ok()) {
            let path = cookie.path().filter(|path| path.starts_with('/'));
            let key = Key {
                origin: url.origin(),
                path: path.unwrap_or("/").to_owned(),
                name: cookie.name().to_owned(),
            };
            let expires = match cookie.max_age() {
                Some(age) => OffsetDateTime::now_utc().checked_add(age),
                None => cookie.expires_datetime(),
            };
            let value = cookie.value().to_owned();
            self.0.shift_remove(&key);
            self.0.insert(key, Stored { value, expires });
            self.0.retain(|_, stored| stored.is_live());
            if self.0.len() > MAX_COOKIES {
                self.0.shift_remove_index(0);
            }
        }
    }

    /// A cookie that the entry's own `Cookie` header names stays as the user wrote it.
    pub(super) fn add_to(&self, url: &Url, request: &mut HeaderMap) {
        let own = request.get(COOKIE).map(HeaderValue::as_bytes);
        let own = own.map(|own| String::from_utf8_lossy(own).into_owned());
        let is_own = |name: &str| {
            let mut cookies = own.iter().flat_map(Cookie::split_parse).flatten();
            cookies.any(|cookie| cookie.name() == name)
        };
        let origin = url.origin();
        let sent = self.0.iter().filter(|(key, stored)| {
            key.origin == origin
                && is_under(url.path(), &key.path)
                && stored.is_live()
                && !is_own(&key.name)
        });
        let pairs = sent.map(|(key, stored)| format!("{}={}", key.name, stored.value));
        let line = own
            .iter()
            .cloned()
            .chain(pairs)
            .collect::<Vec<_>>()
            .join("; ");
        if let Ok(mut line) = HeaderValue::from_str(&line)
            && !line.is_empty()
        {
            line.set_sensitive(true);
            request.insert(COOKIE, line);
        }
    }
}

fn is_under(path: &str, folder: &str) -> bool {
    let rest = path.strip_prefix(folder);
    rest.is_some_and(|rest| rest.is_empty() || folder.ends_with('/') || rest.starts_with('/'))
}

#[cfg(test)]
mod tests {
    use super::*;

    const URL: &str = "https://mcp.example.com/api/mcp";

    fn sent(set: &[&str], url: &str, own: Option<&str>) -> Option<String> {
        let mut cookies = Cookies::default();
        let lines = set.iter().map(|line| (SET_COOKIE, line.parse().unwrap()));
        cookies.store(&URL.parse().unwrap(), &lines.collect());
        let mut request = HeaderMap::from_iter(own.map(|own| (COOKIE, own.parse().unwrap())));
        cookies.add_to(&url.parse().unwrap(), &mut request);
        Some(request.get(COOKIE)?.to_str().unwrap().to_owned())
    }

    #[test]
    fn the_latest_live_value_for_the_path_is_sent() {
        let set = [
            "a=1; Secure; HttpOnly",
            "a=x/y+z==; Max-Age=99999999999999999999",
            "b=\"2\"; Path=/api; Expires=Fri, 01 Jan 2100 00:00:00 GMT",
            "c=3; Path=/ap",
            "d=4",
            "d=; Max-Age=0",
            "e=5; Expires=Thu, 01 Jan 1970 00:00:00 GMT",
            "nonsense",
        ];
        assert_eq!(sent(&set, URL, None).unwrap(), "a=x/y+z==; b=\"2\"");
    }

    #[test]
    fn a_cookie_stays_with_its_origin() {
        for other in [
            "https://example.com/api/mcp",
            "http://mcp.example.com/api/mcp",
            "https://mcp.example.com:8443/api/mcp",
        ] {
            assert_eq!(sent(&["a=1; Domain=example.com"], other, None), None);
        }
    }

    #[test]
    fn the_entrys_own_cookies_win() {
        let line = sent(&["a=1", "b=2"], URL, Some("a=mine"));
        assert_eq!(line.unwrap(), "a=mine; b=2");
    }

    #[test]
    fn past_the_limits_the_oldest_and_the_oversized_are_forgotten() {
        let mut set: Vec<_> = (0..=MAX_COOKIES).map(|n| format!("c{n}=1")).collect();
        set.push(format!("big={}", "x".repeat(MAX_COOKIE_BYTES)));
        let set: Vec<_> = set.iter().map(String::as_str).collect();
        let line = sent(&set, URL, None).unwrap();
        assert!(line.starts_with("c1=1;") && line.ends_with(&format!("c{MAX_COOKIES}=1")));
    }
}
