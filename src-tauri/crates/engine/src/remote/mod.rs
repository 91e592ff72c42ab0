//! Hosted backends: a [`Link`] over Streamable HTTP or the older HTTP+SSE, and signing in to them.
//!
//! A request is sent again only if it cannot have run, or if running it twice changes nothing.

mod body;
mod call;
mod client;
mod connection;
mod cookies;
mod endpoint;
mod error;
mod events;
mod inbox;
mod legacy;
pub(crate) mod mirrored;
mod modern;
mod oauth;
mod outgoing;
mod pause;
mod refusal;
mod session;
mod session_settings;

use std::sync::{Arc, OnceLock};

use mcp_router_config::{
    Backend, Entry, Environment, Keyring, Paths, Redactor, Remote, Target, Transport,
};
use tokio::sync::OnceCell;

pub(crate) use client::{http_client, network};
pub use error::RemoteError;
pub use oauth::{SavedSignIn, SignIn};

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
    pub(crate) fn connect(&self, name: &str, remote: Remote) -> (Link, LinkEnd) {
        let (near, far) = Link::pair();
        let store = Store::new(self.0.clone(), name, &remote.url);
        let end = LinkEnd {
            cause: Arc::default(),
            stamp: Arc::default(),
            store,
        };
        let (shared, name) = (self.0.clone(), name.to_owned());
        let (
            LinkEnd {
                cause,
                store,
                stamp,
            },
            reply,
        ) = (end.clone(), near.outgoing.downgrade());
        tokio::spawn(async move {
            let _ = stamp.set(store.stamp().await);
            match Endpoint::new(shared, &name, remote).await {
                Ok(endpoint) => connection::run(endpoint, far, reply, &cause).await,
                Err(error) => drop(cause.set(error)),
            }
        });
        (near, end)
    }

    /// Prepares a sign-in. The caller sends the user to [`SignIn::url`].
    pub async fn sign_in_to(&self, entry: &Entry) -> Result<SignIn, RemoteError> {
        let remote = self.resolve(entry).await?;
        let endpoint = Endpoint::new(self.0.clone(), &entry.name, remote).await?;
        SignIn::begin(endpoint, entry.redirect_uri()).await
    }

    /// [`sign_in_to`](Self::sign_in_to), for an entry without `auth.redirectUri`.
    pub async fn sign_in(&self, entry: &Backend) -> Result<SignIn, RemoteError> {
        self.sign_in_to(&entry.clone().into()).await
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
pub(crate) struct LinkEnd {
    cause: Arc<OnceLock<RemoteError>>,
    store: Store,
    /// Of the sign-in that the link began with.
    stamp: Arc<OnceLock<Option<String>>>,
}

impl LinkEnd {
    pub(crate) fn cause(&self) -> Option<RemoteError> {
        self.cause.get().cloned()
    }

    /// Completes once any process has signed in to this backend since the link was made.
    pub(crate) async fn signed_in(&self) {
        let stamp = self.stamp.get().and_then(Option::as_deref);
        self.store.signed_in_after(stamp).await;
    }
}
