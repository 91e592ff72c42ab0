//! A server's `WWW-Authenticate` header, which says where to sign in and for what.

use reqwest::Response;
use reqwest::header::WWW_AUTHENTICATE;
use rmcp::transport::WWWAuthenticateParams;
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub(in crate::remote) struct Challenge {
    pub(super) header: String,
    /// What the current token lacks, if that is the complaint.
    pub(super) missing_scopes: Option<Vec<String>>,
}

impl Challenge {
    pub(in crate::remote) fn of(response: &Response) -> Option<Self> {
        let values = response.headers().get_all(WWW_AUTHENTICATE);
        let mut headers = values.iter().filter_map(|value| value.to_str().ok());
        let header = headers.find(|header| header.to_lowercase().contains("bearer"))?;
        let params = WWWAuthenticateParams::parse(header, response.url());
        let scopes = params.scope.iter().flat_map(|s| s.split_whitespace());
        Some(Self {
            header: header.to_owned(),
            missing_scopes: params
                .is_insufficient_scope()
                .then(|| scopes.map(str::to_owned).collect()),
        })
    }

    pub(in crate::remote) fn wants_more_access(&self) -> bool {
        self.missing_scopes.is_some()
    }
}
