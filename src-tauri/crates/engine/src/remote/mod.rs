//! Hosted backends: a [`Link`] over Streamable HTTP or the older HTTP+SSE, and signing in to them.
//!
//! A request is sent again only if it cannot have run, or if running it twice changes nothing.

mod backoff;
mod body;
mod call;
mod client;
mod connection;
mod endpoint;
mod error;
mod inbox;
mod legacy;
pub(crate) mod mirrored;
mod modern;
mod oauth;
mod outgoing;
mod pause;
mod refusal;
mod session;

use std::sync::{Arc, OnceLock};

use mcp_router_config::{
    Backend, Environment, Keyring, Paths, Redactor, Remote, Target, Transport,
};
use tokio::sync::OnceCell;

pub(crate) use client::http_client;
pub use error::RemoteError;
pub use oauth::SignIn;

use crate::wire::Link;
use endpoint::Endpoint;
use oauth::Store;
use pause::Pauses;

/// What all hosted backends share: one HTTP client, the keyring, and the pauses that servers asked for.
#[derive(Clone)]
pub struct Remotes(Arc<Shared>);

struct Shared {
    paths: Paths,
    environment: Environment,
    keyring: Keyring,
    redactor: Redactor,
    client: OnceCell<reqwest::Client>,
    pauses: Pauses,
}

impl Remotes {
    pub fn new(
        paths: &Paths,
        environment: &Environment,
        keyring: &Keyring,
        redactor: &Redactor,
    ) -> Self {
        Self(Arc::new(Shared {
            paths: paths.clone(),
            environment: environment.clone(),
            keyring: keyring.clone(),
            redactor: redactor.clone(),
            client: OnceCell::new(),
            pauses: Pauses::default(),
        }))
    }

    /// Nothing is sent before the link's first message.
    pub(crate) fn connect(&self, name: &str, remote: Remote) -> (Link, Ending) {
        let (near, far) = Link::pair();
        let store = Store::new(self.0.clone(), name, &remote.url);
        let ending = Ending {
            cause: Arc::default(),
            stamp: store.stamp(),
            store,
        };
        let (shared, name, cause) = (self.0.clone(), name.to_owned(), ending.cause.clone());
        tokio::spawn(async move {
            match Endpoint::new(shared, &name, remote).await {
                Ok(endpoint) => connection::run(endpoint, far, &cause).await,
                Err(error) => drop(cause.set(error)),
            }
        });
        (near, ending)
    }

    /// Prepares a sign-in. The caller sends the user to [`SignIn::url`].
    pub async fn sign_in(&self, entry: &Backend) -> Result<SignIn, RemoteError> {
        let remote = self.resolve(entry).await?;
        SignIn::begin(Endpoint::new(self.0.clone(), &entry.name, remote).await?).await
    }

    /// Forgets a backend's tokens, and says whether there were any.
    pub async fn sign_out(&self, entry: &Backend) -> Result<bool, RemoteError> {
        let remote = self.resolve(entry).await?;
        let store = Store::new(self.0.clone(), &entry.name, &remote.url);
        store.clear().await
    }

    async fn resolve(&self, entry: &Backend) -> Result<Remote, RemoteError> {
        let is_local = || {
            let name = &entry.name;
            RemoteError::Setup(format!(
                "{name:?} has no \"url\": only a hosted server has a sign-in"
            ))
        };
        if !matches!(entry.transport, Transport::Remote { .. }) {
            return Err(is_local());
        }
        let (shared, entry) = (self.0.clone(), entry.clone());
        let launch = blocking(move || {
            let launch = entry.resolve(&shared.environment, None, &shared.keyring);
            launch.map_err(|error| RemoteError::Setup(error.to_string()))
        });
        let launch = launch.await?;
        self.0.redactor.add_all(&launch.secrets);
        match launch.target {
            Target::Remote(remote) => Ok(remote),
            Target::Process(_) => Err(is_local()),
        }
    }
}

impl Shared {
    /// Built at first use, so that a setup of local servers never reads the certificate store.
    async fn client(&self) -> Result<reqwest::Client, RemoteError> {
        let build = || {
            let environment = self.environment.clone();
            blocking(move || http_client(&environment))
        };
        self.client.get_or_try_init(build).await.cloned()
    }
}

async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, RemoteError> + Send + 'static,
) -> Result<T, RemoteError> {
    let done = tokio::task::spawn_blocking(work).await;
    done.map_err(|error| RemoteError::Setup(error.to_string()))?
}

/// Tells why a link ended.
#[derive(Clone)]
pub(crate) struct Ending {
    cause: Arc<OnceLock<RemoteError>>,
    store: Store,
    stamp: Option<String>,
}

impl Ending {
    pub(crate) fn cause(&self) -> Option<RemoteError> {
        self.cause.get().cloned()
    }

    /// Completes once any process has signed in to this backend since the link was made.
    pub(crate) async fn signed_in(&self) {
        self.store.signed_in_after(self.stamp.as_deref()).await;
    }
}
