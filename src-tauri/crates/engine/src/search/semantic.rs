//! Keeps a semantic index of the catalogue ready in the background. Routing never waits for it.

use std::sync::Arc;
use std::time::Duration;

use mcp_router_config::{Config, EncoderChoice};
use mcp_router_encoder::Progress;
use mcp_router_routing::{CustomIntent, Encoder, HybridClassifier, SemanticIndex};
use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::encoders::{self, Cause, Stoppable};
use crate::EncoderState;
use crate::backoff::Backoff;
use crate::catalogue::{Catalogue, Snapshot};

/// Lists arrive in bursts, and each would start the indexing again.
const SETTLE: Duration = Duration::from_millis(150);
const FIRST_RETRY: Duration = Duration::from_secs(15);
const LAST_RETRY: Duration = Duration::from_secs(15 * 60);

pub(crate) struct Semantic {
    catalogue: Arc<Catalogue>,
    /// The embedding program's encoder, which takes the place of the configured one.
    embedded: Option<Arc<dyn Encoder>>,
    is_wanted: bool,
    state: Mutex<EncoderState>,
    /// With the digest of the search index that it belongs to.
    ready: Mutex<Option<(u64, Arc<SemanticIndex>)>>,
    query_error: Mutex<Option<String>>,
    pub retry: Notify,
    /// Fires when an index is ready.
    pub(super) built: Notify,
}

/// All that an encoder and its example utterances are made from.
#[derive(Clone, PartialEq)]
struct EncoderInputs {
    choice: EncoderChoice,
    intents: Vec<CustomIntent>,
    /// Set if the API key may be in the keyring, so that a replaced key is read again.
    secrets_revision: Option<u64>,
}

impl Semantic {
    pub fn new(
        catalogue: Arc<Catalogue>,
        embedded: Option<Arc<dyn Encoder>>,
        is_wanted: bool,
    ) -> Self {
        let (state, retry) = (Mutex::new(EncoderState::Indexing), Notify::new());
        Self {
            catalogue,
            embedded,
            is_wanted,
            state,
            ready: Mutex::default(),
            query_error: Mutex::default(),
            retry,
            built: Notify::new(),
        }
    }

    fn is_on(&self, config: &Config) -> bool {
        self.is_wanted && config.smart_routing && config.semantic_threshold > 0.0
    }

    pub fn state(&self) -> EncoderState {
        let (query_error, state) = (self.query_error.lock().clone(), self.state.lock().clone());
        match (query_error, state) {
            _ if !self.is_on(&self.catalogue.services.applied().config) => EncoderState::Off,
            (Some(message), _) => EncoderState::Failed { message },
            // Tools that have just arrived wait a moment before they are indexed.
            (_, EncoderState::Ready { .. }) if self.is_pending(&self.catalogue.snapshot()) => {
                EncoderState::Indexing
            }
            (_, state) => state,
        }
    }

    pub fn index_for(&self, snapshot: &Snapshot) -> Option<Arc<SemanticIndex>> {
        let ready = self
            .ready
            .lock()
            .clone()
            .filter(|_| self.is_on(&snapshot.applied.config));
        ready
            .filter(|(digest, _)| *digest == snapshot.index.digest)
            .map(|(_, index)| index)
    }

    pub fn is_pending(&self, snapshot: &Snapshot) -> bool {
        let has_failed = matches!(*self.state.lock(), EncoderState::Failed { .. });
        self.is_on(&snapshot.applied.config) && !has_failed && self.index_for(snapshot).is_none()
    }

    pub fn note_query(&self, error: Option<String>) {
        let error = error.map(|error| self.catalogue.services.redactor.mask(&error).into_owned());
        if std::mem::replace(&mut *self.query_error.lock(), error.clone()) != error {
            self.catalogue.services.status_changed();
        }
    }

    fn enter(&self, state: EncoderState) {
        *self.state.lock() = state;
        self.catalogue.services.status_changed();
    }

    /// Never returns.
    pub async fn keep_ready(self: &Arc<Self>) {
        let mut settings = self.catalogue.services.applied.subscribe();
        loop {
            let inputs = self.inputs();
            let changed =
                async { while settings.changed().await.is_ok() && self.inputs() == inputs {} };
            match &inputs {
                Some(inputs) => tokio::select! {
                    () = changed => {}
                    () = self.index_with_retries(inputs) => {}
                },
                None => changed.await,
            }
            *self.ready.lock() = None;
            *self.query_error.lock() = None;
            self.enter(EncoderState::Indexing);
        }
    }

    fn inputs(&self) -> Option<EncoderInputs> {
        let settings = self.catalogue.services.applied();
        self.is_on(&settings.config).then(|| {
            let choice = settings.config.encoder.clone();
            let secrets_revision = matches!(choice, EncoderChoice::Endpoint { .. })
                .then_some(settings.secrets_revision);
            EncoderInputs {
                choice,
                intents: self.catalogue.snapshot().index.intents.clone(),
                secrets_revision,
            }
        })
    }

    async fn index_with_retries(self: &Arc<Self>, inputs: &EncoderInputs) {
        let services = &self.catalogue.services;
        let mut backoff = Backoff::new(FIRST_RETRY, LAST_RETRY);
        loop {
            let cause = self.index_until_failure(inputs.clone()).await;
            let message = services.redactor.mask(&cause.to_string()).into_owned();
            let pause = backoff.next_pause();
            if pause == FIRST_RETRY {
                tracing::warn!("routing goes by words alone for now: {message}");
            }
            self.enter(EncoderState::Failed { message });
            if timeout(pause, self.retry.notified()).await.is_ok() {
                self.enter(EncoderState::Indexing);
            }
        }
    }

    async fn index_until_failure(self: &Arc<Self>, inputs: EncoderInputs) -> Cause {
        let services = &self.catalogue.services;
        let stop = CancellationToken::new();
        let _stop_blocking_work = stop.clone().drop_guard();
        let semantic = self.clone();
        let prepare = move || -> Result<_, Cause> {
            let encoder = match &semantic.embedded {
                Some(embedded) => embedded.clone(),
                None => {
                    let report = |Progress { done, total }| {
                        semantic.enter(EncoderState::Downloading { done, total })
                    };
                    encoders::load(&semantic.catalogue.services, &inputs.choice, &stop, report)?
                }
            };
            let encoder = Arc::new(Stoppable { encoder, stop });
            semantic.enter(EncoderState::Indexing);
            Ok((
                encoder.name().to_owned(),
                Arc::new(HybridClassifier::new(encoder, &inputs.intents)?),
            ))
        };
        let (name, classifier) = match services.blocking(prepare).await {
            Ok(prepared) => prepared,
            Err(cause) => return cause,
        };
        let mut generation = services.generation.subscribe();
        loop {
            let snapshot = self.catalogue.snapshot();
            if self.index_for(&snapshot).is_none() {
                self.enter(EncoderState::Indexing);
                let (index, classifier) =
                    (snapshot.search_index(services).await, classifier.clone());
                match services
                    .blocking(move || SemanticIndex::new(index, classifier))
                    .await
                {
                    Ok(built) => {
                        *self.ready.lock() = Some((snapshot.index.digest, Arc::new(built)));
                        self.built.notify_one();
                    }
                    Err(error) => return error.into(),
                }
            }
            drop(snapshot);
            self.enter(EncoderState::Ready { name: name.clone() });
            let _ = generation.changed().await;
            sleep(SETTLE).await;
            generation.mark_unchanged();
        }
    }
}
