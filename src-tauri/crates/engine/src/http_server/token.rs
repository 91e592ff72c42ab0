//! The bearer token that HTTP hosts present.
//!
//! It is in a file that only the user can read, which admits the same people as the engine's
//! socket does. The keyring is no place for it: `serve` is for machines that often have none.

use std::io;
use std::path::{Path, PathBuf};

use mcp_router_config::{Paths, lock_file, write_atomically};
use secrecy::SecretString;

use super::HttpError;

pub struct Token {
    pub(super) secret: SecretString,
    pub file: PathBuf,
}

impl Token {
    /// The same token at every start, so that hosts are set up once.
    pub fn load_or_create(paths: &Paths) -> Result<Self, HttpError> {
        let file = paths.data_dir.join("http-token");
        match create(&file).and_then(|()| read(&file)) {
            Ok(secret) => Ok(Self { secret, file }),
            Err(source) => Err(HttpError::Token { file, source }),
        }
    }
}

fn create(file: &Path) -> io::Result<()> {
    let _lock = lock_file(file)?;
    if file.exists() {
        return Ok(());
    }
    let [first, second] = [(); 2].map(|()| uuid::Uuid::new_v4().simple());
    write_atomically(file, format!("{first}{second}\n"))
}

fn read(file: &Path) -> io::Result<SecretString> {
    let text = std::fs::read_to_string(file)?;
    let token = text.trim_start_matches('\u{feff}').trim();
    if token.is_empty() || !token.bytes().all(|byte| byte.is_ascii_graphic()) {
        let advice = "it must be one word in ASCII. Delete the file to get a new token";
        return Err(io::Error::other(advice));
    }
    Ok(token.into())
}
