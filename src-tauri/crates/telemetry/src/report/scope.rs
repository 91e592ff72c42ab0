//! Which events a report covers, and the periods that it divides them into.

use jiff::{Timestamp, ZonedDateTime};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

const MINUTE: u32 = 60;
const HOUR: u32 = 60 * MINUTE;
const DAY: u32 = 24 * HOUR;
const MICROSECONDS: i64 = 1_000_000;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(rename = "ChartFilter")]
pub struct Filter {
    pub range: Range,
    pub host: Option<String>,
    /// Keeps the calls to this server, and the decisions that picked it.
    pub server: Option<String>,
}

/// How far back from now.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "ChartRange")]
pub enum Range {
    Hour,
    SixHours,
    #[default]
    Day,
    Week,
    Month,
}

impl Filter {
    pub(super) fn at<'a>(
        &'a self,
        profile: Option<&'a str>,
        now: &ZonedDateTime,
    ) -> (Scope<'a>, Periods) {
        let (length, seconds) = match self.range {
            Range::Hour => (HOUR, 2 * MINUTE),
            Range::SixHours => (6 * HOUR, 10 * MINUTE),
            Range::Day => (DAY, HOUR),
            Range::Week => (7 * DAY, 6 * HOUR),
            Range::Month => (30 * DAY, DAY),
        };
        let since = now.timestamp().as_microsecond() - i64::from(length) * MICROSECONDS;
        let start = since / MICROSECONDS;
        // Periods begin on the user's own clock: a day at midnight, an hour on the hour.
        let into_period = (start + i64::from(now.offset().seconds())).rem_euclid(seconds.into());
        let scope = Scope {
            since,
            host: self.host.as_deref(),
            server: self.server.as_deref(),
            profile,
        };
        let periods = Periods {
            start: start - into_period,
            seconds,
            count: (length / seconds + 1) as usize,
        };
        (scope, periods)
    }
}

pub(super) struct Scope<'a> {
    since: i64,
    host: Option<&'a str>,
    server: Option<&'a str>,
    profile: Option<&'a str>,
}

impl<'a> Scope<'a> {
    /// The conditions that [`parameters`](Self::parameters) fill in, for each table.
    pub(super) const ROUTINGS: &'static str = "time >= ?1 AND (?2 IS NULL OR host = ?2)
        AND (?3 IS NULL OR EXISTS (SELECT 1 FROM json_each(servers) WHERE value = ?3))
        AND (?4 IS NULL OR EXISTS (SELECT 1 FROM json_each(profiles) WHERE value = ?4))";
    pub(super) const CALLS: &'static str =
        "time >= ?1 AND (?2 IS NULL OR host = ?2) AND (?3 IS NULL OR server = ?3)
        AND (?4 IS NULL OR EXISTS (SELECT 1 FROM json_each(profiles) WHERE value = ?4))";

    pub(super) fn since(since: Timestamp) -> Self {
        Self {
            since: since.as_microsecond(),
            host: None,
            server: None,
            profile: None,
        }
    }

    pub(super) fn parameters(&self) -> (i64, Option<&'a str>, Option<&'a str>, Option<&'a str>) {
        (self.since, self.host, self.server, self.profile)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Periods {
    start: i64,
    pub(super) seconds: u32,
    pub(super) count: usize,
}

impl Periods {
    pub(super) const ONE: Self = Self {
        start: 0,
        seconds: 1,
        count: 1,
    };

    /// An event from the future, after the clock was put back, counts in the last period.
    pub(super) fn index_of(self, microseconds: i64) -> usize {
        let index = (microseconds / MICROSECONDS - self.start) / i64::from(self.seconds);
        usize::try_from(index).unwrap_or(0).min(self.count - 1)
    }

    pub(super) fn starts(self) -> impl Iterator<Item = i64> {
        (self.start..)
            .step_by(self.seconds as usize)
            .take(self.count)
    }
}
