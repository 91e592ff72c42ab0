//! Finds the built-in model in the Hugging Face cache, and downloads it there.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use mcp_router_http::{Network, root_cause};
use secrecy::{ExposeSecret, SecretString};
use sha2::{Digest, Sha256};

use crate::error::SetupError;
use crate::files::{ModelFiles, TOKENIZER, WEIGHTS};
use crate::http;

const REPOSITORY: &str = "Xenova/all-MiniLM-L6-v2";
const CACHE_FOLDER: &str = "models--Xenova--all-MiniLM-L6-v2";
const TIMEOUT: Duration = Duration::from_secs(60);

struct Pinned {
    path: &'static str,
    bytes: u64,
    sha256: &'static str,
}

const FILES: [Pinned; 2] = [
    Pinned {
        path: TOKENIZER,
        bytes: 711_661,
        sha256: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    },
    Pinned {
        path: WEIGHTS,
        bytes: 22_972_370,
        sha256: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    },
];

impl Pinned {
    fn is_in(&self, snapshot: &Path) -> bool {
        fs::read(snapshot.join(self.path))
            .is_ok_and(|bytes| hex::encode(Sha256::digest(bytes)) == self.sha256)
    }
}

/// How far a download has come, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// On disk so far.
    pub done: u64,
    /// The size of all the files.
    pub total: u64,
}

/// The Hugging Face hub and its local cache, as the environment describes them.
#[derive(Clone, Debug)]
pub struct ModelHub {
    cache: PathBuf,
    endpoint: SecretString,
    token: Option<SecretString>,
    offline: bool,
    network: Network,
}

impl ModelHub {
    /// Reads `HF_HUB_CACHE`, `HF_HOME`, `XDG_CACHE_HOME`, `HF_ENDPOINT`, `HF_TOKEN` and `HF_HUB_OFFLINE`,
    /// and the variables that name proxies and certificates.
    pub fn new(variable: impl Fn(&str) -> Option<String>, home: &Path) -> Self {
        let network = Network::new(&variable);
        let variable = |name| {
            variable(name)
                .map(|value| value.trim().to_owned())
                .filter(|value| !value.is_empty())
        };
        let folder = |name| {
            let path = PathBuf::from(variable(name)?);
            Some(
                path.strip_prefix("~")
                    .map_or_else(|_| path.clone(), |rest| home.join(rest)),
            )
        };
        let user_cache = || folder("XDG_CACHE_HOME").unwrap_or_else(|| home.join(".cache"));
        let hub_home = || folder("HF_HOME").unwrap_or_else(|| user_cache().join("huggingface"));
        let is_true = |value: String| ["1", "on", "yes", "true"].contains(&&*value.to_lowercase());
        Self {
            cache: folder("HF_HUB_CACHE").unwrap_or_else(|| hub_home().join("hub")),
            endpoint: variable("HF_ENDPOINT")
                .unwrap_or_else(|| "https://huggingface.co".into())
                .into(),
            token: variable("HF_TOKEN").map(Into::into),
            offline: variable("HF_HUB_OFFLINE").is_some_and(is_true),
            network,
        }
    }

    fn snapshots(&self) -> PathBuf {
        self.cache.join(CACHE_FOLDER).join("snapshots")
    }

    /// An intact copy in the cache, whichever program put it there.
    pub fn locate(&self) -> Option<ModelFiles> {
        let mut snapshots = fs::read_dir(self.snapshots())
            .ok()?
            .flatten()
            .map(|entry| entry.path());
        let intact = snapshots.find(|snapshot| FILES.iter().all(|file| file.is_in(snapshot)))?;
        ModelFiles::in_folder(&intact).ok()
    }

    /// The cached copy, downloaded first if need be. If another process is downloading it, waits for that one.
    pub fn download(
        &self,
        mut report: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<ModelFiles, SetupError> {
        if let Some(files) = self.locate() {
            return Ok(files);
        }
        if self.offline {
            return Err(SetupError::Offline {
                cache: self.cache.clone(),
            });
        }
        let _lock = self.lock()?;
        let snapshot = self.snapshots().join("main");
        let (mut before, total) = (0, FILES.iter().map(|file| file.bytes).sum());
        for file in &FILES {
            if !file.is_in(&snapshot) {
                let bytes = self.fetch(file, |done| {
                    report(Progress {
                        done: before + done,
                        total,
                    })
                })?;
                let path = snapshot.join(file.path);
                store(&path, &bytes).map_err(SetupError::writing(&path))?;
            }
            before += file.bytes;
        }
        ModelFiles::in_folder(&snapshot)
    }

    fn lock(&self) -> Result<File, SetupError> {
        let folder = self.cache.join(".locks").join(CACHE_FOLDER);
        let lock =
            fs::create_dir_all(&folder).and_then(|()| File::create(folder.join("mcp-router.lock")));
        lock.and_then(|file| file.lock().map(|()| file))
            .map_err(SetupError::writing(&folder))
    }

    fn fetch(
        &self,
        file: &Pinned,
        mut report: impl FnMut(u64) -> ControlFlow<()>,
    ) -> Result<Vec<u8>, SetupError> {
        let address = http::join(
            self.endpoint.expose_secret(),
            &format!("{REPOSITORY}/resolve/main/{}", file.path),
        )
        .map_err(|cause| SetupError::Download {
            url: "from HF_ENDPOINT".into(),
            cause,
        })?;
        let url = http::printable(&address);
        let failed = |cause| SetupError::Download {
            url: url.clone(),
            cause,
        };
        let mut request = http::client(&self.network, TIMEOUT)
            .map_err(failed)?
            .get(address);
        if let Some(token) = &self.token {
            request = request.bearer_auth(token.expose_secret());
        }
        // One byte too many is enough to fail the hash.
        let mut body = http::send(request).map_err(failed)?.take(file.bytes + 1);
        let mut bytes = Vec::new();
        loop {
            if report(file.bytes.min(bytes.len() as u64)).is_break() {
                return Err(SetupError::Cancelled);
            }
            let read = body.by_ref().take(256 * 1024).read_to_end(&mut bytes);
            if read.map_err(|error| failed(root_cause(&error)))? == 0 {
                break;
            }
        }
        if hex::encode(Sha256::digest(&bytes)) != file.sha256 {
            return Err(SetupError::WrongHash { url });
        }
        Ok(bytes)
    }
}

/// Under the lock one temporary name is enough, so interrupted writes do not pile up.
fn store(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    let incomplete = path.with_extension("incomplete");
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    File::create(&incomplete)?.write_all(bytes)?;
    fs::rename(incomplete, path)
}
