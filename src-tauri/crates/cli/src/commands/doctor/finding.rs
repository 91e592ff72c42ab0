//! The outcome of one check.

use std::path::Path;

use serde::Serialize;

use crate::output::{line, shell_line};

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Area {
    Config,
    Secrets,
    Project,
    Hosts,
    Runners,
    Servers,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Verdict {
    Ok,
    Warning,
    Error,
}

#[derive(Serialize)]
pub struct Finding {
    pub area: Area,
    name: String,
    pub status: Verdict,
    message: String,
    /// A command. Whatever is not ok has one.
    fix: Option<String>,
}

impl Area {
    pub fn heading(self) -> &'static str {
        match self {
            Self::Config => "Config",
            Self::Secrets => "Secrets",
            Self::Project => "This project",
            Self::Hosts => "Hosts",
            Self::Runners => "Runners",
            Self::Servers => "Servers",
        }
    }

    pub fn ok(self, name: &str, message: impl ToString) -> Finding {
        Finding {
            area: self,
            name: name.to_owned(),
            status: Verdict::Ok,
            message: message.to_string(),
            fix: None,
        }
    }

    pub fn warning(self, name: &str, message: impl ToString, fix: String) -> Finding {
        Finding {
            status: Verdict::Warning,
            fix: Some(fix),
            ..self.ok(name, message)
        }
    }

    pub fn error(self, name: &str, message: impl ToString, fix: String) -> Finding {
        Finding {
            status: Verdict::Error,
            ..self.warning(name, message, fix)
        }
    }
}

impl Finding {
    pub fn print(&self) {
        let label = match self.status {
            Verdict::Ok => "ok",
            Verdict::Warning => "warning",
            Verdict::Error => "error",
        };
        let mut text = format!("{}: {}", self.name, self.message);
        text.extend(self.fix.iter().map(|fix| format!("\nRun: {fix}")));
        line!(
            "  {label:8} {}",
            text.replace('\n', &format!("\n{:11}", ""))
        );
    }
}

/// For what only the user can put right.
pub fn edit_command(file: &Path) -> String {
    let editor = if cfg!(windows) {
        "notepad"
    } else {
        "${EDITOR:-vi}"
    };
    format!("{editor} {}", shell_line([&*file.to_string_lossy()]))
}
