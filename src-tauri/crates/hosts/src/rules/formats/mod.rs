//! The ways in which hosts write rules. Each reader also says where an approval is written back.

mod claude;
mod codex;
mod cursor;
pub(super) mod entry;
mod gemini;
mod hooks_and_agents;
mod opencode;

use std::path::PathBuf;

use super::reader::Reader;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Format {
    /// Only the keys of an entry that hide tools are known.
    #[default]
    Entry,
    /// Those, and the tools that an entry approves under this key.
    Approving(&'static str),
    Claude,
    Codex,
    Cursor,
    Gemini,
    /// Gemini CLI's lists of servers with Claude Code's permissions.
    Qwen,
    /// With the name that its files have.
    OpenCode(&'static str),
}

impl Format {
    /// `around` are the folder that the user is in, and those above it.
    pub(super) fn read(self, reader: &mut Reader, around: Vec<String>) {
        match self {
            Self::Entry => {}
            Self::Approving(key) => entry::read_approvals(reader, key),
            Self::Claude => claude::read(reader, around),
            Self::Codex => codex::read(reader, around),
            Self::Cursor => cursor::read(reader, around),
            Self::Gemini => gemini::read(reader, around),
            Self::Qwen => gemini::read_qwen(reader, around),
            Self::OpenCode(name) => opencode::read(reader, name, around),
        }
    }

    /// Whether the host keeps no rule or switch outside the files that are read.
    pub fn is_complete(self) -> bool {
        matches!(
            self,
            Self::Claude | Self::Codex | Self::Gemini | Self::OpenCode(_)
        )
    }

    /// Whether the host keeps a record of its projects that can be read.
    pub fn knows_projects(self) -> bool {
        matches!(self, Self::Claude | Self::Codex | Self::Gemini)
    }

    /// Whether a rule in this key of an entry is carried over.
    pub fn reads_key(self, key: &str) -> bool {
        entry::hides_tools(key)
            || match self {
                Self::Approving(own) => key == own,
                Self::Codex => ["default_tools_approval_mode", "tools"].contains(&key),
                Self::Gemini | Self::Qwen => key == "trust",
                _ => false,
            }
    }

    pub(super) fn asks_by_default(self) -> bool {
        !matches!(self, Self::OpenCode(_))
    }

    /// Whether a project's rules hold in the projects within it too.
    pub(super) fn inherits(self) -> bool {
        matches!(self, Self::Codex | Self::OpenCode(_))
    }

    /// The name by which the host's model knows a tool.
    pub(super) fn listed_name(self, server: &str, tool: &str) -> String {
        let plain = |kept: &str, name: String| {
            name.replace(
                |c: char| !c.is_ascii_alphanumeric() && !kept.contains(c),
                "_",
            )
        };
        match self {
            Self::Codex => plain("", format!("mcp__{server}__{tool}")),
            Self::Cursor => format!("{server}:{tool}").to_lowercase(),
            Self::Gemini => {
                let name = plain("-.:", format!("mcp_{server}_{tool}"));
                match name.len() {
                    len if len <= 63 || tool.is_empty() => name,
                    len => format!("{}...{}", &name[..30], &name[len - 30..]),
                }
            }
            Self::OpenCode(_) => plain("-", format!("{server}_{tool}")),
            _ => plain("-", format!("mcp__{server}__{tool}")),
        }
    }
}

/// Where an administrator keeps a host's settings on this system.
fn system_folder(linux: &str, macos: &str, windows: &str) -> PathBuf {
    if cfg!(windows) {
        windows.into()
    } else if cfg!(target_os = "macos") {
        PathBuf::from("/Library/Application Support").join(macos)
    } else {
        PathBuf::from("/etc").join(linux)
    }
}
