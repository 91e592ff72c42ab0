//! A server that a Registry lists, as the user is shown it.

use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use crate::manifest::{FILLER, Manifest, is_id, shown};
use crate::{RegistryError, Way};

const REGISTRYS_NOTES: &str = "io.modelcontextprotocol.registry/official";
const GITHUB_ACCOUNTS: &str = "io.github.";
const MAX_NAME_CHARS: usize = 40;

#[derive(Clone, Debug, Serialize, TS)]
#[non_exhaustive]
pub struct Offer {
    /// Such as `io.github.owner/server`.
    pub id: String,
    /// A name for its entry in router.json.
    pub name: String,
    pub title: String,
    pub description: String,
    pub version: String,
    /// The account or domain that the ID stands for. The Registry checks nothing else.
    pub publisher: String,
    pub repository: Option<String>,
    pub deprecated: bool,
    /// Its packages, and then its addresses.
    pub ways: Vec<Way>,
    /// Why each of its other packages and addresses cannot be used.
    pub obstacles: Vec<String>,
    #[serde(skip)]
    pub(crate) is_latest: bool,
}

impl Offer {
    /// Reads `{"server": …, "_meta": …}`. A deleted server is an error.
    pub fn from_row(mut row: Value) -> Result<Self, RegistryError> {
        let notes = &row["_meta"][REGISTRYS_NOTES];
        // Earlier schemas kept the status in the server.
        let statuses = [&notes["status"], &row["server"]["status"]].map(Value::as_str);
        let is = |status| (statuses.iter().flatten()).any(|it| it.eq_ignore_ascii_case(status));
        if is("deleted") {
            let id = shown(row["server"]["name"].as_str().unwrap_or_default());
            return Err(RegistryError::Deleted { id });
        }
        let (deprecated, is_latest) = (is("deprecated"), notes["isLatest"] != false);
        let unreadable = |cause: &str| RegistryError::Unreadable {
            cause: shown(cause),
        };
        let server = row.get_mut("server").map(Value::take);
        let server = server.ok_or_else(|| unreadable("it has no \"server\""))?;
        let manifest = Manifest::read(server).map_err(|cause| unreadable(&cause))?;
        let id = Some(&manifest.name).filter(|name| is_id(name));
        let (space, own_name) = (id.and_then(|id| id.split_once('/')))
            .ok_or_else(|| unreadable("its \"name\" is no ID"))?;
        let (ways, obstacles) = ways_of(&manifest);
        let title = Some(shown(&manifest.title)).filter(|title| !title.is_empty());
        let name = entry_name(own_name, owner(space));
        Ok(Self {
            id: manifest.name.clone(),
            title: title.unwrap_or_else(|| name.clone()),
            name,
            description: shown(&manifest.description),
            version: shown(&manifest.version),
            publisher: match space.strip_prefix(GITHUB_ACCOUNTS) {
                Some(account) => format!("github.com/{account}"),
                None => space.rsplit('.').collect::<Vec<_>>().join("."),
            },
            repository: Some(shown(&manifest.repository.url)).filter(|url| !url.is_empty()),
            deprecated,
            ways,
            obstacles,
            is_latest,
        })
    }

    pub(crate) fn owner(&self) -> &str {
        owner(self.id.split('/').next().unwrap_or_default())
    }
}

fn owner(space: &str) -> &str {
    let labels = space.strip_prefix(GITHUB_ACCOUNTS).unwrap_or(space);
    labels.split('.').nth(1).unwrap_or(labels)
}

fn entry_name(own_name: &str, owner: &str) -> String {
    let own_name = own_name.to_lowercase();
    let words = own_name.split(['-', '_', '.']);
    let telling: Vec<_> = (words.filter(|it| !it.is_empty() && !FILLER.contains(it))).collect();
    let name = match telling.is_empty() {
        true => owner.to_lowercase(),
        false => telling.join("-"),
    };
    name.chars().take(MAX_NAME_CHARS).collect()
}

fn ways_of(manifest: &Manifest) -> (Vec<Way>, Vec<String>) {
    let packages = manifest.packages.iter().map(|package| {
        let subject = format!("its {} package", shown(&package.registry_type));
        (subject, Way::of_package(package, &manifest.version))
    });
    let remotes = (manifest.remotes.iter()).map(|it| ("its address".into(), Way::of_remote(it)));
    let (mut ways, mut obstacles) = (Vec::new(), Vec::new());
    for (subject, outcome) in packages.chain(remotes) {
        match outcome.map_err(|obstacle| format!("{subject}: {obstacle}")) {
            Ok(way) => ways.push(way),
            Err(obstacle) if obstacles.contains(&obstacle) => {}
            Err(obstacle) => obstacles.push(obstacle),
        }
    }
    if ways.is_empty() && obstacles.is_empty() {
        obstacles.push("it lists no package and no address".to_owned());
    }
    (ways, obstacles)
}
