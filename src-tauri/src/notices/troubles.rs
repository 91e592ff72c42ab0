//! When a server's trouble is worth a notice: once it has lasted, and only once.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use mcp_router_engine::BackendState;

use crate::servers::Server;

/// A crash that the next start mends is over sooner.
const LASTS: Duration = Duration::from_secs(10);
/// A server that fails sooner after its start has not worked.
const WORKS: Duration = Duration::from_secs(30);
/// Between two notices. What comes meanwhile goes into the second.
const QUIET: Duration = Duration::from_secs(60);
const MOST_NAMED: usize = 3;

#[derive(Debug, PartialEq)]
pub struct Notice {
    /// It has the names, since a title is never read as markup.
    pub title: String,
    /// Desktops read it as markup, so it is never a server's text.
    pub body: &'static str,
    pub page: String,
}

#[derive(Default)]
pub struct Troubles {
    servers: HashMap<String, Health>,
    quiet_until: Option<Instant>,
    next_look: Option<Instant>,
}

#[derive(Default)]
struct Health {
    down_since: Option<Instant>,
    running_since: Option<Instant>,
    is_told: bool,
}

impl Troubles {
    /// Call it after each change, and at [`Self::next_look`].
    pub fn look(&mut self, servers: &[Server], now: Instant) -> Option<Notice> {
        let mut was_down = HashMap::new();
        for (name, health) in &mut self.servers {
            was_down.extend(health.down_since.take().map(|since| (name.clone(), since)));
        }
        let mut untold = Vec::new();
        for server in servers {
            let (name, state) = (&server.status.name, server.status.state);
            let health = self.servers.entry(name.clone()).or_default();
            if server.is_down() {
                let since = *(health.down_since).insert(was_down.remove(name).unwrap_or(now));
                let has_worked = |since| now - since >= WORKS;
                health.is_told &= !health.running_since.take().is_some_and(has_worked);
                // A start that is under way may yet succeed.
                let has_failed = matches!(state, BackendState::Failed | BackendState::NeedsSignIn);
                untold.extend((has_failed && !health.is_told).then_some((server, since)));
            } else if state == BackendState::Running {
                health.running_since.get_or_insert(now);
            }
        }
        let due = untold.iter().map(|(_, since)| *since + LASTS).min();
        self.next_look = due.map(|due| self.quiet_until.map_or(due, |quiet| quiet.max(due)));
        self.next_look.take_if(|due| *due <= now)?;

        // One that failed a moment after the first is part of the same news.
        let (told, later): (Vec<_>, Vec<_>) =
            (untold.into_iter()).partition(|(_, since)| now - *since >= LASTS / 2);
        for (server, _) in &told {
            self.servers.get_mut(&server.status.name)?.is_told = true;
        }
        self.quiet_until = Some(now + QUIET);
        self.next_look = self.quiet_until.filter(|_| !later.is_empty());
        Some(notice(&Vec::from_iter(told.into_iter().map(|it| it.0))))
    }

    pub fn next_look(&self) -> Option<Instant> {
        self.next_look
    }
}

fn notice(servers: &[&Server]) -> Notice {
    if let [Server { status, label }] = servers {
        let (trouble, body) = match status.state {
            BackendState::NeedsSignIn => ("needs you to sign in", "Open MCP Router to sign in."),
            _ => ("keeps failing", "Open MCP Router to see why."),
        };
        return Notice {
            title: format!("{label} {trouble}"),
            body,
            page: format!("servers/{}", status.name),
        };
    }
    let named = servers.iter().take(MOST_NAMED).map(|it| it.label.as_str());
    let more = (servers.len() > MOST_NAMED).then_some("…");
    let names = Vec::from_iter(named.chain(more)).join(", ");
    Notice {
        title: format!("{} servers need attention: {names}", servers.len()),
        body: "Open MCP Router to see why.",
        page: "servers".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use BackendState::{Failed, Idle, NeedsSignIn, Running, Starting};
    use mcp_router_engine::{BackendError, BackendStatus};

    use super::*;

    /// Each step is a second, a server and its new state. Gives each notice with its second.
    fn notices(steps: &[(u64, &str, BackendState)]) -> Vec<(u64, String)> {
        let (start, mut troubles) = (Instant::now(), Troubles::default());
        let (mut statuses, mut notices) = (Vec::<BackendStatus>::new(), Vec::new());
        for second in 0..300 {
            let now = start + Duration::from_secs(second);
            let changes: Vec<_> = steps.iter().filter(|step| step.0 == second).collect();
            for &&(_, name, state) in &changes {
                statuses.retain(|it| it.name != name);
                statuses.push(status(name, state));
            }
            if !changes.is_empty() || troubles.next_look().is_some_and(|due| due <= now) {
                let servers = statuses.iter().map(|status| Server {
                    label: status.name.clone(),
                    status,
                });
                let notice = troubles.look(&Vec::from_iter(servers), now);
                notices.extend(notice.map(|notice| (second, notice.title)));
            }
        }
        notices
    }

    fn status(name: &str, state: BackendState) -> BackendStatus {
        let error = BackendError {
            code: "exited".to_owned(),
            message: String::new(),
            missing_secret: None,
            needs_sign_in: state == NeedsSignIn,
        };
        BackendStatus {
            name: name.to_owned(),
            state,
            tool_count: None,
            instances: 0,
            error: (!matches!(state, Running | Idle)).then_some(error),
            warnings: Vec::new(),
        }
    }

    #[test]
    fn a_crash_that_a_slow_start_mends_is_no_news() {
        let steps = [(0, "db", Failed), (1, "db", Starting), (50, "db", Running)];
        assert_eq!(notices(&steps), []);
    }

    #[test]
    fn a_server_is_told_of_again_only_after_it_has_worked() {
        let steps = [
            (0, "db", Failed),
            (20, "db", Starting),
            (21, "db", Failed),
            (80, "db", Running),
            (82, "db", Failed),
            (100, "db", Idle),
            (140, "db", Failed),
            (160, "db", Running),
            (200, "db", NeedsSignIn),
        ];
        let expected = [(10, "db keeps failing"), (210, "db needs you to sign in")];
        assert_eq!(notices(&steps), expected.map(|(at, it)| (at, it.into())));
    }

    #[test]
    fn many_failures_make_few_notices() {
        let failures = [(0, "a"), (0, "b"), (1, "c"), (3, "d"), (9, "e"), (30, "f")];
        let expected = [
            (10, "4 servers need attention: a, b, c, …"),
            (70, "2 servers need attention: e, f"),
        ];
        assert_eq!(
            notices(&failures.map(|(at, name)| (at, name, Failed))),
            expected.map(|(at, it)| (at, it.into()))
        );
    }
}
