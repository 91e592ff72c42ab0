//! Tokens: recognising them, keeping them in a store, and masking them.

mod age_file;
mod choice;
mod command;
mod fault;
mod index;
mod keyring;
mod made;
mod place;
mod recognise;
mod redactor;
mod stand_ins;
mod store;
mod storing;
mod tokens;

pub use fault::StoreFault;
pub use keyring::{Keyring, KeyringError, MAX_SECRET_BYTES};
pub use redactor::Redactor;
pub use storing::TakenTokens;
pub use tokens::{Token, fill_token, find_tokens, mask_tokens};

pub(crate) use recognise::{holds_a_secret, names_a_secret, secrets_in_args, secrets_in_value};
pub(crate) use stand_ins::replace_stand_ins;
pub(crate) use storing::secrets_named_in;
pub(crate) use tokens::stand_in_places;
