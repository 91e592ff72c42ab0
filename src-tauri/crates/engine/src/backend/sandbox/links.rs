//! Follows a path to where it really leads, and notes the links on the way.

use std::path::{Component, Path, PathBuf};
use std::{fs, io};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

#[derive(Default)]
pub(super) struct Followed {
    pub real: PathBuf,
    /// The real place of each link, and what it says.
    pub links: Vec<(PathBuf, PathBuf)>,
}

pub(super) fn follow(path: &Path) -> io::Result<Followed> {
    let mut followed = Followed::default();
    followed.walk(&std::path::absolute(path)?)?;
    Ok(followed)
}

impl Followed {
    fn walk(&mut self, path: &Path) -> io::Result<()> {
        for step in path.components() {
            match step {
                Component::CurDir => {}
                Component::ParentDir => drop(self.real.pop()),
                _ => self.real.push(step),
            }
            if fs::symlink_metadata(&self.real)?.is_symlink() {
                if self.links.len() == MAX_LINKS {
                    return Err(io::Error::other("its links form a loop"));
                }
                let target = fs::read_link(&self.real)?;
                self.links.push((self.real.clone(), target.clone()));
                self.real.pop();
                self.walk(&target)?;
            }
        }
        Ok(())
    }
}
