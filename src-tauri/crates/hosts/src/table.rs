//! Everything that differs from one host to the next.

mod first;
mod more;
mod shapes;

use mcp_router_config::host_id;

use crate::HostError;
use crate::rules::Format;
use crate::shape::Shape;

pub use first::HOSTS;

#[derive(Debug, PartialEq, Eq)]
pub struct Host {
    /// What `connect` and a backend's `hosts` call it.
    pub id: &'static str,
    pub name: &'static str,
    /// How to make it read its file and fetch the tool list again.
    pub reload: &'static str,
    /// Where its file may be. The last is used when none exists. Its ending gives its format.
    pub(crate) files: &'static [Place],
    /// The folder that shows it to be installed, where that is not its file's.
    pub(crate) own_folder: Option<Place>,
    /// An older file beside its own, which it stops reading once its own exists.
    pub(crate) supersedes: Option<&'static str>,
    /// The keys without which it refuses its file, with the values for a new one.
    pub(crate) required: &'static [(&'static str, &'static str)],
    pub(crate) servers_key: &'static str,
    pub(crate) shape: &'static Shape,
    /// The file, within a project, that holds the project's own servers.
    pub(crate) project_file: Option<&'static str>,
    pub(crate) variables: Variables,
    /// Whether a server gets all of its variables, and not only those that its entry names.
    pub(crate) passes_variables: bool,
    pub(crate) rules: Format,
    /// The address of its OAuth callback, with `PORT` in it, and the port unless one is set.
    pub(crate) oauth_callback: Option<(&'static str, Option<u64>)>,
    /// The key that holds the address of a Streamable HTTP server.
    pub(crate) url_key: &'static str,
    /// Whether its entries say their `type`.
    pub(crate) typed: bool,
    /// The time limits of the router's entry, in the usual shape.
    pub(crate) waits: &'static [(&'static str, u64)],
    /// `connect` leaves its `listing` alone, since the other modes were never measured in it.
    pub(crate) stays_routed: bool,
    /// Whether it starts servers in the open folder, and not in the home folder.
    pub(crate) starts_in_project: bool,
    pub(crate) hook: Option<Hook>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Place {
    Home(&'static str),
    /// In the OS config folder.
    Config(&'static str),
    /// In `XDG_CONFIG_HOME` or `~/.config`, on every OS.
    Xdg(&'static str),
    /// The same, but on Windows the second path, in `APPDATA`.
    XdgOrAppData(&'static str, &'static str),
    /// Counts only if the file is there, as where an earlier version kept it.
    IfPresent(&'static Place),
    /// In the folder that a variable names, if it is set.
    Variable(&'static str, &'static str),
    /// In the copy of the config folder that Windows keeps for an MSIX package.
    Packaged(&'static str, &'static str),
}

/// How an entry refers to an environment variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Variables {
    /// `${env:NAME}`, along with `${workspaceFolder}` and the like, as in the router.
    Editor,
    /// `${NAME}` and `${NAME:-default}`.
    Braced,
    /// `$NAME` as well.
    Shell,
    /// It cannot.
    None,
    /// Through keys of their own, such as `env_vars`.
    Keys,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Hook {
    pub files: &'static [Place],
    pub event: &'static str,
    pub format: HookFormat,
    /// In the host's own unit.
    pub timeout: u32,
    pub on_windows: OnWindows,
    /// For a host that runs only trusted hooks: what the user is told of that.
    pub approval: Option<&'static str>,
}

/// How a hook names its program on Windows, where no quoting suits every shell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OnWindows {
    /// With `args`, and so without a shell.
    Arguments,
    PowerShell,
    /// For PowerShell in `commandWindows`, beside a `command` for other shells.
    SecondCommand,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HookFormat {
    /// The event lists commands.
    Flat,
    /// The event lists groups, each with its `hooks`.
    Grouped,
}

/// The router applies each server's own time limit, so the host's must not end a call first.
const DAY_SECONDS: u64 = 86_400;
const WAITS_A_DAY: &[(&str, u64)] = &[("timeout", DAY_SECONDS * 1000)];

/// What a row says unless it says otherwise.
const USUAL: Host = Host {
    id: "",
    name: "",
    reload: "",
    files: &[],
    own_folder: None,
    supersedes: None,
    required: &[],
    servers_key: "mcpServers",
    shape: &Shape::USUAL,
    project_file: None,
    variables: Variables::None,
    passes_variables: false,
    rules: Format::Entry,
    oauth_callback: None,
    url_key: "url",
    typed: false,
    waits: &[],
    stays_routed: false,
    starts_in_project: false,
    hook: None,
};

impl Host {
    /// Every known host.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        HOSTS.iter().chain(more::MORE_HOSTS)
    }

    /// What to tell the user if the host runs only hooks that it trusts.
    pub fn hook_approval(&self) -> Option<&'static str> {
        self.hook.as_ref()?.approval
    }

    pub fn with_id(id: &str) -> Result<&'static Self, HostError> {
        Self::all()
            .find(|host| host.id == id)
            .ok_or_else(|| HostError::UnknownHost { id: id.to_owned() })
    }

    /// The host that gives this name in its MCP `clientInfo`.
    pub fn for_client(client_name: &str) -> Option<&'static Self> {
        Self::with_id(host_id(client_name)?).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_import_and_the_engine_agree_on_where_a_host_starts_servers() {
        for host in Host::all() {
            let in_project = mcp_router_config::starts_servers_in_project(host.id);
            assert_eq!(host.starts_in_project, in_project, "{}", host.id);
        }
    }
}
