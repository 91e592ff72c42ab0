//! Which words of a command line another program expands, so that their variables are its own.

use super::spellings::Spelling;

const DOLLARS: &[Spelling] = &[Spelling::Braces, Spelling::Dollar, Spelling::Dotted];
const PERCENTS: &[Spelling] = &[Spelling::Percent];

/// Programs that take a script as the word after a flag such as `-c`, `-lc` or `-e`.
const SHELLS: [&str; 7] = ["sh", "bash", "zsh", "dash", "ash", "ksh", "fish"];
const INTERPRETERS: [&str; 7] = ["node", "bun", "deno", "python", "perl", "ruby", "npx"];

/// For each word, the spellings that are not the router's business there.
pub(super) fn expanded_by_another(words: &[&str]) -> Vec<&'static [Spelling]> {
    let (mut from_here_on, mut script_follows): (&[Spelling], _) = (&[], false);
    let (mut in_shell, mut in_interpreter) = (false, false);
    let spared = |&word: &&str| {
        let is_flag = word.starts_with('-');
        let spared = if script_follows && !is_flag {
            DOLLARS
        } else {
            from_here_on
        };
        let asks_for_script =
            (in_shell && is_flag && !word.starts_with("--") && word.contains('c'))
                || (in_interpreter && ["-c", "-e", "--eval"].contains(&word));
        script_follows = asks_for_script || (script_follows && is_flag);

        let program = program_name(word);
        in_shell |= SHELLS.contains(&program.as_str()) || word.contains("SHELL");
        // Any other word is the script or package that it runs, whose own flags come after it.
        in_interpreter = INTERPRETERS.contains(&program.as_str()) || (in_interpreter && is_flag);
        match program.as_str() {
            "cmd" => from_here_on = PERCENTS,
            // mcp-remote fills in `${NAME}` in its `--header` itself.
            "ssh" | "wsl" | "pwsh" | "powershell" | "mcp-remote" => from_here_on = DOLLARS,
            _ => {}
        }
        spared
    };
    words.iter().map(spared).collect()
}

/// `C:\bin\Python3.12.exe` is `python`, and `mcp-remote@latest` is `mcp-remote`.
fn program_name(word: &str) -> String {
    let file = word
        .trim_matches(['"', '\''])
        .rsplit(['/', '\\'])
        .next()
        .unwrap_or_default();
    let stem = file.split(['.', '@']).next().unwrap_or_default();
    stem.trim_end_matches(|c: char| c.is_ascii_digit())
        .to_lowercase()
}
