//! Keeps a semantic index of the catalogue ready in the background. Routing never waits for it.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use mcp_router_config::{Config, EncoderChoice, Environment};
use mcp_router_encoder::{CachedEncoder, Endpoint, MiniLm, ModelFiles, ModelHub, Progress};
use mcp_router_routing::{CustomIntent, EncodeError, Encoder, HybridClassifier, SemanticIndex};
use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use crate::catalogue::Catalogue;
use crate::services::Services;
use crate::{EncoderState, Engine};

/// Lists arrive in bursts, and each would start the indexing again.
const SETTLE: Duration = Duration::from_millis(150);
const FIRST_RETRY: Duration = Duration::from_secs(15);
const LAST_RETRY: Duration = Duration::from_secs(15 * 60);

type Cause = Box<dyn std::error::Error + Send + Sync>;

/// The Hugging Face cache and endpoint, as this environment has them.
pub fn model_hub(environment: &Environment) -> ModelHub {
    ModelHub::new(
        |name| environment.get(name).map(Into::into),
        environment.home(),
    )
}

pub(crate) struct Semantic {
    /// The embedding program's encoder, which takes the place of the configured one.
    embedded: Option<Arc<dyn Encoder>>,
    is_wanted: bool,
    state: Mutex<EncoderState>,
    /// With the digest of the search index that it belongs to.
    ready: Mutex<Option<(u64, Arc<SemanticIndex>)>>,
    query_error: Mutex<Option<String>>,
    pub retry: Notify,
}

impl Semantic {
    pub fn new(embedded: Option<Arc<dyn Encoder>>, is_wanted: bool) -> Self {
        let (state, retry) = (Mutex::new(EncoderState::Indexing), Notify::new());
        Self {
            embedded,
            is_wanted,
            state,
            ready: Mutex::default(),
            query_error: Mutex::default(),
            retry,
        }
    }

    fn is_on(&self, config: &Config) -> bool {
        self.is_wanted && config.smart_routing && config.semantic_threshold > 0.0
    }

    pub fn state(&self, config: &Config) -> EncoderState {
        match self.query_error.lock().clone() {
            _ if !self.is_on(config) => EncoderState::Off,
            Some(message) => EncoderState::Failed { message },
            None => self.state.lock().clone(),
        }
    }

    pub fn index_for(&self, catalogue: &Catalogue) -> Option<Arc<SemanticIndex>> {
        let ready = self
            .ready
            .lock()
            .clone()
            .filter(|_| self.is_on(&catalogue.settings.config));
        ready
            .filter(|(digest, _)| *digest == catalogue.index.digest)
            .map(|(_, index)| index)
    }

    pub fn is_pending(&self, catalogue: &Catalogue) -> bool {
        let has_failed = matches!(*self.state.lock(), EncoderState::Failed { .. });
        self.is_on(&catalogue.settings.config) && !has_failed && self.index_for(catalogue).is_none()
    }

    pub fn note_query(&self, error: Option<String>, services: &Services) {
        let error = error.map(|error| services.redactor.mask(&error).into_owned());
        if std::mem::replace(&mut *self.query_error.lock(), error.clone()) != error {
            services.status_changed();
        }
    }

    fn enter(&self, state: EncoderState, services: &Services) {
        *self.state.lock() = state;
        services.status_changed();
    }
}

/// All that an encoder and its example utterances are made from.
#[derive(Clone, PartialEq)]
struct Recipe {
    choice: EncoderChoice,
    intents: Vec<CustomIntent>,
    /// Set if the API key may be in the keyring, so that a replaced key is read again.
    secrets_revision: Option<u64>,
}

impl Engine {
    /// Never returns.
    pub(crate) async fn keep_semantic_index(&self) {
        let (semantic, mut settings) = (&self.0.semantic, self.services().settings.subscribe());
        loop {
            let recipe = self.recipe();
            let changed =
                async { while settings.changed().await.is_ok() && self.recipe() == recipe {} };
            match &recipe {
                Some(recipe) => tokio::select! {
                    () = changed => {}
                    () = self.index_with_retries(recipe) => {}
                },
                None => changed.await,
            }
            *semantic.ready.lock() = None;
            *semantic.query_error.lock() = None;
            semantic.enter(EncoderState::Indexing, self.services());
        }
    }

