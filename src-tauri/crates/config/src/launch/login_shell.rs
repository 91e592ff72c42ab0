//! Asking the user's login shell for its environment.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

const TIMEOUT: Duration = Duration::from_secs(5);
/// Profiles print greetings, so the variables stand between two of these.
const MARKER: &str = "MCP_ROUTER_ENVIRONMENT";

type Variables = BTreeMap<String, String>;

/// Adds the shell's variables to the process's own. If the shell fails, they stay as they are.
pub(super) fn extend(mut own: Variables) -> Variables {
    let Some(mut shell) = ask_shell(&own) else {
        return own;
    };
    if let (Some(shell_path), Some(own_path)) = (shell.get_mut("PATH"), own.get("PATH")) {
        // System profiles reset PATH, which would lose what a terminal had put on it.
        let is_new = |folder: &&str| !own_path.split(':').any(|own| own == *folder);
        let folders: Vec<_> = shell_path
            .split(':')
            .filter(is_new)
            .chain([own_path.as_str()])
            .collect();
        *shell_path = folders.join(":");
    }
    own.append(&mut shell);
    own
}

fn ask_shell(own: &Variables) -> Option<Variables> {
    let program = own.get("SHELL").map_or("/bin/sh", String::as_str);
    let script = format!(r"printf '\000{MARKER}\000'; /usr/bin/env -0; printf '{MARKER}\000'");
    // Interactive too, since version managers such as nvm are set up in .zshrc or .bashrc.
    // The C shells take -l only by itself.
    let flags: &[&str] = if program.ends_with("csh") {
        &["-i", "-c"]
    } else {
        &["-l", "-i", "-c"]
    };
    let mut command = Command::new(program);
    command.args(flags).arg(script).env_clear().envs(own);
    command
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    // A session of its own keeps the interactive shell from taking over the user's terminal.
    // SAFETY: setsid is async-signal-safe, and the closure touches no memory.
    #[allow(unsafe_code)]
    unsafe {
        command.pre_exec(|| rustix::process::setsid().map(drop).map_err(Into::into));
    }
    let mut child = command.spawn().ok()?;
    let output = BufReader::new(child.stdout.take()?);
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let records = output.split(0).map_while(Result::ok);
        let variables: Variables = records
            .filter_map(|record| String::from_utf8(record).ok())
            .skip_while(|record| record != MARKER)
            .skip(1)
            .take_while(|record| record != MARKER)
            .filter_map(|record| {
                record
                    .split_once('=')
                    .map(|(name, value)| (name.into(), value.into()))
            })
            .collect();
        sender.send(variables).ok();
    });
    let variables = receiver.recv_timeout(TIMEOUT).ok();
    child.kill().ok();
    child.wait().ok();
    variables
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chatty_profile_adds_its_variables_and_folders() {
        let home = tempfile::tempdir().unwrap();
        let profile = "echo Welcome\nexport PATH=/from/profile:/usr/bin TEAM='a=b\nc'\n";
        std::fs::write(home.path().join(".profile"), profile).unwrap();
        let own = [
            ("HOME", home.path().to_str().unwrap()),
            ("PATH", "/own:/usr/bin"),
            ("SHELL", "/bin/sh"),
        ];

        let all = extend(own.map(|(name, value)| (name.into(), value.into())).into());

        assert_eq!(all["PATH"], "/from/profile:/own:/usr/bin");
        assert_eq!(all["TEAM"], "a=b\nc");
    }

    #[test]
    fn a_missing_shell_changes_nothing() {
        let own = Variables::from([("SHELL".into(), "/no/such/shell".into())]);
        assert_eq!(extend(own.clone()), own);
    }
}
