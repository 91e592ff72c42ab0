//! usage.json, which every engine of the user adds to.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mcp_router_config::{
    ConfigError, EditError, ServerChanges, lock_file, read_json_or_default, remove_file, undone_by,
    write_atomically,
};
use serde::{Deserialize, Serialize};

use super::{Tallies, add_all, heaviest_first};

const FORMAT_VERSION: u32 = 1;
const KEPT_TOOLS: usize = 1_000;

#[derive(Default, Serialize, Deserialize)]
struct Stored {
    version: u32,
    tools: Tallies,
}

/// How often each tool was called, as it is on disk. Every method blocks.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct UseCounts {
    path: PathBuf,
}

impl UseCounts {
    pub fn in_folder(data_dir: &Path) -> Self {
        let path = data_dir.join("usage.json");
        Self { path }
    }

    pub fn clear(&self) -> Result<(), ConfigError> {
        self.change(Tallies::clear).map(drop)
    }

    /// Moves a renamed server's counts to its tools' new names, and forgets a removed server's.
    pub fn follow(&self, changes: &ServerChanges) -> Result<(), EditError> {
        let (mut moves, mut forgotten) = (Vec::new(), Tallies::new());
        for (name, tally) in self.read() {
            match changes.listed_name(&name) {
                Some(same) if *same == *name => {}
                Some(new_name) => moves.push((name, Arc::from(new_name))),
                None => _ = forgotten.insert(name, tally),
            }
        }
        if moves.is_empty() && forgotten.is_empty() {
            return Ok(());
        }
        let back: Vec<_> = (moves.iter().cloned().map(|(old, new)| (new, old))).collect();
        let (this, restored) = (self.clone(), forgotten.clone());
        let forward = |tools: &mut Tallies| {
            tools.retain(|name, _| !forgotten.contains_key(name));
            rename(tools, &moves);
        };
        // The counts go on growing, so they are moved back, and not put back as they were.
        undone_by(
            || Ok(self.change(forward).map(drop)?),
            move || {
                let backward = |tools: &mut Tallies| {
                    rename(tools, &back);
                    add_all(tools, &restored);
                };
                Ok(this.change(backward).map(drop)?)
            },
        )
    }

    pub(super) fn read(&self) -> Tallies {
        read_json_or_default::<Stored>(&self.path).tools
    }

    /// Gives the counts as they are afterwards. Without any, there is no file.
    pub(super) fn change(&self, change: impl FnOnce(&mut Tallies)) -> Result<Tallies, ConfigError> {
        let change = || -> io::Result<Tallies> {
            let _lock = lock_file(&self.path.with_extension("lock"))?;
            let before = self.read();
            let mut tools = before.clone();
            change(&mut tools);
            for forgotten in heaviest_first(&tools).iter().skip(KEPT_TOOLS) {
                tools.remove(forgotten);
            }
            let version = FORMAT_VERSION;
            let stored = Stored { version, tools };
            if stored.tools.is_empty() {
                remove_file(&self.path)?;
            } else if stored.tools != before {
                write_atomically(&self.path, serde_json::to_vec(&stored)?)?;
            }
            Ok(stored.tools)
        };
        let path = self.path.clone();
        change().map_err(|source| ConfigError::Write { path, source })
    }
}

fn rename(tools: &mut Tallies, moves: &[(Arc<str>, Arc<str>)]) {
    let moved = (moves.iter()).filter_map(|(old, new)| Some((new.clone(), tools.remove(old)?)));
    let moved = moved.collect();
    add_all(tools, &moved);
}
