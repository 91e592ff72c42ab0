//! Telling the servers that were added to a connected host from those that the user left there.

use super::sources::Source;
use crate::dialect::to_router;
use crate::file::HostFile;
use crate::{Connection, Host, HostError, Hosts};

impl Hosts {
    /// The names of the servers that have come since the last connect, import or
    /// [`leave_servers`](Self::leave_servers), but for those that only the host can run.
    pub(crate) fn added_servers(&self, host: &'static Host) -> Vec<String> {
        let file = HostFile::open(&self.file_of(host)).ok();
        let file = file.filter(|file| self.connection(host, file) == Connection::Connected);
        let sources = file.and_then(|file| self.sources(host, &file).ok());
        let left = self.left_servers(host);
        let is_offered = |source: &Source| {
            !left.contains(&source.key())
                && source.obstacle.is_none()
                && to_router(source, &self.environment).is_ok()
        };
        let added = sources.into_iter().flatten().filter(is_offered);
        added.map(|source| source.name).collect()
    }

    pub(crate) fn left_servers(&self, host: &Host) -> Vec<String> {
        self.carried(host).left
    }

    /// Notes that the servers which a host has now are to stay there.
    pub fn leave_servers(&self, id: &str) -> Result<(), HostError> {
        self.transaction(|| {
            let host = Host::with_id(id)?;
            self.leave_all_in(host, &HostFile::open(&self.file_of(host))?)
        })
    }

    pub(super) fn leave_all_in(
        &self,
        host: &'static Host,
        file: &HostFile,
    ) -> Result<(), HostError> {
        let mut carried = self.carried(host);
        carried.left = self.sources(host, file)?.iter().map(Source::key).collect();
        self.save_carried(host, carried)
    }
}
