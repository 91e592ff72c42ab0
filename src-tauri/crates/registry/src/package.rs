//! A package's name and exact version, checked so that a runner can read them as nothing else.

use url::Url;

use crate::WayKind;
use crate::error::Obstacle;
use crate::manifest::{Package, is_word, shown};

const PUBLIC_INDEXES: [&str; 3] = ["registry.npmjs.org", "pypi.org", "docker.io"];

pub(crate) struct Pinned {
    kind: WayKind,
    name: String,
    /// A Python package's `[extras]`, with the brackets.
    extras: String,
    /// For an image, its `:tag`, its `@digest`, or both.
    version: String,
    /// The runner's option that names another index than the public one.
    pub index_option: Option<String>,
}

impl Pinned {
    pub fn of(kind: WayKind, package: &Package, server_version: &str) -> Result<Self, Obstacle> {
        let (name, extras, own_version) = split(kind, &package.identifier);
        let is_valid = match kind {
            WayKind::Npm => match name.strip_prefix('@').and_then(|it| it.split_once('/')) {
                Some((scope, name)) => is_word(scope, "._-") && is_word(name, "._-"),
                None => is_word(name, "._-"),
            },
            WayKind::Pypi => is_word(name, "._-") && are_extras(extras),
            _ => is_word(name, "._-/:") && !name.contains("//"),
        };
        if !is_valid || (kind != WayKind::Oci && !own_version.is_empty()) {
            let name = shown(&package.identifier);
            return Err(Obstacle(format!("{name:?} is not the name of a package")));
        }
        let version = (package.version.as_deref()).filter(|version| *version != "latest");
        let version = match (kind, own_version, version) {
            (WayKind::Oci, "", version) => format!(":{}", version.unwrap_or(server_version)),
            (WayKind::Oci, ":latest", Some(version)) => format!(":{version}"),
            (WayKind::Oci, tag, _) => tag.to_owned(),
            (.., version) => version.unwrap_or(server_version).to_owned(),
        };
        if !is_exact(kind, &version) {
            let version = shown(&version);
            return Err(Obstacle(format!("{version:?} is not one exact version")));
        }
        let mut pinned = Self {
            kind,
            name: name.to_owned(),
            extras: extras.to_owned(),
            version,
            index_option: None,
        };
        if let Some(base) = &package.registry_base_url {
            pinned.fetch_from(base)?;
        }
        Ok(pinned)
    }

    /// Ignoring another index would run whatever has the same name on the public one.
    fn fetch_from(&mut self, base: &str) -> Result<(), Obstacle> {
        let url = Url::parse(base).ok();
        let url = (url.filter(|url| matches!(url.scheme(), "http" | "https")))
            .ok_or_else(|| Obstacle(format!("{:?} is not an index's address", shown(base))))?;
        let (host, base) = (url.authority(), url.as_str().trim_end_matches('/'));
        match self.kind {
            _ if PUBLIC_INDEXES.contains(&host) => {}
            WayKind::Npm => self.index_option = Some(format!("--registry={base}")),
            WayKind::Pypi => {
                let base = base.trim_end_matches("/simple");
                self.index_option = Some(format!("--index={base}/simple"));
            }
            _ if names_its_host(&self.name) => {}
            _ if is_word(host, ".-:") => self.name = format!("{host}/{}", self.name),
            _ => return Err(Obstacle(format!("{base:?} is not an index's address"))),
        }
        Ok(())
    }

    /// Whether a runner's argument names this package again, in any version. Its extras are kept.
    pub fn absorb(&mut self, argument: &str) -> bool {
        let (name, extras, _) = split(self.kind, argument);
        let is_same = match self.kind {
            WayKind::Oci => format!("/{}", self.name).ends_with(&format!("/{name}")),
            _ => (name.replace('_', "-")).eq_ignore_ascii_case(&self.name.replace('_', "-")),
        };
        if is_same && !extras.is_empty() && are_extras(extras) {
            self.extras = extras.to_owned();
        }
        is_same
    }

    /// Without its scope.
    pub fn short_name(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or_default()
    }

    /// As the argument that says what to run.
    pub fn target(&self) -> String {
        let separator = if self.kind == WayKind::Oci { "" } else { "@" };
        format!("{}{}{separator}{}", self.name, self.extras, self.version)
    }

    /// As the option that says where a program of another name comes from.
    pub fn source(&self) -> [String; 2] {
        match self.kind {
            WayKind::Pypi => ["--from".into(), self.target().replace('@', "==")],
            _ => ["--package".into(), self.target()],
        }
    }

    pub fn is_fixed(&self) -> bool {
        self.version != ":latest"
    }
}

/// The name, the extras, and all that follows them.
fn split(kind: WayKind, text: &str) -> (&str, &str, &str) {
    let end_of_name = match kind {
        WayKind::Npm => text.match_indices('@').map(|(at, _)| at).find(|&at| at > 0),
        WayKind::Pypi => text.find(['[', '@', '=', '<', '>', '~']),
        _ => {
            let path = text.split('@').next().unwrap_or(text);
            let last_step = path.rfind('/').unwrap_or(0);
            Some((path[last_step..].find(':')).map_or(path.len(), |at| last_step + at))
        }
    };
    let (name, rest) = text.split_at(end_of_name.unwrap_or(text.len()));
    let closing = rest.find(']').filter(|_| rest.starts_with('['));
    let (extras, version) = rest.split_at(closing.map_or(0, |at| at + 1));
    (name, extras, version)
}

fn are_extras(extras: &str) -> bool {
    extras.is_empty() || is_word(&extras[1..extras.len() - 1], ",._-")
}

fn is_exact(kind: WayKind, version: &str) -> bool {
    let is_number = |part: &str| part.parse::<u64>().is_ok();
    match kind {
        // npm takes `1.2` for a range, and `1.2.3-a.tgz` for a file.
        WayKind::Npm => {
            let core = version.split(['-', '+']).next().unwrap_or_default();
            is_word(version, ".+-")
                && core.split('.').map(is_number).eq([true; 3])
                && ![".tgz", ".tar", ".gz"]
                    .iter()
                    .any(|it| version.ends_with(it))
        }
        WayKind::Pypi => {
            let first = version.trim_start_matches('v').split('.').next();
            is_word(version, ".+!_-") && first.is_some_and(is_number) && !version.ends_with(".x")
        }
        _ => is_word(&version[1..], "._-@:"),
    }
}

fn names_its_host(image: &str) -> bool {
    (image.split_once('/')).is_some_and(|(first, _)| first.contains(['.', ':']))
}
