//! Why an encoder could not be set up.

use std::io;
use std::path::{Path, PathBuf};

/// A failure to find, download or load the model, or to reach an endpoint.
#[derive(Debug, thiserror::Error)]
pub enum SetupError {
    /// The model is not cached, and downloads are off.
    #[error("the model is not in {} and HF_HUB_OFFLINE is set; unset it, or name a folder with the model under `encoder`", cache.display())]
    Offline {
        /// The Hugging Face cache.
        cache: PathBuf,
    },
    /// The hub could not be reached, or refused.
    #[error(
        "could not download {url}: {cause}; check the connection and HF_ENDPOINT, then run `mcp-router model download`"
    )]
    Download {
        /// The file's address, without credentials.
        url: String,
        /// What went wrong.
        cause: String,
    },
    /// The hub sent something else than the file.
    #[error(
        "{url} does not have the expected SHA-256 and was discarded; check HF_ENDPOINT and any proxy, then run `mcp-router model download`"
    )]
    WrongHash {
        /// The file's address, without credentials.
        url: String,
    },
    /// The progress callback asked to stop.
    #[error("the model's download was cancelled")]
    Cancelled,
    /// The cache could not be written.
    #[error("could not write {}: {source}; free some space, or set HF_HOME to a folder that can be written", path.display())]
    Write {
        /// The file or folder.
        path: PathBuf,
        /// The system's error.
        source: io::Error,
    },
    /// A user's folder lacks a file.
    #[error("{} has no {file}; the folder needs tokenizer.json and model_quantized.onnx from Xenova/all-MiniLM-L6-v2", folder.display())]
    Missing {
        /// The user's folder.
        folder: PathBuf,
        /// The file's name.
        file: &'static str,
    },
    /// A file is not a usable model or tokenizer.
    #[error("could not load {}: {cause}; replace it with the file from Xenova/all-MiniLM-L6-v2", path.display())]
    Load {
        /// The file.
        path: PathBuf,
        /// What went wrong.
        cause: String,
    },
    /// An embeddings endpoint gave no vectors.
    #[error("the embeddings endpoint {url} failed: {cause}; check `encoder` in router.json")]
    Endpoint {
        /// Its address, without credentials.
        url: String,
        /// What went wrong.
        cause: String,
    },
}

impl SetupError {
    /// A stable name for the kind of failure.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Offline { .. } => "model_offline",
            Self::Download { .. } => "model_download",
            Self::WrongHash { .. } => "model_hash",
            Self::Cancelled => "model_cancelled",
            Self::Write { .. } => "model_write",
            Self::Missing { .. } => "model_missing",
            Self::Load { .. } => "model_load",
            Self::Endpoint { .. } => "encoder_endpoint",
        }
    }

    pub(crate) fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        move |source| Self::Write {
            path: path.into(),
            source,
        }
    }

    pub(crate) fn loading(path: &Path, cause: impl ToString) -> Self {
        Self::Load {
            path: path.into(),
            cause: cause.to_string(),
        }
    }
}
