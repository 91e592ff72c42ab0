//! All that connecting and importing write to a host's files, and how it is undone.
//!
//! A limit is in router.json before the host can reach what it limits, and leaves it only after.

use std::path::{Path, PathBuf};

use mcp_router_config::{Edit, Entry, Profile, Settings, remove_file};

use super::carried::Carried;
use super::profiles::ProfileEdits;
use super::sources::Source;
use crate::file::HostFile;
use crate::rules::{Addition, AllowedServers};
use crate::table::Variables;
use crate::{ENTRY_NAME, Host, HostError, Hosts};

pub(crate) struct Connected {
    /// Whether the file with the servers has changed.
    pub changed: bool,
    /// The other files that could not take their approvals, each with the reason.
    pub failures: Vec<(PathBuf, HostError)>,
}

impl Hosts {
    /// Adds the router's entry with all that it needs, and takes `leaving` out in the same write.
    pub(crate) fn write_connection(
        &self,
        host: &'static Host,
        mut file: HostFile,
        leaving: &[&Source],
        mut additions: Vec<Addition>,
    ) -> Result<Connected, HostError> {
        let settings = self.config.load_settings_or_default();
        let settings = settings.unwrap_or_default().settings;
        if file.server(host, None, ENTRY_NAME).is_none() {
            // These went with the entry, when the host was disconnected.
            let earlier = self.carried(host).additions.into_iter();
            additions.extend(earlier.filter(|it| it.path.starts_with(&entry_path(host))));
        }
        // Added first, the entry takes its indentation from those that are about to go.
        self.add_entry(host, &mut file)?;
        for source in leaving {
            file.remove_server(host, source.project.as_deref(), &source.name);
        }
        let imported = self.imported_with_rules(host, &settings);
        additions.extend(
            imported
                .iter()
                .flat_map(|it| passing_variables(host, &file.path, it.1)),
        );

        let allowed = self.rules(host, &file, &[], None).allowed;
        if let Some(allowed) = &allowed {
            self.limit_to_allowed(host, &file, allowed, &settings)?;
        }
        self.leave_all_in(host, &file)?;
        let (mut carried, mut files) = (self.carried(host), Files::new(file));
        let admission = allowed.and_then(|allowed| allowed.admission);
        if let Some(admission) = &admission {
            carried.admission = admission.apply(files.get(&admission.file)?);
        }
        let mut failures = Vec::new();
        for addition in additions {
            match files.get(&addition.file) {
                Ok(file) => carried.remember(addition.apply(file)),
                Err(error) => failures.push((addition.file, error)),
            }
        }
        self.save_carried(host, carried)?;
        for file in files.others {
            let path = file.path.clone();
            match file.save() {
                Err(error) if admission.as_ref().is_some_and(|it| it.file == path) => {
                    return Err(error);
                }
                Err(error) => failures.push((path, error)),
                Ok(_) => {}
            }
        }
        let changed = self.save_connected(host, files.main)?;
        Ok(Connected { changed, failures })
    }

    /// Once the router is on a host's list of allowed servers, a profile has to stand for the list.
    fn limit_to_allowed(
        &self,
        host: &'static Host,
        file: &HostFile,
        allowed: &AllowedServers,
        settings: &Settings,
    ) -> Result<(), HostError> {
        let name = self.carried(host).allowed_profile;
        let existing = name.as_ref().and_then(|name| settings.profiles().get(name));
        if existing.is_none() && allowed.admission.is_none() {
            return Ok(());
        }
        let mut profile = existing.cloned().unwrap_or_else(|| {
            let mut profile = Profile::default();
            (profile.hosts, profile.backends) = (vec![host.id.to_owned()], Some(Vec::new()));
            profile
        });
        let (imported, earlier) = (
            self.imported_with_rules(host, settings),
            self.imported_names(host),
        );
        for name in &allowed.names {
            let is_hosts_own = earlier.contains(name) || file.server(host, None, name).is_some();
            let namesake = settings
                .entry(name)
                .filter(|_| !is_hosts_own && existing.is_none());
            let moved = imported.iter().filter(|it| it.0 == *name).map(|it| it.1);
            for backend in moved.chain(namesake) {
                if let Some(list) = profile
                    .backends
                    .as_mut()
                    .filter(|it| !it.contains(&backend.name))
                {
                    list.insert(0, backend.name.clone());
                }
            }
        }
        if let Some(name) = name.filter(|_| existing.is_some()) {
            return Ok(self.config.edit(&[Edit::set_profile(&name, &profile)])?);
        }
        let (mut profiles, mut carried) = (ProfileEdits::new(settings), self.carried(host));
        let name = format!("Allowed in {}", host.name);
        carried.allowed_profile = Some(profiles.add(host, &name, profile));
        self.save_carried(host, carried)?;
        self.write_profiles(&profiles)
    }

