//! An encoder behind an OpenAI-compatible embeddings endpoint.

use std::io::{BufReader, Read};
use std::time::Duration;

use mcp_router_http::Network;
use mcp_router_routing::{EncodeError, Encoder};
use reqwest::Url;
use reqwest::blocking::Client;
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;

use crate::error::SetupError;
use crate::http;

/// A local server may have to load its model first.
const INDEXING_TIMEOUT: Duration = Duration::from_secs(120);
/// After this a lexical answer is worth more than a better one.
const QUERY_TIMEOUT: Duration = Duration::from_secs(3);
const MAX_ANSWER_BYTES: u64 = 32 << 20;

#[derive(Deserialize)]
struct Answer {
    data: Vec<Embedding>,
}

#[derive(Deserialize)]
struct Embedding {
    index: Option<usize>,
    embedding: Vec<f32>,
}

/// A model served at `POST {base_url}/embeddings`.
pub struct Endpoint {
    name: String,
    dimension: usize,
    url: Url,
    model: String,
    api_key: Option<SecretString>,
    client: Client,
}

impl Endpoint {
    /// Sends one request, to check the settings and learn the model's dimension.
    pub fn connect(
        base_url: &str,
        model: &str,
        api_key: Option<SecretString>,
    ) -> Result<Self, SetupError> {
        let network = Network::new(|name| std::env::var(name).ok());
        Self::connect_through(&network, base_url, model, api_key)
    }

    /// The same, with other proxies and certificates than this process's environment names.
    pub fn connect_through(
        network: &Network,
        base_url: &str,
        model: &str,
        api_key: Option<SecretString>,
    ) -> Result<Self, SetupError> {
        let unusable = |cause| SetupError::Endpoint {
            url: "at `baseUrl`".into(),
            cause,
        };
        let url = http::join(base_url, "embeddings").map_err(unusable)?;
        let mut endpoint = Self {
            name: format!("{model} at {}", http::printable(&url)),
            dimension: 0,
            url,
            model: model.into(),
            api_key,
            client: http::client(network, INDEXING_TIMEOUT).map_err(unusable)?,
        };
        endpoint.dimension = endpoint.request(&["trial"], INDEXING_TIMEOUT)?[0].len();
        Ok(endpoint)
    }

    fn request(&self, texts: &[&str], timeout: Duration) -> Result<Vec<Vec<f32>>, SetupError> {
        let failed = |cause| SetupError::Endpoint {
            url: http::printable(&self.url),
            cause,
        };
        let body = serde_json::json!({ "model": self.model, "input": texts });
        let mut request = self
            .client
            .post(self.url.clone())
            .timeout(timeout)
            .json(&body);
        if let Some(key) = &self.api_key {
            request = request.bearer_auth(key.expose_secret());
        }
        let response = BufReader::new(http::send(request).map_err(failed)?.take(MAX_ANSWER_BYTES));
        // The parser's message would quote the answer, which may quote the query.
        let Answer { mut data } = serde_json::from_reader(response)
            .map_err(|_| failed("its answer is not a whole list of embeddings".into()))?;
        if data.len() != texts.len() || data.iter().any(|item| item.embedding.is_empty()) {
            return Err(failed(format!(
                "it did not give one vector for each of {} texts",
                texts.len()
            )));
        }
        data.sort_by_key(|item| item.index);
        Ok(data.into_iter().map(|item| item.embedding).collect())
    }
}

impl Encoder for Endpoint {
    fn name(&self) -> &str {
        &self.name
    }

    fn dimension(&self) -> usize {
        self.dimension
    }

    fn encode(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, EncodeError> {
        self.request(texts, INDEXING_TIMEOUT)
            .map_err(|error| EncodeError::Failed(error.to_string()))
    }

    fn encode_query(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, EncodeError> {
        self.request(texts, QUERY_TIMEOUT)
            .map_err(|error| EncodeError::Failed(error.to_string()))
    }
}
