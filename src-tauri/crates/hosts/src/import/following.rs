//! Making what an import left behind follow a server that is renamed, and go with one that is removed.

use mcp_router_config::{Edit, Profile, ServerChanges};

use super::host_writes::Files;
use crate::file::HostFile;
use crate::{Host, HostError, Hosts};

impl Hosts {
    /// Call it after each edit of servers, in the same transaction.
    pub fn follow(&self, changes: &ServerChanges) -> Result<(), HostError> {
        self.transaction(|| {
            self.follow_with_origins(changes)?;
            Host::all().try_for_each(|host| {
                self.follow_with_approvals(host, changes)?;
                self.remove_idle_profiles(host, changes)
            })
        })
    }

    /// Call it when a profile has been renamed, or with `None` removed, in the same transaction.
    pub fn follow_profile(&self, old: &str, new: Option<&str>) -> Result<(), HostError> {
        let follow = |name: String| match name == old {
            true => new.map(str::to_owned),
            false => Some(name),
        };
        Host::all().try_for_each(|host| {
            let mut carried = self.carried(host);
            carried.profiles = carried.profiles.into_iter().filter_map(follow).collect();
            carried.allowed_profile = carried.allowed_profile.and_then(follow);
            self.save_carried(host, carried)
        })
    }

    fn follow_with_approvals(&self, host: &Host, changes: &ServerChanges) -> Result<(), HostError> {
        let mut carried = self.carried(host);
        let mut files: Option<Files> = None;
        for old in std::mem::take(&mut carried.additions) {
            let new = old.following(changes);
            if new.as_ref() != Some(&old) {
                let files = match &mut files {
                    Some(files) => files,
                    none => none.insert(Files::new(HostFile::open(&self.file_of(host))?)),
                };
                let file = files.get(&old.file)?;
                // One that the user has taken away does not come back.
                if let Some(new) = new.as_ref().filter(|_| old.is_in(file)) {
                    new.apply(file);
                }
                old.undo(file);
            }
            carried.additions.extend(new);
        }
        files.map(Files::save).transpose()?;
        self.save_carried(host, carried)
    }

    /// A profile that stood for a removed server's rules has nothing left to say.
    fn remove_idle_profiles(&self, host: &Host, changes: &ServerChanges) -> Result<(), HostError> {
        let mut carried = self.carried(host);
        if carried.profiles.is_empty() || changes.servers.iter().all(|it| it.after.is_some()) {
            return Ok(());
        }
        let settings = self.config.load_settings_or_default()?.settings;
        let is_idle = |name: &mut String| {
            settings.profiles().get(name).is_some_and(limits_nothing)
                && settings.active_profile() != Some(name)
        };
        let idle = carried.profiles.extract_if(.., is_idle);
        let removals: Vec<_> = idle.map(|name| Edit::remove_profile(&name)).collect();
        self.config.edit(&removals)?;
        self.save_carried(host, carried)
    }
}

fn limits_nothing(profile: &Profile) -> bool {
    profile.backends.as_ref().is_none_or(|list| list == &["*"])
        && profile.disabled_tools.is_empty()
        && profile.confirm_tools.is_empty()
        && !profile.read_only
}
