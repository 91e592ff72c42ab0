//! The HTTP client: the user's proxies, and the system's certificates with the user's additions.

use std::time::Duration;

use mcp_router_config::Environment;
use reqwest::{Certificate, Client, NoProxy, Proxy, redirect};

use super::RemoteError;
use super::error::root_cause;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
/// A call written to a connection that the server has just closed, or that died while the laptop
/// slept, might have run and cannot be repeated. Common servers close after five idle seconds.
const REUSE_WITHIN: Duration = Duration::from_secs(4);
const PROBE_SILENCE_AFTER: Duration = Duration::from_secs(15);

const PROXY_VARIABLES: [&str; 3] = ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"];
/// Hosts run on Node, so the second is where their users have put a company's certificate.
const CERTIFICATE_VARIABLES: [&str; 2] = ["SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS"];
const NEVER_PROXIED: &str = "localhost,127.0.0.1,::1";

/// Blocks while it reads the certificate store. The client follows no redirects.
pub(crate) fn http_client(environment: &Environment) -> Result<Client, RemoteError> {
    // Fails only if a provider is installed already.
    #[allow(
        deprecated,
        reason = "ring has no post-quantum key exchange, but builds everywhere"
    )]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let builder = Client::builder()
        .user_agent(concat!("mcp-router/", env!("CARGO_PKG_VERSION")))
        .redirect(redirect::Policy::none())
        .connect_timeout(CONNECT_TIMEOUT)
        .pool_idle_timeout(REUSE_WITHIN)
        .tcp_keepalive(PROBE_SILENCE_AFTER)
        .tls_certs_merge(added_certificates(environment));
    // With none named, reqwest takes the proxy of the system's settings.
    let builder = proxies(environment)?
        .into_iter()
        .fold(builder, |builder, proxy| builder.proxy(proxy));
    builder
        .build()
        .map_err(|error| RemoteError::Setup(format!("cannot set up HTTPS: {}", root_cause(&error))))
}

/// Whether a client built without `environment` would behave differently.
pub(super) fn is_customised(environment: &Environment) -> bool {
    let mut names = PROXY_VARIABLES.iter().chain(&CERTIFICATE_VARIABLES);
    names.any(|name| variable(environment, name).is_some())
}

fn variable(environment: &Environment, name: &str) -> Option<String> {
    [name.to_lowercase().as_str(), name]
        .into_iter()
        .filter_map(|name| environment.get(name))
        .map(|value| value.trim().to_owned())
        .find(|value| !value.is_empty())
}

fn proxies(environment: &Environment) -> Result<Vec<Proxy>, RemoteError> {
    let exceptions = variable(environment, "NO_PROXY").unwrap_or_default();
    let exceptions = NoProxy::from_string(&format!("{NEVER_PROXIED},{exceptions}"));
    let kinds: [fn(String) -> reqwest::Result<Proxy>; 3] = [Proxy::http, Proxy::https, Proxy::all];
    let mut proxies = Vec::new();
    for (name, kind) in PROXY_VARIABLES.into_iter().zip(kinds) {
        if let Some(address) = variable(environment, name) {
            let proxy = kind(address)
                .map_err(|_| RemoteError::Setup(format!("{name} is not the address of a proxy")))?;
            proxies.push(proxy.no_proxy(exceptions.clone()));
        }
    }
    Ok(proxies)
}

/// As in Node, a variable that is out of date does not stop connections that need nothing from it.
fn added_certificates(environment: &Environment) -> Vec<Certificate> {
    let read = |path: &str| -> Result<_, Box<dyn std::error::Error>> {
        Ok(Certificate::from_pem_bundle(&std::fs::read(path)?)?)
    };
    let bundles = CERTIFICATE_VARIABLES.into_iter().filter_map(|name| {
        let path = variable(environment, name)?;
        let warn = |error: &_| tracing::warn!("cannot read {path}, which {name} names: {error}");
        read(&path).inspect_err(warn).ok()
    });
    bundles.flatten().collect()
}
