//! OAuth on rmcp's implementation: signing in, keeping the tokens, and renewing them.

mod account;
mod challenge;
mod http;
mod redirect;
mod saved;
mod sign_in;
mod store;

pub(super) use account::Account;
pub(super) use challenge::Challenge;
pub use saved::SavedSignIn;
pub use sign_in::SignIn;
pub(super) use store::Store;
