//! Splitting a whole command line into its parts.

/// `NAME=value program arguments…`
pub(crate) struct CommandLine {
    pub env: Vec<(String, String)>,
    pub program: String,
    pub args: Vec<String>,
}

impl CommandLine {
    /// Quotes work as in a POSIX shell. `None` if one is left open, or there is no program.
    pub fn split(line: &str) -> Option<Self> {
        // On Windows a backslash separates folders and escapes nothing.
        let line = if cfg!(windows) {
            line.replace('\\', r"\\")
        } else {
            line.to_owned()
        };
        let mut words = shlex::split(&line)?.into_iter();
        let mut env = Vec::new();
        loop {
            let word = words.next()?;
            match word
                .split_once('=')
                .filter(|(name, _)| is_variable_name(name))
            {
                Some((name, value)) => env.push((name.to_owned(), value.to_owned())),
                None => {
                    return Some(Self {
                        env,
                        program: word,
                        args: words.collect(),
                    });
                }
            }
        }
    }
}

/// `docker run -e NAME` names the variable as surely as `${env:NAME}` does.
pub(super) fn names_passed_on(args: &[String]) -> impl Iterator<Item = &String> {
    let pairs = args.windows(2);
    let flagged = pairs.filter(|pair| pair[0] == "-e" || pair[0] == "--env");
    flagged.map(|pair| &pair[1])
}

pub(super) fn is_variable_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}
