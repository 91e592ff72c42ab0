//! The access token of one backend, renewed when it expires or is refused.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use mcp_router_config::{Auth, Remote};
use mcp_router_http::root_cause;
use reqwest::header::HeaderValue;
use rmcp::transport::auth::{AuthorizationMetadataResolution, OAuthClientConfig};
use rmcp::transport::{AuthError, AuthorizationManager, CredentialStore, InMemoryCredentialStore};
use url::Url;

use super::http::OAuthHttp;
use super::store::Grant;
use super::{Challenge, Store};
use crate::remote::{RemoteError, Shared, network};

const STEP_TIMEOUT: Duration = Duration::from_secs(45);
const QUOTED_CHARS: usize = 400;

pub(in crate::remote) struct Account {
    pub(in crate::remote) store: Store,
    pub(super) auth: Option<Auth>,
    backend: String,
    resource: Url,
    cached: tokio::sync::Mutex<Option<CachedToken>>,
}

struct CachedToken {
    token: HeaderValue,
    stamp: String,
    renew_at: Option<SystemTime>,
}

/// rmcp's OAuth client, after discovery, with the store in which it leaves the tokens.
pub(super) struct Discovered {
    pub(super) manager: AuthorizationManager,
    pub(super) resolution: AuthorizationMetadataResolution,
    pub(super) tokens: InMemoryCredentialStore,
}

impl Account {
    pub(in crate::remote) fn new(
        shared: Arc<Shared>,
        name: &str,
        url: &Url,
        remote: Remote,
    ) -> Self {
        // The authorization server is told the resource, but no key that the URL may carry.
        let mut resource = url.clone();
        resource.set_query(None);
        resource.set_fragment(None);
        Self {
            store: Store::new(shared, name, &remote.url),
            auth: remote.auth,
            backend: name.to_owned(),
            resource,
            cached: tokio::sync::Mutex::default(),
        }
    }

    /// The `Authorization` header to send, if there is one other than `refused`.
    pub(in crate::remote) async fn token(
        self: &Arc<Self>,
        refused: Option<HeaderValue>,
    ) -> Result<Option<HeaderValue>, RemoteError> {
        let Some(stamp) = self.store.stamp().await else {
            return Ok(None);
        };
        // A task of its own: cancelled between the refresh and the save, the sign-in would be lost.
        let account = self.clone();
        let token = tokio::spawn(async move { account.current(stamp, refused).await });
        token
            .await
            .map_err(|error| RemoteError::Refresh(error.to_string()))?
    }

    async fn current(
        &self,
        stamp: String,
        refused: Option<HeaderValue>,
    ) -> Result<Option<HeaderValue>, RemoteError> {
        let is_good = |cached: &CachedToken| {
            cached.stamp == stamp
                && Some(&cached.token) != refused.as_ref()
                && cached.renew_at.is_none_or(|time| SystemTime::now() < time)
        };
        let mut cached = self.cached.lock().await;
        if !cached.as_ref().is_some_and(is_good) {
            let _lock = self.store.lock().await?;
            // Another engine may have renewed it already.
            let grant = self.store.load().await?;
            *cached = grant.as_ref().and_then(|grant| cache(grant, &stamp));
            if let Some(mut grant) = grant
                && cached.take_if(|cached| !is_good(cached)).is_some()
            {
                self.refresh(&mut grant).await?;
                *cached = cache(&grant, &stamp);
                self.store.save(&grant).await?;
            }
        }
        Ok(cached.as_ref().map(|cached| cached.token.clone()))
    }

    /// Leaves the grant without tokens if only a new sign-in can help.
    async fn refresh(&self, grant: &mut Grant) -> Result<(), RemoteError> {
        let configured = self
            .auth
            .as_ref()
            .and_then(|auth| auth.client_secret.clone());
        let mut client =
            OAuthClientConfig::new(&grant.credentials.client_id, self.resource.as_str());
        client.client_secret = grant.client_secret.clone().or(configured);
        let mut found = self
            .discover(grant.challenge.as_deref(), RemoteError::Refresh)
            .await?;
        let refreshed = async {
            found.manager.configure_client(client)?;
            found.tokens.save(grant.credentials.clone()).await?;
            match found.manager.refresh_token().await {
                Err(error) if is_final(&error) => Ok(None),
                refreshed => refreshed.and(found.tokens.load().await),
            }
        };
        match self
            .in_time(refreshed)
            .await
            .map_err(RemoteError::Refresh)?
        {
            Some(credentials) => grant.credentials = credentials,
            None => grant.credentials.token_response = None,
        }
        Ok(())
    }

    pub(super) async fn discover(
        &self,
        challenge: Option<&str>,
        failure: fn(String) -> RemoteError,
    ) -> Result<Discovered, RemoteError> {
        let http = OAuthHttp::new(network(&self.store.shared.environment), &self.resource);
        let discovered = async {
            let mut manager = http.manager().await?;
            let tokens = InMemoryCredentialStore::new();
            manager.set_credential_store(tokens.clone());
            let resolution = manager.resolve_metadata_from_challenge(challenge).await?;
            http.accept(&resolution.metadata)?;
            manager.set_metadata(resolution.metadata.clone());
            Ok(Discovered {
                manager,
                resolution,
                tokens,
            })
        };
        self.in_time(discovered).await.map_err(failure)
    }

    /// Bounds a talk with the authorization server, and words its failure.
    pub(super) async fn in_time<T>(
        &self,
        step: impl Future<Output = Result<T, AuthError>>,
    ) -> Result<T, String> {
        match tokio::time::timeout(STEP_TIMEOUT, step).await {
            Ok(done) => done.map_err(|error| self.describe(&error)),
            Err(_) => Err("the authorization server did not answer in time".into()),
        }
    }

    pub(in crate::remote) async fn needs_sign_in(
        &self,
        challenge: Option<Challenge>,
    ) -> RemoteError {
        let more_access = challenge.as_ref().is_some_and(Challenge::wants_more_access);
        if let Some(challenge) = challenge {
            self.store.note(challenge).await;
        }
        RemoteError::NeedsSignIn {
            backend: self.backend.clone(),
            more_access,
        }
    }

    fn describe(&self, error: &AuthError) -> String {
        let text = match error {
            AuthError::DiscoveryRequestFailed { url, source } => {
                let origin = url.origin().ascii_serialization();
                format!(
                    "cannot read OAuth metadata at {origin}: {}",
                    root_cause(source.as_ref())
                )
            }
            error => error.to_string(),
        };
        let text = self.store.shared.redactor.mask(&text);
        text.chars()
            .filter(|c| !c.is_control())
            .take(QUOTED_CHARS)
            .collect()
    }
}

fn cache(grant: &Grant, stamp: &str) -> Option<CachedToken> {
    let mut token: HeaderValue = format!("Bearer {}", grant.access_token()?).parse().ok()?;
    token.set_sensitive(true);
    Some(CachedToken {
        token,
        stamp: stamp.to_owned(),
        renew_at: grant.renew_at(),
    })
}

fn is_final(error: &AuthError) -> bool {
    match error {
        AuthError::AuthorizationRequired | AuthError::TokenRefreshRejected(_) => true,
        // The server has forgotten the registration. rmcp keeps only the text of this error.
        AuthError::TokenRefreshFailed(text) => ["invalid_client", "unauthorized_client"]
            .iter()
            .any(|code| text.contains(code)),
        _ => false,
    }
}