    fn recipe(&self) -> Option<Recipe> {
        let settings = self.services().settings();
        self.0.semantic.is_on(&settings.config).then(|| {
            let choice = settings.config.encoder.clone();
            let secrets_revision = matches!(choice, EncoderChoice::Endpoint { .. })
                .then_some(settings.secrets_revision);
            Recipe {
                choice,
                intents: self.catalogue().index.intents.clone(),
                secrets_revision,
            }
        })
    }

    async fn index_with_retries(&self, recipe: &Recipe) {
        let (semantic, services, mut pause) = (&self.0.semantic, self.services(), FIRST_RETRY);
        loop {
            let cause = self.index_until_failure(recipe.clone()).await;
            let message = services.redactor.mask(&cause.to_string()).into_owned();
            if pause == FIRST_RETRY {
                tracing::warn!("routing goes by words alone for now: {message}");
            }
            semantic.enter(EncoderState::Failed { message }, services);
            if timeout(pause, semantic.retry.notified()).await.is_ok() {
                semantic.enter(EncoderState::Indexing, services);
            }
            pause = (pause * 2).min(LAST_RETRY);
        }
    }

    async fn index_until_failure(&self, recipe: Recipe) -> Cause {
        let (semantic, services) = (&self.0.semantic, self.services());
        let stop = CancellationToken::new();
        let _stop_blocking_work = stop.clone().drop_guard();
        let engine = self.clone();
        let prepare = move || -> Result<_, Cause> {
            let encoder = Arc::new(Stoppable {
                encoder: engine.load_encoder(&recipe.choice, &stop)?,
                stop,
            });
            engine
                .0
                .semantic
                .enter(EncoderState::Indexing, engine.services());
            Ok((
                encoder.name().to_owned(),
                Arc::new(HybridClassifier::new(encoder, &recipe.intents)?),
            ))
        };
        let (name, classifier) = match services.blocking(prepare).await {
            Ok(prepared) => prepared,
            Err(cause) => return cause,
        };
        let mut generation = services.generation.subscribe();
        loop {
            let catalogue = self.catalogue();
            if semantic.index_for(&catalogue).is_none() {
                semantic.enter(EncoderState::Indexing, services);
                let (index, classifier) =
                    (catalogue.search_index(services).await, classifier.clone());
                match services
                    .blocking(move || SemanticIndex::new(index, classifier))
                    .await
                {
                    Ok(built) => {
                        *semantic.ready.lock() = Some((catalogue.index.digest, Arc::new(built)))
                    }
                    Err(error) => return error.into(),
                }
            }
            drop(catalogue);
            semantic.enter(EncoderState::Ready { name: name.clone() }, services);
            let _ = generation.changed().await;
            sleep(SETTLE).await;
            generation.mark_unchanged();
        }
    }

    fn load_encoder(
        &self,
        choice: &EncoderChoice,
        stop: &CancellationToken,
    ) -> Result<Arc<dyn Encoder>, Cause> {
        if let Some(embedded) = &self.0.semantic.embedded {
            return Ok(embedded.clone());
        }
        let Services {
            environment,
            keyring,
            redactor,
            paths,
            ..
        } = &**self.services();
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
                    Endpoint::connect(base_url, model, api_key)?,
                    &paths.cache_dir,
                )));
            }
            EncoderChoice::Folder { folder } => {
                ModelFiles::in_folder(&environment.expand_path(folder))?
            }
            EncoderChoice::BuiltIn => {
                model_hub(environment).download(|Progress { done, total }| {
                    if stop.is_cancelled() {
                        return ControlFlow::Break(());
                    }
                    self.0
                        .semantic
                        .enter(EncoderState::Downloading { done, total }, self.services());
                    ControlFlow::Continue(())
                })?
            }
        };
        Ok(Arc::new(CachedEncoder::new(
            MiniLm::load(&files)?,
            &paths.cache_dir,
        )))
    }
}

/// Lets indexing that nobody waits for any more end at its next batch.
struct Stoppable {
    encoder: Arc<dyn Encoder>,
    stop: CancellationToken,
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
