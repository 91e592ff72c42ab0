//! Blocking requests, for the download and the embeddings endpoint.

use std::time::Duration;

use mcp_router_http::{ClientError, Network, root_cause};
use reqwest::blocking::{Client, ClientBuilder, RequestBuilder, Response};
use reqwest::{Url, redirect};

/// Follows redirects. `timeout` bounds the wait for an answer, and for each read of its body.
pub(crate) fn client(network: &Network, timeout: Duration) -> Result<Client, String> {
    let build = || -> Result<_, ClientError> {
        let builder = network.client()?.redirect(redirect::Policy::default());
        Ok(ClientBuilder::from(builder).timeout(timeout).build()?)
    };
    build().map_err(|error| error.to_string())
}

/// The address of `path` under `base`, which keeps its query.
pub(crate) fn join(base: &str, path: &str) -> Result<Url, String> {
    let url = Url::parse(base.trim())
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"));
    let mut url = url.ok_or("the address must start with http:// or https://")?;
    let folder = url.path().trim_end_matches('/');
    url.set_path(&format!(
        "{}/{path}",
        folder.strip_suffix(&format!("/{path}")).unwrap_or(folder)
    ));
    Ok(url)
}

/// An address without the parts that may hold a secret.
pub(crate) fn printable(url: &Url) -> String {
    format!("{}{}", url.origin().ascii_serialization(), url.path())
}

/// A refusal's body is left unread, as it may quote the key or the query.
pub(crate) fn send(request: RequestBuilder) -> Result<Response, String> {
    let response = request
        .send()
        .map_err(|error| root_cause(&error.without_url()))?;
    match response.status() {
        status if status.is_success() => Ok(response),
        status => Err(format!("HTTP {status}")),
    }
}
