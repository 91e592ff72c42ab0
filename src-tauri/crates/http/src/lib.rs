//! The router's one HTTP client: its `User-Agent`, and the user's proxies and certificates.

#![warn(missing_docs)]

use std::error::Error;
use std::time::Duration;

use reqwest::{Certificate, ClientBuilder, NoProxy, Proxy, redirect};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
/// A call written to a connection that the server has just closed, or that died while the laptop
/// slept, might have run and cannot be repeated. Common servers close after five idle seconds.
const REUSE_WITHIN: Duration = Duration::from_secs(4);
const PROBE_SILENCE_AFTER: Duration = Duration::from_secs(15);

const PROXY_VARIABLES: [&str; 3] = ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"];
/// Hosts run on Node, so the second is where their users have put a company's certificate.
const CERTIFICATE_VARIABLES: [&str; 2] = ["SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS"];
const NEVER_PROXIED: &str = "localhost,127.0.0.1,::1";

/// Why there is no client.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ClientError {
    /// The variable of this name holds something else than a proxy's address.
    #[error("{0} is not the address of a proxy")]
    Proxy(&'static str),
    /// The certificate store could not be used.
    #[error("cannot set up HTTPS: {0}")]
    Https(String),
}

impl From<reqwest::Error> for ClientError {
    fn from(error: reqwest::Error) -> Self {
        Self::Https(root_cause(&error))
    }
}

/// The proxies and the added certificates that an environment names.
#[derive(Clone)]
pub struct Network {
    proxies: [Option<String>; 3],
    no_proxy: Option<String>,
    certificate_files: [Option<String>; 2],
}

/// A proxy's address may hold a password.
impl std::fmt::Debug for Network {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Network").finish_non_exhaustive()
    }
}

impl Network {
    /// Reads each variable in lower case, and then in upper case.
    pub fn new(variable: impl Fn(&str) -> Option<String>) -> Self {
        let read = |name: &str| {
            [name.to_lowercase().as_str(), name]
                .into_iter()
                .filter_map(&variable)
                .map(|value| value.trim().to_owned())
                .find(|value| !value.is_empty())
        };
        Self {
            proxies: PROXY_VARIABLES.map(read),
            no_proxy: read("NO_PROXY"),
            certificate_files: CERTIFICATE_VARIABLES.map(read),
        }
    }

    /// Whether the user has named a proxy or certificates.
    pub fn is_customised(&self) -> bool {
        let mut settings = self.proxies.iter().chain(&self.certificate_files);
        settings.any(Option::is_some)
    }

    /// A client that follows no redirects. This and building it read certificates from the disk.
    pub fn client(&self) -> Result<ClientBuilder, ClientError> {
        // Fails only if a provider is installed already.
        #[allow(
            deprecated,
            reason = "ring has no post-quantum key exchange, but builds everywhere"
        )]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let builder = ClientBuilder::new()
            .user_agent(concat!("mcp-router/", env!("CARGO_PKG_VERSION")))
            .redirect(redirect::Policy::none())
            .connect_timeout(CONNECT_TIMEOUT)
            .pool_idle_timeout(REUSE_WITHIN)
            .tcp_keepalive(PROBE_SILENCE_AFTER)
            .tls_certs_merge(self.added_certificates());
        // With none named, reqwest takes the proxy of the system's settings.
        Ok(self
            .proxies()?
            .into_iter()
            .fold(builder, ClientBuilder::proxy))
    }

    fn proxies(&self) -> Result<Vec<Proxy>, ClientError> {
        let exceptions = self.no_proxy.as_deref().unwrap_or_default();
        let exceptions = NoProxy::from_string(&format!("{NEVER_PROXIED},{exceptions}"));
        let kinds: [fn(String) -> reqwest::Result<Proxy>; 3] =
            [Proxy::http, Proxy::https, Proxy::all];
        let mut proxies = Vec::new();
        for ((name, kind), address) in PROXY_VARIABLES.into_iter().zip(kinds).zip(&self.proxies) {
            if let Some(address) = address {
                let proxy = kind(address.clone()).map_err(|_| ClientError::Proxy(name))?;
                proxies.push(proxy.no_proxy(exceptions.clone()));
            }
        }
        Ok(proxies)
    }

    /// As in Node, a variable that is out of date does not stop connections that need nothing from it.
    fn added_certificates(&self) -> Vec<Certificate> {
        let read = |path: &str| -> Result<_, Box<dyn Error>> {
            Ok(Certificate::from_pem_bundle(&std::fs::read(path)?)?)
        };
        let files = CERTIFICATE_VARIABLES.iter().zip(&self.certificate_files);
        let bundles = files.filter_map(|(name, path)| {
            let path = path.as_ref()?;
            let warn =
                |error: &_| tracing::warn!("cannot read {path}, which {name} names: {error}");
            read(path).inspect_err(warn).ok()
        });
        bundles.flatten().collect()
    }
}

/// The innermost cause, which says what happened ("connection refused", not "error sending request").
pub fn root_cause(error: &dyn Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}
