//! The HTTP client, as an [`Environment`] configures it.

use mcp_router_config::Environment;
use mcp_router_http::{ClientError, Network};
use reqwest::Client;

use super::RemoteError;

pub(crate) fn network(environment: &Environment) -> Network {
    Network::new(|name| environment.get(name).map(Into::into))
}

/// Blocks while it reads the certificate store. The client follows no redirects.
pub(crate) fn http_client(environment: &Environment) -> Result<Client, RemoteError> {
    let build = || -> Result<_, ClientError> { Ok(network(environment).client()?.build()?) };
    build().map_err(|error| RemoteError::Setup(error.to_string()))
}
