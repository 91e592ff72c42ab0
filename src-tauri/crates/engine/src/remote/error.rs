//! Why a hosted server could not be used. A server is named by its origin, since the rest of a URL may hold a token.

use reqwest::StatusCode;

use crate::wire::{LinkFailure, Outcome, RpcError};

#[derive(Clone, Debug, thiserror::Error)]
pub enum RemoteError {
    #[error("{0}")]
    Setup(String),
    #[error("cannot reach {origin}: {cause}. Check the URL, the network and any proxy")]
    Unreachable { origin: String, cause: String },
    #[error("the connection to {origin} broke before it answered: {cause}")]
    Interrupted { origin: String, cause: String },
    #[error("{origin} answered with HTTP {status}{detail}")]
    Status {
        origin: String,
        status: StatusCode,
        detail: String,
        /// The body, if it is the server's own JSON-RPC error for this request.
        answer: Option<Box<RpcError>>,
    },
    #[error("{origin} gave no usable MCP answer: {cause}")]
    Unusable { origin: String, cause: String },
    #[error("{origin} is busy, and asks for no requests in the next {seconds} s")]
    Busy { origin: String, seconds: u64 },
    #[error(
        "{origin} redirects to {target}, and credentials are never sent to another origin. If you trust it, put the new address in \"url\""
    )]
    Redirected { origin: String, target: String },
    #[error(
        "{origin} refused the credentials (HTTP 401). Check the token in \"headers\" or \"url\""
    )]
    CredentialsRefused { origin: String },
    #[error(
        "the user must sign in{}: with \"Sign in\" in the MCP Router app, or with `mcp-router login {backend:?}`",
        if *.more_access { " again, to grant more access" } else { "" }
    )]
    NeedsSignIn { backend: String, more_access: bool },
    #[error("the sign-in could not be renewed: {0}. Try again, or sign in anew")]
    Refresh(String),
    #[error("sign-in failed: {0}")]
    SignIn(String),
    #[error("the sign-in cannot be read or saved: {0}")]
    Storage(String),
}

impl RemoteError {
    pub fn code(&self) -> &'static str {
        match self {
            Self::Setup(_) => "remote_setup",
            Self::Unreachable { .. } => "remote_unreachable",
            Self::Interrupted { .. } => "remote_interrupted",
            Self::Status { .. } => "remote_status",
            Self::Unusable { .. } => "remote_unusable",
            Self::Busy { .. } => "remote_busy",
            Self::Redirected { .. } => "remote_redirected",
            Self::CredentialsRefused { .. } => "remote_credentials_refused",
            Self::NeedsSignIn { .. } => "needs_sign_in",
            Self::Refresh(_) => "sign_in_not_renewed",
            Self::SignIn(_) => "sign_in_failed",
            Self::Storage(_) => "sign_in_storage",
        }
    }

    pub fn needs_sign_in(&self) -> bool {
        matches!(self, Self::NeedsSignIn { .. })
    }

    /// Whether the backend as a whole is down, and not just one request.
    pub(super) fn is_fatal(&self) -> bool {
        matches!(
            self,
            Self::Unreachable { .. }
                | Self::Redirected { .. }
                | Self::CredentialsRefused { .. }
                | Self::NeedsSignIn { .. }
                | Self::Storage(_)
        )
    }

    pub(super) fn has_status(&self, codes: &[u16]) -> bool {
        matches!(self, Self::Status { status, .. } if codes.contains(&status.as_u16()))
    }

    /// False only where the request was never sent, or was turned away unread.
    fn may_have_run(&self) -> bool {
        let turned_away = [
            402, 403, 404, 405, 406, 407, 410, 411, 413, 414, 415, 421, 429, 431,
        ];
        match self {
            Self::Status { .. } => !self.has_status(&turned_away),
            Self::Interrupted { .. } | Self::Unusable { .. } => true,
            _ => false,
        }
    }

    /// Whether the same request may well succeed later.
    pub(super) fn is_temporary(&self) -> bool {
        match self {
            Self::Status { status, .. } => {
                status.is_server_error() || self.has_status(&[408, 409, 429])
            }
            Self::Unreachable { .. }
            | Self::Interrupted { .. }
            | Self::Busy { .. }
            | Self::Refresh(_)
            | Self::Storage(_) => true,
            _ => false,
        }
    }
}

impl From<RemoteError> for RpcError {
    fn from(error: RemoteError) -> Self {
        match error {
            RemoteError::Status {
                answer: Some(answer),
                ..
            } => *answer,
            error => Self::internal(error),
        }
    }
}

/// Why one request got no answer, and how far it came.
pub(super) struct Failed {
    pub(super) error: RemoteError,
    may_have_run: bool,
}

impl Failed {
    /// `error` is that of a step that had to come first.
    pub(super) fn before_sending(mut error: RemoteError) -> Self {
        if let RemoteError::Status { answer, .. } = &mut error {
            *answer = None;
        }
        Self {
            error,
            may_have_run: false,
        }
    }

    pub(super) fn into_outcome(self) -> Outcome {
        match self.error {
            RemoteError::Status {
                answer: Some(answer),
                ..
            } => Err(*answer),
            error => Err(RpcError::from(LinkFailure {
                code: error.code().into(),
                message: error.to_string(),
                may_have_run: self.may_have_run,
            })),
        }
    }
}

impl From<RemoteError> for Failed {
    fn from(error: RemoteError) -> Self {
        Self {
            may_have_run: error.may_have_run(),
            error,
        }
    }
}