    /// Saves a file that the entry has left. With `put_back`, all that imports added goes too.
    pub(crate) fn write_disconnection(
        &self,
        host: &Host,
        file: HostFile,
        put_back: bool,
    ) -> Result<(), HostError> {
        let (mut carried, mut files) = (self.carried(host), Files::new(file));
        let additions = carried.additions.iter().filter(|_| put_back);
        let undone: Vec<_> = carried.admission.iter().chain(additions).collect();
        for addition in undone.iter().rev() {
            addition.undo(files.get(&addition.file)?);
        }
        for file in files.others {
            let mut made_for = undone.iter().filter(|it| it.file == file.path);
            if made_for.any(|it| it.leaves_nothing_in(&file)) {
                remove_file(&file.path).ok();
            } else {
                file.save()?;
            }
        }
        files.main.save()?;
        if !put_back {
            carried.admission = None;
            return self.save_carried(host, carried);
        }
        let removals: Vec<_> = carried
            .profiles
            .iter()
            .map(|it| Edit::remove_profile(it))
            .collect();
        if !removals.is_empty() {
            self.config.edit(&removals)?;
        }
        self.save_carried(host, self.nothing_carried(host))?;
        self.forget_origins(host)
    }
}

impl Carried {
    fn remember(&mut self, addition: Option<Addition>) {
        let is_new = |new: &Addition| self.additions.iter().all(|old| !old.adds_the_same(new));
        let addition = addition.filter(is_new);
        self.additions.extend(addition);
    }
}

/// The file with the servers, and those beside it that are being changed.
pub(super) struct Files {
    main: HostFile,
    others: Vec<HostFile>,
}

impl Files {
    pub fn new(main: HostFile) -> Self {
        let others = Vec::new();
        Self { main, others }
    }

    pub fn save(self) -> Result<(), HostError> {
        let mut all = self.others.into_iter().chain([self.main]);
        all.try_for_each(|file| file.save().map(drop))
    }

    pub fn get(&mut self, path: &Path) -> Result<&mut HostFile, HostError> {
        if path == self.main.path {
            return Ok(&mut self.main);
        }
        Ok(
            match self.others.iter().position(|file| file.path == path) {
                Some(position) => &mut self.others[position],
                None => self.others.push_mut(HostFile::open(path)?),
            },
        )
    }
}

fn entry_path(host: &Host) -> [String; 2] {
    [host.servers_key, ENTRY_NAME].map(str::to_owned)
}

/// The variables that an entry refers to, and that the host would not hand to the router unasked.
pub(super) fn withheld_variables(host: &Host, entry: &Entry) -> Vec<String> {
    let text = serde_json::to_string(&entry.transport).unwrap_or_default();
    let is_withheld = !host.passes_variables && host.variables != Variables::None;
    let names = entry.variable_names().into_iter();
    names
        .filter(|name| is_withheld && name != "PATH" && text.contains(&format!("${{env:{name}")))
        .collect()
}

/// Names them in the router's entry, in the host's own way.
pub(super) fn passing_variables(host: &Host, file: &Path, entry: &Entry) -> Vec<Addition> {
    let pass = |name: String| {
        let in_env = [host.servers_key, ENTRY_NAME, "env", &name];
        match host.variables {
            Variables::Keys => Addition::item(file, &[in_env[0], in_env[1], "env_vars"], &*name),
            Variables::Editor => Addition::member(file, &in_env, format!("${{env:{name}}}")),
            _ => Addition::member(file, &in_env, format!("${{{name}}}")),
        }
    };
    withheld_variables(host, entry)
        .into_iter()
        .map(pass)
        .collect()
}
