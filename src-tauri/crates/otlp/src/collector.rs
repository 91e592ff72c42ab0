//! One OTLP request over HTTP, and what became of it.

use std::time::Duration;

use mcp_router_http::{Network, root_cause};
use opentelemetry_proto::tonic::collector::trace::v1::ExportTraceServiceResponse;
use prost::Message;
use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue};
use reqwest::{Client, Url};

const TIMEOUT: Duration = Duration::from_secs(10);

/// Where spans and metrics go.
#[derive(Clone)]
pub struct Collector {
    client: Client,
    base: Url,
}

/// It quotes neither the request nor the answer, in which a token may stand.
pub(crate) struct Undelivered {
    pub cause: String,
    /// Whether the same data may be sent again.
    pub is_passing: bool,
}

impl Collector {
    /// Blocks while it reads the certificates. The error quotes no value.
    pub fn new<'a>(
        network: &Network,
        endpoint: &str,
        headers: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<Self, String> {
        let base = Url::parse(endpoint.trim())
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https"));
        let base = base.ok_or("the endpoint does not start with http:// or https://")?;
        let mut all = HeaderMap::new();
        for (name, value) in headers {
            let key = HeaderName::try_from(name)
                .map_err(|_| format!("{name:?} is not the name of a header"))?;
            let mut value = HeaderValue::try_from(value.trim()).map_err(|_| {
                format!("the header {name:?} holds a line break or another control character")
            })?;
            value.set_sensitive(true);
            all.insert(key, value);
        }
        let builder = network.client().map_err(|error| error.to_string())?;
        let client = builder.default_headers(all).timeout(TIMEOUT).build();
        Ok(Self {
            client: client.map_err(|error| root_cause(&error))?,
            base,
        })
    }

    /// `signal` is `traces` or `metrics`.
    pub(crate) async fn post(&self, signal: &str, body: Vec<u8>) -> Result<(), Undelivered> {
        let mut url = self.base.clone();
        url.set_path(&format!(
            "{}/v1/{signal}",
            self.base.path().trim_end_matches('/')
        ));
        let request = self
            .client
            .post(url)
            .header(CONTENT_TYPE, "application/x-protobuf");
        let mut response = request
            .body(body)
            .send()
            .await
            .map_err(|error| Undelivered {
                cause: match error.is_timeout() {
                    true => format!("the collector did not answer within {TIMEOUT:?}"),
                    false => format!(
                        "the collector cannot be reached: {}",
                        root_cause(&error.without_url())
                    ),
                },
                is_passing: true,
            })?;
        let status = response.status();
        if !status.is_success() {
            let advice = match status.as_u16() {
                401 | 403 => "; check \"headers\"",
                300..=399 | 404 => "; \"endpoint\" must be the base address, without /v1/…",
                _ => "",
            };
            return Err(Undelivered {
                cause: format!("the collector answered {status} for {signal}{advice}"),
                is_passing: matches!(status.as_u16(), 429 | 502..=504),
            });
        }
        // The answer for metrics has the same form. Only one piece is read, so no answer can fill the memory.
        let answer = response.chunk().await.ok().flatten().unwrap_or_default();
        let partly = ExportTraceServiceResponse::decode(answer)
            .ok()
            .and_then(|it| it.partial_success);
        match partly.is_some_and(|it| it.rejected_spans > 0) {
            true => Err(Undelivered {
                cause: format!("the collector rejected some of the {signal}"),
                is_passing: false,
            }),
            false => Ok(()),
        }
    }
}
