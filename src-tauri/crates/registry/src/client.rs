//! Requests to a Registry, each bounded in time and size.

use std::time::Duration;

use mcp_router_config::{Environment, Keyring, Settings};
use mcp_router_http::{ClientError, Network, root_cause};
use reqwest::{Client, StatusCode};
use serde_json::Value;
use url::Url;

use crate::manifest::is_id;
use crate::{Offer, RegistryError, WayKind};

const OFFICIAL: &str = "https://registry.modelcontextprotocol.io";
const API_VERSION: &str = "v0.1";
const PATIENCE: Duration = Duration::from_secs(15);
const MAX_ANSWER_BYTES: usize = 8 << 20;
/// The most that the API allows.
const PAGE_SIZE: &str = "100";

#[non_exhaustive]
pub struct Registry {
    servers: Url,
    client: Client,
    pub(crate) patience: Duration,
    without_runner: Vec<WayKind>,
}

pub(crate) struct Page {
    pub rows: Vec<Value>,
    pub next_cursor: Option<String>,
}

impl Registry {
    /// The one that the settings name. This contacts nobody, and blocks on the disk.
    pub fn new(
        settings: &Settings,
        environment: &Environment,
        keyring: &Keyring,
    ) -> Result<Self, RegistryError> {
        let base = settings.registry().unwrap_or(OFFICIAL).trim();
        let base = base.trim_end_matches('/').trim_end_matches(API_VERSION);
        let servers = format!("{}/{API_VERSION}/servers", base.trim_end_matches('/'));
        let servers = (Url::parse(&servers).ok())
            .filter(|url| matches!(url.scheme(), "http" | "https"))
            .ok_or(RegistryError::BadAddress)?;
        let network = Network::new(|name| environment.get(name).map(Into::into));
        Ok(Self {
            servers,
            client: network.client()?.build().map_err(ClientError::from)?,
            patience: PATIENCE,
            without_runner: WayKind::without_runner(environment, keyring),
        })
    }

    /// How long one request may take.
    pub fn with_patience(self, patience: Duration) -> Self {
        Self { patience, ..self }
    }

    /// The latest version of a server.
    pub async fn offer(&self, id: &str) -> Result<Offer, RegistryError> {
        if !is_id(id) {
            return Err(RegistryError::BadId);
        }
        let mut url = self.servers.clone();
        let path = url.path_segments_mut();
        (path.map_err(|()| RegistryError::BadAddress)?).extend([id, "versions", "latest"]);
        let id = id.to_owned();
        let row = match self.get(url).await {
            Err(RegistryError::Refused { status, .. }) if status == StatusCode::NOT_FOUND => {
                return Err(RegistryError::NotFound { id });
            }
            answer => answer?,
        };
        let offer = self.read(row)?;
        match offer.id.eq_ignore_ascii_case(&id) {
            true => Ok(offer),
            false => Err(RegistryError::NotFound { id }),
        }
    }

    pub(crate) fn read(&self, row: Value) -> Result<Offer, RegistryError> {
        let mut offer = Offer::from_row(row)?;
        for way in &mut offer.ways {
            let missing = way
                .kind
                .runner()
                .filter(|_| self.without_runner.contains(&way.kind));
            way.missing_runner = missing.map(Into::into);
        }
        Ok(offer)
    }

    pub(crate) async fn page(
        &self,
        term: &str,
        cursor: Option<&str>,
    ) -> Result<Page, RegistryError> {
        let mut url = self.servers.clone();
        url.query_pairs_mut()
            .extend_pairs([
                ("search", term),
                ("version", "latest"),
                ("limit", PAGE_SIZE),
            ])
            .extend_pairs(cursor.map(|cursor| ("cursor", cursor)));
        let mut answer = self.get(url).await?;
        let rows = match answer.get_mut("servers").map(Value::take) {
            Some(Value::Array(rows)) => rows,
            Some(Value::Null) => Vec::new(),
            _ => {
                let origin = self.origin();
                return Err(RegistryError::NotARegistry { origin });
            }
        };
        let next = answer["metadata"]["nextCursor"].as_str();
        let next_cursor = next.filter(|next| !next.is_empty()).map(Into::into);
        Ok(Page { rows, next_cursor })
    }

    async fn get(&self, url: Url) -> Result<Value, RegistryError> {
        let (origin, patience) = (self.origin(), self.patience);
        let failed = |error: reqwest::Error| {
            let (origin, cause) = (self.origin(), root_cause(&error));
            match error.is_timeout() {
                true => RegistryError::Slow { origin, patience },
                false => RegistryError::Unreachable { origin, cause },
            }
        };
        let request = self.client.get(url).timeout(patience);
        let mut response = request.send().await.map_err(failed)?;
        let status = response.status();
        if !status.is_success() {
            return Err(RegistryError::Refused { origin, status });
        }
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(failed)? {
            if body.len() + chunk.len() > MAX_ANSWER_BYTES {
                return Err(RegistryError::TooLarge { origin });
            }
            body.extend_from_slice(&chunk);
        }
        serde_json::from_slice(&body).map_err(|_| RegistryError::NotARegistry { origin })
    }

    fn origin(&self) -> String {
        self.servers.origin().ascii_serialization()
    }
}
