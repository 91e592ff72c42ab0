//! Standard output for the subcommands.

use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};

static IS_CLOSED: AtomicBool = AtomicBool::new(false);

/// Prints a line. Unlike `println!`, it takes a closed pipe, as from `| head`, calmly.
macro_rules! print_line {
    () => {
        $crate::output::print("")
    };
    ($($format:tt)*) => {
        $crate::output::print(&format!($($format)*))
    };
}
pub(crate) use print_line as line;

pub fn print(line: &str) {
    let written = writeln!(std::io::stdout(), "{}", printable(line));
    IS_CLOSED.fetch_or(written.is_err(), Ordering::Relaxed);
}

/// Whether the reader has gone, so that a command which follows something should end.
pub fn is_closed() -> bool {
    IS_CLOSED.load(Ordering::Relaxed)
}

pub fn json(value: &impl serde::Serialize) {
    let _ = writeln!(std::io::stdout(), "{:#}", serde_json::json!(value));
}

/// Text from a backend must not drive the terminal.
pub fn printable(text: &str) -> String {
    text.replace(
        |character: char| character.is_control() && !matches!(character, '\n' | '\t'),
        " ",
    )
}

/// Such as "1 tool" or "2 tools".
pub fn counted(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A command line that can be pasted into a shell.
pub fn shell_line<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    shlex::try_join(words).unwrap_or_default()
}

/// Prints rows in columns as wide as their widest cell.
pub fn table<const COLUMNS: usize>(rows: impl IntoIterator<Item = [String; COLUMNS]>) {
    let rows: Vec<_> = rows.into_iter().collect();
    let widths: [usize; COLUMNS] = std::array::from_fn(|column| {
        rows.iter()
            .map(|row| row[column].chars().count())
            .max()
            .unwrap_or(0)
    });
    for row in rows {
        let cells: String = row
            .iter()
            .zip(widths)
            .map(|(cell, width)| format!("  {cell:width$}"))
            .collect();
        print(cells.trim_end());
    }
}
