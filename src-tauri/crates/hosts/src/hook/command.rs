//! The hook's command line, written for the shell that each host runs it in.

use serde_json::{Map, Value, json};

use crate::connection::PROGRAM;
use crate::table::OnWindows;

/// PowerShell counts curly ones as single quotes too.
const SINGLE_QUOTES: &str = "'‘’‚‛";

pub(super) struct Command {
    pub program: String,
    pub host_id: &'static str,
    pub config: String,
}

impl Command {
    /// The members of a hook's entry that say what to run.
    pub fn members(&self, on_windows: OnWindows, is_windows: bool) -> Map<String, Value> {
        let members = match is_windows.then_some(on_windows) {
            None => vec![("command", self.line(for_sh).into())],
            Some(OnWindows::Arguments) => vec![
                ("command", json!(self.program)),
                ("args", json!(["hook", self.host_id, "-c", self.config])),
            ],
            Some(OnWindows::PowerShell) => vec![("command", self.powershell_line().into())],
            Some(OnWindows::SecondCommand) => vec![
                ("command", self.line(for_cmd).into()),
                ("commandWindows", self.powershell_line().into()),
            ],
        };
        members
            .into_iter()
            .map(|(key, value)| (key.to_owned(), value))
            .collect()
    }

    /// Whether an entry runs this hook, wherever its program was when it was installed.
    pub fn is_in(&self, entry: &Value) -> bool {
        let line = entry["command"].as_str().unwrap_or_default();
        let program = if entry["args"][0] == "hook" && entry["args"][1] == self.host_id {
            Some(line)
        } else {
            let halves = line.split_once(&format!(" hook {}", self.host_id));
            halves.map(|(program, _)| program.trim_start_matches("& "))
        };
        let spellings = [str::to_owned, for_sh, for_cmd, for_powershell];
        program.is_some_and(|program| {
            program.contains(PROGRAM)
                || spellings
                    .iter()
                    .any(|spell| spell(&self.program) == program)
        })
    }

    fn line(&self, quote: fn(&str) -> String) -> String {
        format!(
            "{} hook {} -c {}",
            quote(&self.program),
            self.host_id,
            quote(&self.config)
        )
    }

    /// PowerShell takes a line that starts with a quote for a string, unless it is told to call it.
    fn powershell_line(&self) -> String {
        let line = self.line(for_powershell);
        if line.starts_with('\'') {
            format!("& {line}")
        } else {
            line
        }
    }
}

/// The program and the arguments of an installed entry.
pub(super) fn words(entry: &Value, is_windows: bool) -> Option<Vec<String>> {
    if entry["args"].is_array() {
        return Some(crate::connection::words(entry));
    }
    let mut line = entry["command"]
        .as_str()?
        .trim_start_matches("& ")
        .to_owned();
    // PowerShell's doubled quotes, as sh would write them.
    for quote in SINGLE_QUOTES.chars().filter(|_| is_windows) {
        line = line.replace(&format!("{quote}{quote}"), &format!(r"'\{quote}'"));
    }
    shlex::split(&line)
}

fn for_sh(path: &str) -> String {
    shlex::try_quote(path).unwrap_or_default().into_owned()
}

fn for_cmd(path: &str) -> String {
    plain_on_windows(path).unwrap_or_else(|path| format!("\"{path}\""))
}

/// Within single quotes nothing is expanded.
fn for_powershell(path: &str) -> String {
    plain_on_windows(path).unwrap_or_else(|path| {
        let doubled = |path: String, quote: char| path.replace(quote, &format!("{quote}{quote}"));
        format!("'{}'", SINGLE_QUOTES.chars().fold(path, doubled))
    })
}

/// With forward slashes, a path that needs no quotes suits cmd, PowerShell and Git Bash alike.
fn plain_on_windows(path: &str) -> Result<String, String> {
    let path = path.replace('\\', "/");
    let is_plain = path
        .chars()
        .all(|c| c.is_alphanumeric() || "/:._-".contains(c));
    if is_plain { Ok(path) } else { Err(path) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Host;

    fn on_windows(id: &'static str, program: &str, config: &str) -> Value {
        let command = Command {
            program: program.to_owned(),
            host_id: id,
            config: config.to_owned(),
        };
        let hook = Host::with_id(id).unwrap().hook.as_ref().unwrap();
        let entry = command.members(hook.on_windows, true).into();
        assert!(command.is_in(&entry), "{entry}");
        let read = words(&entry, true).unwrap().join("|").replace('/', r"\");
        assert_eq!(read, [program, "hook", id, "-c", config].join("|"));
        entry
    }

    #[test]
    fn each_host_gets_a_line_for_its_shell_on_windows() {
        let (program, config) = (r"C:\Program Files\r.exe", r"C:\O'Neil $x\r.json");
        let powershell =
            |id| format!("& 'C:/Program Files/r.exe' hook {id} -c 'C:/O''Neil $x/r.json'");
        for id in ["cursor", "gemini-cli"] {
            assert_eq!(
                on_windows(id, program, config),
                json!({"command": powershell(id)})
            );
        }
        assert_eq!(
            on_windows("claude-code", program, config),
            json!({"command": program, "args": ["hook", "claude-code", "-c", config]})
        );
        assert_eq!(
            on_windows("codex", program, config)["commandWindows"],
            powershell("codex")
        );
        assert_eq!(
            on_windows("codex", r"C:\r.exe", r"C:\r.json")["commandWindows"],
            "C:/r.exe hook codex -c C:/r.json"
        );
        assert_eq!(
            on_windows("cursor", r"C:\r.exe", r"C:\O’Neil\r.json")["command"],
            "C:/r.exe hook cursor -c 'C:/O’’Neil/r.json'"
        );
    }
}
