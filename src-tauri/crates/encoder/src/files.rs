//! The two files that make up the model.

use std::path::{Path, PathBuf};

use crate::error::SetupError;

pub(crate) const WEIGHTS: &str = "onnx/model_quantized.onnx";
pub(crate) const TOKENIZER: &str = "tokenizer.json";

/// Where the model's weights and tokenizer are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModelFiles {
    folder: PathBuf,
    pub(crate) weights: PathBuf,
    pub(crate) tokenizer: PathBuf,
}

impl ModelFiles {
    /// Finds the files in a copy of the model's repository, or side by side in one folder.
    pub fn in_folder(folder: &Path) -> Result<Self, SetupError> {
        let find = |names: &[&'static str]| {
            let found = names
                .iter()
                .map(|name| folder.join(name))
                .find(|path| path.is_file());
            found.ok_or_else(|| SetupError::Missing {
                folder: folder.into(),
                file: names[0],
            })
        };
        Ok(Self {
            weights: find(&[
                WEIGHTS,
                "model_quantized.onnx",
                "onnx/model.onnx",
                "model.onnx",
            ])?,
            tokenizer: find(&[TOKENIZER])?,
            folder: folder.into(),
        })
    }

    /// The folder that holds them.
    pub fn folder(&self) -> &Path {
        &self.folder
    }
}
