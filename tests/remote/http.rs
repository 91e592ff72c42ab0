//! The tests' own HTTP client.

use mcp_router_testkit::PATIENCE;
use reqwest::blocking::Client;

pub fn client() -> Client {
    #[allow(
        deprecated,
        reason = "it is the provider that the router is built with"
    )]
    let _ = rustls::crypto::ring::default_provider().install_default();
    Client::builder()
        .no_proxy()
        .timeout(PATIENCE)
        .build()
        .unwrap()
}
