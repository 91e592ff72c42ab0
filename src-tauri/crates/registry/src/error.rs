//! Why a search or an install stopped.

use std::time::Duration;

/// A Registry is named by its origin alone, since the rest of its address may hold a password.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RegistryError {
    #[error("\"registry\" in router.json must start with http:// or https://")]
    BadAddress,
    #[error(transparent)]
    Client(#[from] mcp_router_http::ClientError),
    #[error(
        "cannot reach the Registry at {origin}: {cause}; try again, or add the server by its command or address"
    )]
    Unreachable { origin: String, cause: String },
    #[error(
        "the Registry at {origin} did not answer within {patience:?}; try again, or add the server by its command or address"
    )]
    Slow { origin: String, patience: Duration },
    #[error("the Registry at {origin} answered {status}; {}", advice(*status))]
    Refused {
        origin: String,
        status: reqwest::StatusCode,
    },
    #[error("the Registry at {origin} sent an answer that is larger than the limit of 8 MiB")]
    TooLarge { origin: String },
    #[error("{origin} does not answer as an MCP Registry does; check \"registry\" in router.json")]
    NotARegistry { origin: String },
    #[error("give a word of the server's name, of at least two letters")]
    NoWords,
    #[error("that is longer than the limit of 200 characters; give a few words of the name")]
    LongQuery,
    #[error("that is not a Registry ID such as io.github.owner/server; a search shows them")]
    BadId,
    #[error("the Registry has no server {id}; a search shows the IDs")]
    NotFound { id: String },
    #[error("{id} was deleted from the Registry, which usually means spam or malware")]
    Deleted { id: String },
    #[error("the Registry's entry cannot be read: {cause}")]
    Unreadable { cause: String },
    #[error("the server needs a value for {names}")]
    Unanswered { names: String },
    #[error("{name} must be {rule}")]
    BadAnswer { name: String, rule: String },
    #[error("the server takes nothing called {name}; it takes {known}")]
    UnknownInput { name: String, known: String },
    #[error("it cannot be added: {0}")]
    Unusable(#[from] Obstacle),
}

/// Why one way to run a server is not offered.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
#[non_exhaustive]
pub struct Obstacle(pub(crate) String);

impl RegistryError {
    pub fn code(&self) -> &'static str {
        match self {
            Self::BadAddress | Self::Client(_) => "registry_setup",
            Self::Unreachable { .. } => "registry_unreachable",
            Self::Slow { .. } => "registry_slow",
            Self::Refused { .. } => "registry_refused",
            Self::TooLarge { .. } | Self::NotARegistry { .. } | Self::Unreadable { .. } => {
                "registry_bad_answer"
            }
            Self::NoWords | Self::LongQuery | Self::BadId => "registry_bad_query",
            Self::NotFound { .. } => "registry_not_found",
            Self::Deleted { .. } => "registry_deleted",
            Self::Unanswered { .. } | Self::BadAnswer { .. } | Self::UnknownInput { .. } => {
                "registry_bad_input"
            }
            Self::Unusable(_) => "registry_unusable",
        }
    }
}

fn advice(status: reqwest::StatusCode) -> &'static str {
    match status.as_u16() {
        429 | 500.. => "try again later",
        _ => "check \"registry\" in router.json",
    }
}
