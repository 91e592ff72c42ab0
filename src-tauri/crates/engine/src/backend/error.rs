//! The ways in which a backend, or one request to it, fails.

use std::time::Duration;

use mcp_router_config::ResolveError;

use crate::BackendError;
use crate::remote::RemoteError;
use crate::wire::{LinkFailure, RpcError};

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
    /// The request surely did not run: it was never sent, or was turned away unread.
    #[error("{0}")]
    NotRun(BackendError),
}

impl Failure {
    /// Tells the server's own error from a failure on the way. `mask` hides secrets in either.
    pub(super) fn of(mut error: RpcError, mask: impl Fn(&str) -> String) -> Self {
        if let Some(failure) = LinkFailure::of(&error) {
            let cause = BackendError::new(&failure.code, mask(&failure.message));
            return match failure.may_have_run {
                true => Self::Down(cause),
                false => Self::NotRun(cause),
            };
        }
        error.message = mask(&error.message);
        error.data = error
            .data
            .and_then(|data| serde_json::from_str(&mask(data.get())).ok());
        Self::Answered(error)
    }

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
