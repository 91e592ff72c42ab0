//! Finding a host's file on this computer.

use std::env::consts::OS;
use std::path::{Path, PathBuf};

use mcp_router_config::Environment;

use crate::table::Place;

/// The paths that a host may read. A variable that is set rules out the others.
pub(crate) fn candidates(places: &[Place], environment: &Environment) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for place in places {
        match (place, resolve(place, environment)) {
            (Place::Variable(..), Some(chosen)) => return vec![chosen],
            (_, path) => paths.extend(path),
        }
    }
    paths
}

/// The first place that has the file, else the first that has its folder, else the last.
pub(crate) fn locate(places: &[Place], environment: &Environment) -> PathBuf {
    let candidates = candidates(places, environment);
    let existing = candidates.iter().find(|path| path.exists());
    let with_folder = || {
        candidates
            .iter()
            .find(|path| path.parent().is_some_and(Path::is_dir))
    };
    existing
        .or_else(with_folder)
        .or(candidates.last())
        .cloned()
        .unwrap_or_default()
}

pub(crate) fn resolve(place: &Place, environment: &Environment) -> Option<PathBuf> {
    resolve_on(OS, place, environment)
}

fn resolve_on(system: &str, place: &Place, environment: &Environment) -> Option<PathBuf> {
    let home = environment.home();
    let folder_in = |variable| {
        environment
            .get(variable)
            .map(PathBuf::from)
            .filter(|folder| folder.is_absolute())
    };
    let (folder, rest) = match place {
        Place::Home(rest) => (home.to_owned(), rest),
        Place::Variable(variable, rest) => (folder_in(variable)?, rest),
        Place::Config(rest) | Place::XdgOrAppData(_, rest) if system == "windows" => (
            folder_in("APPDATA").unwrap_or_else(|| home.join(r"AppData\Roaming")),
            rest,
        ),
        Place::Config(rest) if system == "macos" => {
            (home.join("Library/Application Support"), rest)
        }
        Place::Config(rest) | Place::Xdg(rest) | Place::XdgOrAppData(rest, _) => (
            folder_in("XDG_CONFIG_HOME").unwrap_or_else(|| home.join(".config")),
            rest,
        ),
        Place::IfPresent(place) => {
            return resolve_on(system, place, environment).filter(|path| path.exists());
        }
        Place::Packaged(family, rest) => {
            let mut packages = folder_in("LOCALAPPDATA")?
                .join("Packages")
                .read_dir()
                .ok()?
                .flatten();
            let package = packages
                .find(|package| package.file_name().to_string_lossy().starts_with(family))?;
            (package.path().join("LocalCache").join("Roaming"), rest)
        }
    };
    Some(rest.split('/').fold(folder, |path, part| path.join(part)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Host;

    #[test]
    fn on_macos_windsurf_keeps_its_file_outside_the_library() {
        let environment = Environment::new("/Users/a", []);
        for (id, file) in [
            ("windsurf", ".config/devin/mcp_config.json"),
            (
                "claude-desktop",
                "Library/Application Support/Claude/claude_desktop_config.json",
            ),
        ] {
            let mut places = Host::with_id(id).unwrap().files.iter();
            let first = places.find_map(|place| resolve_on("macos", place, &environment));
            assert_eq!(first, Some(environment.home().join(file)));
        }
    }
}
