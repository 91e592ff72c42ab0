//! `Retry-After`: the times until which servers want no requests. They outlast a connection.

use std::collections::HashMap;
use std::time::{Duration, SystemTime};

use parking_lot::Mutex;
use reqwest::header::{HeaderMap, RETRY_AFTER};

/// A day is longer than any quota's period, and keeps a mistaken value from lasting for ever.
const LONGEST: Duration = Duration::from_secs(24 * 60 * 60);

/// By the wall clock, which runs on while the computer sleeps.
#[derive(Default)]
pub(super) struct Pauses(Mutex<HashMap<String, SystemTime>>);

impl Pauses {
    pub(super) fn begin(&self, backend: &str, length: Duration) {
        let until = SystemTime::now() + length.min(LONGEST);
        self.0.lock().insert(backend.to_owned(), until);
    }

    pub(super) fn remaining(&self, backend: &str) -> Option<Duration> {
        let until = *self.0.lock().get(backend)?;
        until.duration_since(SystemTime::now()).ok()
    }
}

pub(super) fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let value = headers.get(RETRY_AFTER)?.to_str().ok()?.trim();
    if let Ok(seconds) = value.parse() {
        return Duration::try_from_secs_f64(seconds).ok();
    }
    let date = SystemTime::try_from(jiff::fmt::rfc2822::parse(value).ok()?.timestamp()).ok()?;
    Some(date.duration_since(SystemTime::now()).unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(value: &str) -> Option<Duration> {
        retry_after(&HeaderMap::from_iter([(
            RETRY_AFTER,
            value.parse().unwrap(),
        )]))
    }

    #[test]
    fn reads_seconds_and_dates() {
        assert_eq!(read("120"), Some(Duration::from_secs(120)));
        assert_eq!(read("Wed, 21 Oct 2015 07:28:00 GMT"), Some(Duration::ZERO));
        assert!(read("Fri, 01 Jan 2100 00:00:00 GMT").unwrap() > LONGEST);
        for nonsense in ["soon", "-1", "NaN", "1e400"] {
            assert_eq!(read(nonsense), None, "{nonsense}");
        }
    }
}
