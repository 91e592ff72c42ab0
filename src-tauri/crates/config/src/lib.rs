//! router.json: its types, validation, edits that keep comments, variables and secrets.
//!
//! Everything here is synchronous. Calls that reach the keyring or the login shell say so, and
//! belong on a blocking thread.

mod disk;
mod edit;
mod error;
mod examine;
mod file;
mod file_write;
mod foreign;
pub mod jsonc;
mod launch;
mod model;
mod paste;
mod paths;
mod project;
mod schema;
mod secrets;
mod transaction;
mod visible;

pub use disk::{
    lock_file, read_json_or_default, read_text, remove_drafts, remove_file, write_atomically,
};
pub use edit::{
    Edit, EditError, Editing, EntryForm, Feature, ForeignVariable, KnownTools, LoadedEntry,
    NewEntry, PlainToken, ProfileForm, ServerChange, ServerChanges, ToolForm, ToolMark,
};
pub use error::{ConfigError, EntryError, Problem, Severity};
pub use file::{ConfigFile, MAX_CONFIG_BYTES};
pub use launch::{AppImage, Confinement, SandboxError, SandboxFolder};
pub use launch::{Environment, Launch, Process, Remote, ResolveError, Target};
pub use model::*;
pub use paste::{Draft, PasteError, parse_pasted};
pub use paths::Paths;
pub use project::{Allowances, PROJECT_FILE, Project, ProjectReview, ProjectState, ReviewedServer};
pub use schema::json_schema;
pub use secrets::{
    Keyring, KeyringError, MAX_SECRET_BYTES, Redactor, StoreFault, TakenTokens, Token, fill_token,
    find_tokens, mask_tokens,
};
pub use transaction::{Change, UndoError, transaction, undone_by};
pub use visible::visible_text;
