//! The ways in which a backend, or one request to it, fails.

use std::time::Duration;

use mcp_router_config::ResolveError;

use crate::BackendError;
use crate::remote::RemoteError;
use crate::wire::RpcError;

/// Why a request has no result.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum Failure {
    /// The backend's own answer, which the host gets as it is.
    #[error("{0}")]
    Answered(RpcError),
    #[error(
        "it gave no answer and no progress for {0:?}; if it needs longer, raise its \"timeout\""
    )]
    Timeout(Duration),
    #[error("{0}")]
    Down(#[from] BackendError),
}

impl Failure {
    /// For a request that has no result in which to carry an error.
    pub fn into_rpc(self, server: &str) -> RpcError {
        match self {
            Self::Answered(error) => error,
            other => RpcError::internal(format!("The server \"{server}\" failed: {other}")),
        }
    }
}

impl BackendError {
    pub fn new(code: &str, message: impl ToString) -> Self {
        Self {
            code: code.to_owned(),
            message: message.to_string(),
            missing_secret: None,
            needs_sign_in: false,
        }
    }

    pub(crate) fn stopped() -> Self {
        Self::new(
            "stopped",
            "it was stopped, because its entry changed or the router is closing",
        )
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.code == "stopped"
    }
}

impl From<ResolveError> for BackendError {
    fn from(error: ResolveError) -> Self {
        Self {
            missing_secret: error.missing_secret().map(str::to_owned),
            ..Self::new(error.code(), &error)
        }
    }
}

impl From<RemoteError> for BackendError {
    fn from(error: RemoteError) -> Self {
        Self {
            needs_sign_in: error.needs_sign_in(),
            ..Self::new(error.code(), &error)
        }
    }
}
