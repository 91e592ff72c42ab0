//! Where the router keeps its files.

use std::path::{Path, PathBuf};

use crate::ConfigError;

const APP: &str = "mcp-router";

/// The config file and the router's own folders. None of them need exist yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Paths {
    pub home: PathBuf,
    /// Always absolute.
    pub config_file: PathBuf,
    pub data_dir: PathBuf,
    pub cache_dir: PathBuf,
    pub log_dir: PathBuf,
}

impl Paths {
    /// This user's places, with the config file that `-c` named, if any.
    ///
    /// The folders follow from the home folder alone. Hosts strip `XDG_*` from what they launch,
    /// and an engine that a host starts must use the same files as the app.
    pub fn discover(config_file: Option<&Path>) -> Result<Self, ConfigError> {
        let (home, config_dir) = user_folders().ok_or(ConfigError::NoHome)?;
        let config_file = match config_file {
            Some(given) => absolute(&crate::launch::expand_tilde(given, &home)),
            None => config_dir.join(APP).join("router.json"),
        };
        let (data_dir, cache_dir, log_dir) = if cfg!(windows) {
            let root = home.join("AppData").join("Local").join(APP);
            (root.join("data"), root.join("cache"), root.join("logs"))
        } else {
            let [data, cache, logs] = if cfg!(target_os = "macos") {
                [
                    "Library/Application Support",
                    "Library/Caches",
                    "Library/Logs",
                ]
            } else {
                [".local/share", ".cache", ".local/state"]
            }
            .map(|folder| home.join(folder).join(APP));
            (data, cache, logs)
        };
        Ok(Self {
            home,
            config_file,
            data_dir,
            cache_dir,
            log_dir,
        })
    }

    /// Everything under one folder, for a program that embeds the engine.
    pub fn rooted_in(folder: impl AsRef<Path>) -> Self {
        let root = absolute(folder.as_ref());
        Self {
            config_file: root.join("router.json"),
            data_dir: root.join("data"),
            cache_dir: root.join("cache"),
            log_dir: root.join("logs"),
            home: root,
        }
    }

    /// The list of secrets' names, which is rewritten whenever one is set or removed.
    pub fn secret_index(&self) -> PathBuf {
        self.data_dir.join("secret-names.json")
    }

    /// The same for the secrets that are set in an age file.
    pub fn secret_file_index(&self) -> PathBuf {
        self.data_dir.join("secret-file-names.json")
    }
}

/// The home folder, and the one for config files.
fn user_folders() -> Option<(PathBuf, PathBuf)> {
    let usual = directories::BaseDirs::new;
    if !cfg!(windows) {
        return usual().map(|it| (it.home_dir().to_owned(), it.config_dir().to_owned()));
    }
    // `directories` ignores USERPROFILE and APPDATA, by which `~` and hosts' files are found.
    let named = std::env::var_os("APPDATA").map(PathBuf::from);
    let config_dir = (named.filter(|folder| folder.is_absolute()))
        .or_else(|| Some(usual()?.config_dir().to_owned()));
    std::env::home_dir().zip(config_dir)
}

pub(crate) fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}
