//! The config crate through its public API.

mod documents;
mod edits;
mod foreign;
mod later_keys;
mod links;
mod merging;
mod parsing;
mod pasting;
mod patterns;
mod profiles;
mod renaming;
#[cfg(unix)]
mod resolving;
mod schema;
mod tokens;

use mcp_router_config::{Config, ConfigFile, Keyring, Paths, Settings};
use proptest::test_runner::RngSeed;

/// A router.json and a keyring that last for one test.
struct Scratch {
    folder: tempfile::TempDir,
    file: ConfigFile,
    keyring: Keyring,
}

impl Scratch {
    fn with(text: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let paths = Paths::rooted_in(&folder);
        std::fs::write(&paths.config_file, text).unwrap();
        Self {
            file: ConfigFile::new(&paths.config_file),
            keyring: Keyring::in_memory(&paths),
            folder,
        }
    }

    fn text(&self) -> String {
        self.file.text().unwrap()
    }

    fn config(&self) -> Config {
        self.file.load().unwrap().config
    }
}

fn settings(file: serde_json::Value) -> Settings {
    Settings::parse(&file.to_string()).unwrap().settings
}

fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Default::default()
    }
}
