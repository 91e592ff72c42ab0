//! Tokens: recognising them, keeping them in the OS keyring, and masking them.

mod index;
mod keyring;
mod recognise;
mod redactor;
mod store;
mod tokens;

pub use keyring::{Keyring, KeyringError, MAX_SECRET_BYTES};
pub use redactor::Redactor;
pub use tokens::{TakenTokens, Token, fill_token, find_tokens, mask_tokens};

pub(crate) use recognise::{holds_a_secret, names_a_secret, secrets_in_args, secrets_in_value};
