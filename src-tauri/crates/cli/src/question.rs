//! Asking the user at a terminal.

use std::io::{self, IsTerminal};

/// Only a clear yes counts. `None` means that there is no terminal to ask at.
pub fn yes_or_no(question: &str) -> Option<bool> {
    if !io::stdin().is_terminal() {
        return None;
    }
    eprint!("{question} [y/N] ");
    let answer = io::stdin()
        .lines()
        .next()
        .and_then(Result::ok)
        .unwrap_or_default();
    Some(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}
