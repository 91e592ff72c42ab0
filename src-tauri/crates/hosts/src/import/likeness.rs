//! Recognising a server that the router, or another host of the import, has already.

use std::path::Path;

use mcp_router_config::{Backend, Entry, Settings, Transport};

use super::moves::Move;
use crate::Hosts;
use crate::dialect::without_fallbacks;

impl Hosts {
    pub(super) fn same_server(&self, one: &Move, other: &Move) -> bool {
        let both = one.backend.as_ref().zip(other.backend.as_ref());
        both.is_some_and(|(a, b)| a.workspaces == b.workspaces && self.launch_alike(a, b))
    }

    /// A backend that is this server, and reaches its project.
    pub(super) fn existing_backend<'s>(
        &self,
        server: &Move,
        settings: &'s Settings,
    ) -> Option<&'s Entry> {
        let incoming = server.backend.as_ref()?;
        let project = server.source().project.as_deref().map(Path::new);
        let same = settings.entries().iter().filter(|existing| {
            existing.admits_workspace(project, &self.environment)
                && self.launch_alike(existing, incoming)
        });
        same.min_by_key(|it| {
            (
                it.workspaces != incoming.workspaces,
                it.enabled != incoming.enabled,
                it.name != incoming.name,
            )
        })
    }

    fn launch_alike(&self, one: &Backend, other: &Backend) -> bool {
        comparable(one).launches_like(&comparable(other), &self.keyring)
    }
}

/// Without what hosts make differ in one and the same server.
fn comparable(backend: &Backend) -> Backend {
    let mut backend = backend.clone();
    let texts: Vec<_> = match &mut backend.transport {
        Transport::Stdio {
            command,
            args,
            env,
            cwd,
            ..
        } => {
            cwd.take_if(|cwd| cwd == "${workspaceFolder}");
            args.iter_mut()
                .chain(env.values_mut())
                .chain([command])
                .collect()
        }
        Transport::Remote { url, headers, .. } => headers.values_mut().chain([url]).collect(),
    };
    for text in texts {
        *text = without_fallbacks(text);
    }
    backend
}
