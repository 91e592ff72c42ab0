//! The line that makes a recorded call again from a terminal. A model wrote much of it.

use mcp_router_engine::RecentCall;

#[derive(Clone, Copy)]
pub enum Terminal {
    Posix,
    PowerShell,
}

impl Terminal {
    /// An error says why there is no such line.
    pub fn repeat(self, call: &RecentCall, config: Option<&str>) -> Result<String, &'static str> {
        if call.arguments_are_cut {
            return Err("only the beginning of the arguments was kept");
        }
        let (name, folder) = (&*call.name, call.workspace.as_deref());
        // A terminal obeys control characters before any shell sees the quotes around them.
        let mut names = [Some(name), folder, config].into_iter().flatten();
        if names.any(|name| name.contains(char::is_control)) {
            return Err("the tool's name or a path has a control character");
        }
        // Windows PowerShell passes on an argument's quotes unescaped.
        if name.contains('"') {
            return Err("the tool's name has a quotation mark");
        }
        let mut words = vec!["mcp-router".to_owned()];
        words.extend(config.map(|file| format!("-c {}", self.quote(file))));
        words.push("call".to_owned());
        if name.starts_with('-') || call.arguments.starts_with('-') {
            words.push("--".to_owned());
        }
        words.push(self.quote(name));
        let (command, json) = (words.join(" "), self.quote(&self.escape(&call.arguments)));
        let folder = folder.map(|folder| self.quote(folder));
        let (enter, command) = match self {
            Self::Posix => (
                folder.map(|folder| format!("cd {folder} && ")),
                format!("{command} {json}"),
            ),
            Self::PowerShell => (
                folder.map(|it| format!("Set-Location -LiteralPath {it} -ErrorAction Stop; ")),
                format!("{json} | {command} -"),
            ),
        };
        Ok(enter.unwrap_or_default() + &command)
    }

    /// The same JSON on one line. PowerShell may pipe nothing but ASCII.
    fn escape(self, json: &str) -> String {
        let only_ascii = matches!(self, Self::PowerShell);
        let escape = |character: char| match character {
            // In JSON these stand only between values.
            '\t' | '\n' | '\r' => " ".to_owned(),
            _ if character.is_control() || (only_ascii && !character.is_ascii()) => {
                let mut units = [0; 2];
                let units = character.encode_utf16(&mut units).iter();
                units.map(|unit| format!("\\u{unit:04x}")).collect()
            }
            _ => character.to_string(),
        };
        json.chars().map(escape).collect()
    }

    fn quote(self, word: &str) -> String {
        match self {
            Self::Posix => shlex::try_quote(word).expect("no NUL is left").into_owned(),
            // It counts curly quotes as quotes too.
            Self::PowerShell => {
                let double = |word: String, quote| word.replace(quote, &format!("{quote}{quote}"));
                format!("'{}'", "'‘’‚‛".chars().fold(word.to_owned(), double))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn call(name: &str, arguments: &str, workspace: Option<&str>) -> RecentCall {
        let call = json!({
            "id": 1, "time": "2026-01-01T00:00:00Z", "host": "cursor", "workspace": workspace,
            "name": name, "arguments": arguments, "argumentsAreCut": false,
            "state": "ok", "result": "", "resultBytes": 0, "durationMs": 0,
        });
        serde_json::from_value(call).unwrap()
    }

    #[test]
    fn a_posix_shell_gets_every_word_as_it_was() {
        let arguments = json!({"text": "it's $(id) `id` \\ \"é\"\n\u{7f}\u{9b}!"});
        let call = call("--help;id", &format!("{arguments:#}"), Some("/my $HOME"));
        let line = Terminal::Posix.repeat(&call, Some("/a b.json")).unwrap();
        assert!(!line.contains(char::is_control), "{line}");

        let mut words = shlex::split(&line).unwrap();
        let json: Value = words.pop().unwrap().parse().unwrap();
        assert_eq!(json, arguments);
        let expected = "cd|/my $HOME|&&|mcp-router|-c|/a b.json|call|--|--help;id";
        assert_eq!(words.join("|"), expected);
    }

    #[test]
    fn powershell_pipes_the_arguments_as_ascii() {
        let call = call("a__b", r#"{"t":"it's ’😀"}"#, Some(r"C:\O’Neil"));
        assert_eq!(
            Terminal::PowerShell.repeat(&call, None).unwrap(),
            concat!(
                r"Set-Location -LiteralPath 'C:\O’’Neil' -ErrorAction Stop; ",
                r#"'{"t":"it''s \u2019\ud83d\ude00"}' | mcp-router call 'a__b' -"#
            )
        );
    }

    #[test]
    fn what_cannot_be_pasted_safely_or_whole_has_no_command() {
        let mut cut = call("a__b", "{", None);
        cut.arguments_are_cut = true;
        let calls = [
            (cut, "beginning"),
            (call("a\u{3}id\n", "{}", None), "control"),
            (call("a__b", "{}", Some("/a\nb")), "control"),
            (call("a\" -c \"b", "{}", None), "quotation"),
        ];
        for (call, cause) in calls {
            let refusal = Terminal::Posix.repeat(&call, None).unwrap_err();
            assert!(refusal.contains(cause), "{refusal}");
        }
    }
}
