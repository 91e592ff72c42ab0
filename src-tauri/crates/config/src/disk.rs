//! Reading, replacing and locking files so that none is ever left half written.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use crate::file_write::FileWrite;

const MAX_SYMLINK_HOPS: usize = 40;

/// Reads a UTF-8 file of at most `max_bytes`. A missing file gives `None`.
pub fn read_text(path: &Path, max_bytes: usize) -> io::Result<Option<String>> {
    let file = match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        opened => opened?,
    };
    let mut bytes = Vec::new();
    file.take(max_bytes as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > max_bytes {
        let message = format!("it is larger than the limit of {} MiB", max_bytes >> 20);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    String::from_utf8(bytes).map(Some).map_err(|_| {
        let message = "it is not UTF-8 text; save it again with the UTF-8 encoding";
        io::Error::new(io::ErrorKind::InvalidData, message)
    })
}

/// For a file that the router wrote and can do without: a missing or damaged one counts as empty.
pub fn read_json_or_default<T: DeserializeOwned + Default>(path: &Path) -> T {
    serde_json::from_slice(&fs::read(path).unwrap_or_default()).unwrap_or_default()
}

/// Replaces the file in one step, creating its folder if need be.
///
/// A symlink is followed and stays a symlink. An existing file keeps its mode, and one that
/// this user may not write is refused; a new file is readable by its owner only.
pub fn write_atomically(path: &Path, bytes: impl AsRef<[u8]>) -> io::Result<()> {
    let (target, bytes) = (follow_symlinks(path)?, bytes.as_ref());
    FileWrite::noted(&target, Some(bytes), || replace(&target, bytes))
}

/// Deletes the file if there is one, in a way that a [`transaction`](crate::transaction) can take back.
pub fn remove_file(path: &Path) -> io::Result<()> {
    FileWrite::noted(path, None, || match fs::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        outcome => outcome,
    })
}

fn replace(target: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = target.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::Builder::new()
        .prefix(&draft_prefix(target))
        .tempfile_in(folder)?;
    if let Ok(existing) = fs::metadata(target) {
        // A rename would replace even a file that its owner has protected.
        if existing.permissions().readonly() {
            File::options().write(true).open(target)?;
        }
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.as_file_mut().write_all(bytes)?;
    draft.as_file().sync_all()?;
    // Windows refuses while any program has the target open, as a host or a virus scanner briefly does.
    #[cfg(windows)]
    for _ in 0..100 {
        match draft.persist(target) {
            Ok(_) => return Ok(()),
            Err(refused) => draft = refused.file,
        }
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    draft.persist(target)?;
    Ok(())
}

/// Deletes what a killed [`write_atomically`] left beside `path`, which may be a copy of tokens.
/// The caller must hold a lock that keeps other writers of the file away.
pub fn remove_drafts(path: &Path) -> io::Result<()> {
    let target = follow_symlinks(path)?;
    let prefix = draft_prefix(&target);
    for sibling in target
        .parent()
        .unwrap_or(Path::new("."))
        .read_dir()?
        .flatten()
    {
        if sibling.file_name().to_string_lossy().starts_with(&prefix) {
            fs::remove_file(sibling.path())?;
        }
    }
    Ok(())
}

fn draft_prefix(target: &Path) -> String {
    let name = target.file_name().unwrap_or_default().to_string_lossy();
    format!(".{name:.40}.mcp-router-draft-")
}

/// Waits for an exclusive lock that stands for `path`, and holds it until the handle is dropped.
///
/// The lock is on a hidden file beside it, since an atomic write replaces the file itself.
pub fn lock_file(path: &Path) -> io::Result<File> {
    let target = follow_symlinks(path)?;
    fs::create_dir_all(target.parent().unwrap_or(Path::new(".")))?;
    let name = target.file_name().unwrap_or_default().to_string_lossy();
    let lock = File::options()
        .create(true)
        .truncate(false)
        .write(true)
        .open(target.with_file_name(format!(".{name}.lock")))?;
    lock.lock()?;
    Ok(lock)
}

/// Unlike `fs::canonicalize`, this also follows a link whose target does not exist yet.
fn follow_symlinks(path: &Path) -> io::Result<PathBuf> {
    let mut current = std::path::absolute(path)?;
    for _ in 0..MAX_SYMLINK_HOPS {
        let Ok(next) = fs::read_link(&current) else {
            return Ok(current);
        };
        current.pop();
        current.push(next);
    }
    Err(io::Error::other("its symbolic links form a loop"))
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    fn mode(path: &Path) -> u32 {
        fs::metadata(path).unwrap().permissions().mode() & 0o777
    }

    #[test]
    fn a_write_follows_a_dangling_link_and_keeps_the_mode() {
        let folder = tempfile::tempdir().unwrap();
        let (link, real) = (folder.path().join("link"), folder.path().join("dots/real"));
        symlink("dots/real", &link).unwrap();

        write_atomically(&link, "one").unwrap();
        assert_eq!(mode(&real), 0o600);
        fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
        write_atomically(&link, "two").unwrap();

        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(&real).unwrap(), "two");
        assert_eq!(mode(&real), 0o640);
    }

    #[test]
    fn a_protected_file_is_replaced_only_by_a_user_who_may_write_it() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("file");
        fs::write(&file, "old").unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(0o444)).unwrap();
        let may_write = File::options().write(true).open(&file).is_ok();

        assert_eq!(write_atomically(&file, "new").is_ok(), may_write);

        let expected = if may_write { "new" } else { "old" };
        assert_eq!(fs::read_to_string(&file).unwrap(), expected);
        assert_eq!(mode(&file), 0o444);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn only_this_files_drafts_are_removed() {
        let folder = tempfile::tempdir().unwrap();
        let [file, own, other] = ["a", ".a.mcp-router-draft-1", ".b.mcp-router-draft-1"]
            .map(|name| folder.path().join(name));
        for path in [&file, &own, &other] {
            fs::write(path, "").unwrap();
        }
        remove_drafts(&file).unwrap();
        assert_eq!(
            [file, own, other].map(|path| path.exists()),
            [true, false, true]
        );
    }

    #[test]
    fn an_endless_file_is_refused_at_the_limit() {
        let error = read_text(Path::new("/dev/zero"), 1 << 20).unwrap_err();
        assert_eq!(error.kind(), io::ErrorKind::FileTooLarge);
    }
}
