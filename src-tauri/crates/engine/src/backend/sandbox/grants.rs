//! All that one process may reach, as real paths, and what is never among them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use mcp_router_config::SandboxFolder;

use super::links::{Followed, follow};
use super::refused;
use crate::BackendError;
use crate::config_path::real_path;
use crate::services::Services;

#[derive(Default)]
pub(super) struct Grants {
    pub network: bool,
    pub write: BTreeSet<PathBuf>,
    pub read: BTreeSet<PathBuf>,
    /// The links by which those are reached.
    pub links: BTreeMap<PathBuf, PathBuf>,
    home: PathBuf,
    /// Neither these nor anything in them may be reached. Each has the words for it.
    private: Vec<(PathBuf, &'static str)>,
}

impl Grants {
    pub fn none(services: &Services, network: bool) -> Self {
        let (paths, environment) = (&services.paths, &services.environment);
        let own = [&paths.data_dir, &paths.cache_dir, &paths.log_dir];
        let mut private: Vec<_> = (own.map(|it| (it.clone(), "the router's own files"))).into();
        private.push((paths.config_file.clone(), "the router's configuration"));
        private.push(("/proc".into(), "other processes"));
        #[cfg(unix)]
        private.push((crate::config_path::socket_folder(), "the router's socket"));
        let addresses = environment.get("DBUS_SESSION_BUS_ADDRESS");
        let buses = (addresses.unwrap_or_default().split([':', ',', ';']))
            .filter_map(|part| part.strip_prefix("path="))
            .map(|path| percent_encoding::percent_decode_str(path).decode_utf8_lossy())
            .map(|path| PathBuf::from(&*path));
        private.extend(buses.map(|bus| (bus, "the keyring")));
        #[cfg(target_os = "linux")]
        for socket in ["bus", "keyring"] {
            let user = rustix::process::getuid().as_raw();
            private.push((format!("/run/user/{user}/{socket}").into(), "the keyring"));
        }
        let private = private.iter().map(|(path, what)| (real_path(path), *what));
        Self {
            network,
            home: real_path(environment.home()),
            private: private.collect(),
            ..Self::default()
        }
    }

    pub fn add_listed(
        &mut self,
        folders: &[SandboxFolder],
        workspace: Option<&Path>,
    ) -> Result<(), BackendError> {
        let refuse = |folder: &SandboxFolder, why: String| {
            refused(format!("its \"sandbox\" lists {:?}, {why}", folder.written))
        };
        let mut listed = Vec::new();
        for folder in folders {
            let followed = follow(&folder.path)
                .map_err(|error| refuse(folder, format!("which cannot be opened: {error}")))?;
            listed.push((folder, followed));
        }
        // A link there may be the work of this server, or of a project's author.
        let writable = listed.iter().filter(|(folder, _)| folder.writable);
        let mut untrusted: Vec<_> = writable.map(|(_, it)| it.real.clone()).collect();
        untrusted.extend((workspace.map(real_path)).filter(|it| !self.home.starts_with(it)));
        for (folder, Followed { real, links }) in listed {
            let overlaps = |path: &PathBuf| path.starts_with(&real) || real.starts_with(path);
            if let Some((_, what)) = self.private.iter().find(|(path, _)| overlaps(path)) {
                let why = format!("which would open {what} to it; use another folder");
                return Err(refuse(folder, why));
            }
            let leads_out_of = |area: &&PathBuf| {
                !real.starts_with(area) && links.iter().any(|(link, _)| link.starts_with(area))
            };
            if let Some(area) = untrusted.iter().find(leads_out_of) {
                let area = area.display();
                let why = format!("a link that leads out of {area}; list the real folder instead");
                return Err(refuse(folder, why));
            }
            self.links.extend(links);
            match folder.writable {
                true => self.write.insert(real),
                false => self.read.insert(real),
            };
        }
        Ok(())
    }

    /// A folder that the router made for this server.
    pub fn add_own(&mut self, folder: &Path) -> io::Result<()> {
        let Followed { real, links } = follow(folder)?;
        self.links.extend(links);
        self.write.insert(real);
        Ok(())
    }

    /// Lets it read as much of a path as is not private.
    pub fn add_software(&mut self, path: &Path) {
        if let Some(Followed { real, links }) = self.follow_trusted(path) {
            self.links.extend(links);
            self.add_all_but_private(real);
        }
    }

    fn add_all_but_private(&mut self, real: PathBuf) {
        let mut private = self.private.iter().map(|(path, _)| path);
        if real == self.home || private.clone().any(|path| real.starts_with(path)) {
            return;
        }
        if !self.home.starts_with(&real) && !private.any(|path| path.starts_with(&real)) {
            self.read.insert(real);
            return;
        }
        for child in fs::read_dir(real).into_iter().flatten().flatten() {
            match fs::read_link(child.path()) {
                Ok(target) => drop(self.links.insert(child.path(), target)),
                Err(_) => self.add_all_but_private(child.path()),
            }
        }
    }

    /// `None` for what is missing, or could be the server's own work: that must not widen its next run.
    pub fn follow_trusted(&self, path: &Path) -> Option<Followed> {
        let followed = follow(path).ok()?;
        let mut places = followed.links.iter().map(|(link, _)| link);
        let is_own = self.may_write(&followed.real) || places.any(|link| self.may_write(link));
        (!is_own).then_some(followed)
    }

    pub fn may_write(&self, real: &Path) -> bool {
        real.ancestors().any(|folder| self.write.contains(folder))
    }

    pub fn may_read(&self, real: &Path) -> bool {
        self.may_write(real) || real.ancestors().any(|folder| self.read.contains(folder))
    }

    /// Each path that adds something, with whether it is writable. A folder comes before what is in it.
    pub fn outermost(&self) -> BTreeMap<&Path, bool> {
        let read = self.read.iter().filter(|path| {
            !self.may_write(path) && !path.parent().is_some_and(|it| self.may_read(it))
        });
        let write =
            (self.write.iter()).filter(|path| !path.parent().is_some_and(|it| self.may_write(it)));
        let read = read.map(|path| (&**path, false));
        read.chain(write.map(|path| (&**path, true))).collect()
    }
}
