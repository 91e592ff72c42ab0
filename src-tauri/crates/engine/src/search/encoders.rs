//! Makes the encoder that the config chooses.

use std::ops::ControlFlow;
use std::sync::Arc;

use mcp_router_config::{EncoderChoice, Environment};
use mcp_router_encoder::{CachedEncoder, Endpoint, MiniLm, ModelFiles, ModelHub, Progress};
use mcp_router_routing::{EncodeError, Encoder};
use tokio_util::sync::CancellationToken;

use crate::remote::network;
use crate::services::Services;

pub(super) type Cause = Box<dyn std::error::Error + Send + Sync>;

/// The Hugging Face cache and endpoint, as this environment has them.
pub fn model_hub(environment: &Environment) -> ModelHub {
    ModelHub::new(
        |name| environment.get(name).map(Into::into),
        environment.home(),
    )
}

/// It waits for the disk, the keyring and the network.
pub(super) fn load(
    services: &Services,
    choice: &EncoderChoice,
    stop: &CancellationToken,
    on_progress: impl Fn(Progress),
) -> Result<Arc<dyn Encoder>, Cause> {
    let Services {
        environment,
        keyring,
        redactor,
        paths,
        ..
    } = services;
    let files = match choice {
        EncoderChoice::Endpoint {
            base_url,
            model,
            api_key,
        } => {
            let api_key = api_key
                .as_ref()
                .map(|key| environment.expand(key, keyring))
                .transpose()?;
            redactor.add_all(api_key.as_slice());
            return Ok(Arc::new(CachedEncoder::new(
                Endpoint::connect_through(&network(environment), base_url, model, api_key)?,
                &paths.cache_dir,
            )));
        }
        EncoderChoice::Folder { folder } => {
            ModelFiles::in_folder(&environment.expand_path(folder))?
        }
        EncoderChoice::BuiltIn => model_hub(environment).download(|progress| {
            if stop.is_cancelled() {
                return ControlFlow::Break(());
            }
            on_progress(progress);
            ControlFlow::Continue(())
        })?,
    };
    Ok(Arc::new(CachedEncoder::new(
        MiniLm::load(&files)?,
        &paths.cache_dir,
    )))
}

/// Lets indexing that nobody waits for any more end at its next batch.
pub(super) struct Stoppable {
    pub encoder: Arc<dyn Encoder>,
    pub stop: CancellationToken,
}

impl Encoder for Stoppable {
    fn name(&self) -> &str {
        self.encoder.name()
    }

    fn dimension(&self) -> usize {
        self.encoder.dimension()
    }

    fn encode(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, EncodeError> {
        if self.stop.is_cancelled() {
            return Err(EncodeError::Failed("indexing was stopped".into()));
        }
        self.encoder.encode(texts)
    }

    fn encode_query(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, EncodeError> {
        self.encoder.encode_query(texts)
    }
}
