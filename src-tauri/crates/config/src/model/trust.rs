//! The settings that limit what servers can put before the model.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::EntryError;

/// A smaller answer would have no room for text beside its note.
const MIN_RESULT_LIMIT: u32 = 500;

/// What happens when a server changes a tool, or adds one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum ChangePolicy {
    /// It is used, and shown to you until you accept it.
    #[default]
    Notify,
    /// It cannot be listed, found or called until you accept it.
    Hold,
    /// Nothing is compared.
    Off,
}

pub(super) fn check_result_limit(limit: Option<u32>) -> Result<(), EntryError> {
    if limit.is_some_and(|limit| (1..MIN_RESULT_LIMIT).contains(&limit)) {
        let message = format!(
            "\"resultLimit\" counts bytes, and must be at least {MIN_RESULT_LIMIT}, or 0 for none"
        );
        return Err(EntryError::new(&["resultLimit"], message));
    }
    Ok(())
}
