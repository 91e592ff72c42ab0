//! Where a backend's sign-in is kept, for every engine of this user.
//!
//! The tokens are in the keyring. Three small files hold no secret: a lock, a stamp that changes
//! with each sign-in, and the server's last challenge.

use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use mcp_router_config::{lock_file, write_atomically};
use oauth2::TokenResponse;
use rmcp::transport::StoredCredentials;
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};

use super::Challenge;
use super::saved::{file_of, key_of};
use crate::remote::{RemoteError, Shared, blocking};

const LOOK_FOR_SIGN_IN_EVERY: Duration = Duration::from_secs(1);
const RENEW_AHEAD: Duration = Duration::from_secs(30);

/// What a sign-in gave. The credentials name their issuer, and go to no other.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Grant {
    pub(super) credentials: StoredCredentials,
    /// From dynamic registration. One that the user configured is not copied here.
    pub(super) client_secret: Option<String>,
    /// Leads discovery to the same authorization server again.
    pub(super) challenge: Option<String>,
}

impl Grant {
    pub(super) fn access_token(&self) -> Option<&str> {
        let tokens = self.credentials.token_response.as_ref()?;
        Some(tokens.access_token().secret())
    }

    /// `None` if the token does not expire, or cannot be renewed.
    pub(super) fn renew_at(&self) -> Option<SystemTime> {
        let tokens = self.credentials.token_response.as_ref()?;
        let life = tokens.refresh_token().and(tokens.expires_in())?;
        let received = Duration::from_secs(self.credentials.token_received_at?);
        UNIX_EPOCH.checked_add(received.checked_add(life - RENEW_AHEAD.min(life / 2))?)
    }

    fn secrets(&self) -> impl Iterator<Item = &str> {
        let tokens = self.credentials.token_response.as_ref();
        let refresh = tokens.and_then(|tokens| Some(tokens.refresh_token()?.secret().as_str()));
        let all = [self.access_token(), refresh, self.client_secret.as_deref()];
        all.into_iter().flatten()
    }
}

#[derive(Clone)]
pub(in crate::remote) struct Store {
    pub(super) shared: Arc<Shared>,
    pub(in crate::remote) key: String,
}

impl Store {
    pub(in crate::remote) fn new(shared: Arc<Shared>, name: &str, url: &str) -> Self {
        let key = key_of(name, url);
        Self { shared, key }
    }

    fn file(&self, extension: &str) -> PathBuf {
        file_of(&self.shared.paths, &self.key, extension)
    }

    /// `None` while nobody is signed in, in which case the keyring is left alone.
    pub(in crate::remote) async fn stamp(&self) -> Option<String> {
        tokio::fs::read_to_string(self.file("stamp")).await.ok()
    }

    pub(in crate::remote) async fn signed_in_after(&self, stamp: Option<&str>) {
        while self
            .stamp()
            .await
            .is_none_or(|now| Some(now.as_str()) == stamp)
        {
            tokio::time::sleep(LOOK_FOR_SIGN_IN_EVERY).await;
        }
    }

    /// Held across a refresh: a refresh token often works only once.
    pub(super) async fn lock(&self) -> Result<File, RemoteError> {
        let path = self.file("stamp");
        blocking(move || lock_file(&path).map_err(|error| at(&path, error))).await
    }

    pub(super) async fn check_writable(&self) -> Result<(), RemoteError> {
        let keyring = self.shared.keyring.clone();
        blocking(move || keyring.check_writable().map_err(storage)).await
    }

    pub(super) async fn load(&self) -> Result<Option<Grant>, RemoteError> {
        let (keyring, key) = (self.shared.keyring.clone(), self.key.clone());
        let text = blocking(move || keyring.get_reserved(&key).map_err(storage)).await?;
        let grant = text.and_then(|text| serde_json::from_str(text.expose_secret()).ok());
        Ok(grant.inspect(|grant| self.hide(grant)))
    }

    pub(super) async fn save(&self, grant: &Grant) -> Result<(), RemoteError> {
        self.hide(grant);
        let text = SecretString::from(serde_json::to_string(grant).map_err(storage)?);
        let (keyring, key) = (self.shared.keyring.clone(), self.key.clone());
        blocking(move || keyring.set_reserved(&key, &text).map_err(storage)).await
    }

    /// Saves a new sign-in, and makes it known to every engine.
    pub(super) async fn replace(&self, grant: &Grant) -> Result<(), RemoteError> {
        let _lock = self.lock().await?;
        self.save(grant).await?;
        let _ = tokio::fs::remove_file(self.file("challenge")).await;
        self.write("stamp", uuid::Uuid::new_v4().to_string()).await
    }

    async fn write(&self, extension: &str, text: String) -> Result<(), RemoteError> {
        let path = self.file(extension);
        blocking(move || write_atomically(&path, text.as_bytes()).map_err(|error| at(&path, error)))
            .await
    }

    pub(in crate::remote) async fn clear(&self) -> Result<bool, RemoteError> {
        let _lock = self.lock().await?;
        let (keyring, key) = (self.shared.keyring.clone(), self.key.clone());
        blocking(move || keyring.remove_reserved(&key).map_err(storage)).await?;
        let _ = tokio::fs::remove_file(self.file("challenge")).await;
        Ok(tokio::fs::remove_file(self.file("stamp")).await.is_ok())
    }

    /// The sign-in may happen in another process, which cannot repeat the request that was refused.
    pub(super) async fn note(&self, mut challenge: Challenge) {
        challenge.header = self.shared.redactor.mask(&challenge.header).into_owned();
        let text = crate::wire::json(&challenge);
        if let Err(error) = self.write("challenge", text.get().to_owned()).await {
            tracing::warn!("cannot note what the server asks of a sign-in: {error}");
        }
    }

    pub(super) async fn noted(&self) -> Option<Challenge> {
        serde_json::from_slice(&tokio::fs::read(self.file("challenge")).await.ok()?).ok()
    }

    fn hide(&self, grant: &Grant) {
        for secret in grant.secrets() {
            self.shared.redactor.add(secret);
        }
    }
}

fn storage(error: impl ToString) -> RemoteError {
    RemoteError::Storage(error.to_string())
}

fn at(path: &std::path::Path, error: impl std::fmt::Display) -> RemoteError {
    storage(format!("{}: {error}", path.display()))
}
