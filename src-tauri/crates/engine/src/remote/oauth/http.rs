//! Gives rmcp's OAuth the router's HTTP client, with rmcp's own limits on where it may connect.

use std::net::SocketAddr;
use std::sync::{Arc, OnceLock};

use mcp_router_http::{ClientError, Network};
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use reqwest::{Client, redirect};
use rmcp::transport::auth::{AuthorizationMetadata, OAuthAddressPolicy};
use rmcp::transport::{AuthError, AuthorizationManager};
use url::Url;

const FORBIDDEN: &str = "the server points to an address that a sign-in may not use";

#[derive(Clone)]
pub(super) struct OAuthHttp {
    network: Network,
    resource: Url,
    /// Keeps a server's metadata from pointing at this computer, or at a cloud's metadata service.
    /// With a proxy or certificates of the user's, names may rightly lead there, so only rmcp's
    /// checks of the URLs apply.
    addresses: Option<OAuthAddressPolicy>,
    /// The one address whose redirects are followed. A code or a token must not follow any.
    registration: Arc<OnceLock<Url>>,
}

impl OAuthHttp {
    pub(super) fn new(network: Network, resource: &Url) -> Self {
        // A company's authorization server often has a private address.
        let addresses = OAuthAddressPolicy::new(resource).allowing_private_addresses();
        Self {
            addresses: (!network.is_customised()).then_some(addresses),
            network,
            resource: resource.clone(),
            registration: Arc::default(),
        }
    }

    /// Made on another thread, since rmcp reads the certificate store too.
    pub(super) async fn manager(&self) -> Result<AuthorizationManager, AuthError> {
        let (this, runtime) = (self.clone(), tokio::runtime::Handle::current());
        let made = tokio::task::spawn_blocking(move || {
            let client = this.client().map_err(internal)?;
            let manager = AuthorizationManager::new_allowing_private_addresses(this.resource);
            let mut manager = runtime.block_on(manager)?;
            manager.with_client(client)?;
            Ok(manager)
        });
        made.await.map_err(internal)?
    }

    /// Checks the addresses that discovery found. Those that are names are checked as they resolve.
    pub(super) fn accept(&self, metadata: &AuthorizationMetadata) -> Result<(), AuthError> {
        let token = Url::parse(&metadata.token_endpoint).ok();
        let registration = metadata.registration_endpoint.as_deref();
        let registration = registration.and_then(|address| Url::parse(address).ok());
        if !token
            .iter()
            .chain(&registration)
            .all(|url| self.allows(url))
        {
            return Err(AuthError::MetadataError(FORBIDDEN.into()));
        }
        if let Some(url) = registration {
            let _ = self.registration.set(url);
        }
        Ok(())
    }

    fn allows(&self, url: &Url) -> bool {
        self.addresses.is_none_or(|policy| policy.allows_url(url))
    }

    fn client(&self) -> Result<Client, ClientError> {
        let this = self.clone();
        let redirects = redirect::Policy::custom(move |attempt| {
            if attempt.previous().first() == this.registration.get() && this.allows(attempt.url()) {
                redirect::Policy::default().redirect(attempt)
            } else {
                attempt.stop()
            }
        });
        let mut builder = self.network.client()?.redirect(redirects);
        if let Some(policy) = self.addresses {
            builder = builder.dns_resolver(AllowedAddresses(policy));
        }
        Ok(builder.build()?)
    }
}

fn internal(error: impl ToString) -> AuthError {
    AuthError::InternalError(error.to_string())
}

/// Resolves a name to those of its addresses that the policy allows.
struct AllowedAddresses(OAuthAddressPolicy);

impl Resolve for AllowedAddresses {
    fn resolve(&self, name: Name) -> Resolving {
        let policy = self.0;
        Box::pin(async move {
            let found = tokio::net::lookup_host((name.as_str(), 0)).await?;
            let allowed: Vec<SocketAddr> = found
                .filter(|address| policy.allows_resolved_ip(address.ip()))
                .collect();
            match allowed.is_empty() {
                true => Err(FORBIDDEN.into()),
                false => Ok(Box::new(allowed.into_iter()) as Addrs),
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn only_a_server_on_this_computer_may_name_this_computer() {
        for (resource, is_allowed) in [("https://example.com", false), ("http://localhost", true)] {
            let http = OAuthHttp::new(Network::new(|_| None), &resource.parse().unwrap());
            let resolver = AllowedAddresses(http.addresses.unwrap());
            let resolved = resolver.resolve("localhost".parse().unwrap()).await;
            assert_eq!(resolved.is_ok(), is_allowed);
            let mut metadata = AuthorizationMetadata::default();
            metadata.token_endpoint = "http://127.0.0.1/token".into();
            assert_eq!(http.accept(&metadata).is_ok(), is_allowed);
        }
    }
}
