//! The places in router.json that name a host, by its id or by its client name.

use super::decode::nearest;
use crate::{ALL_HOST_IDS, EntryError, host_id};

pub(super) fn names_host(written: &str, client_name: &str) -> bool {
    written.trim().eq_ignore_ascii_case(client_name.trim())
        || host_id(written).is_some_and(|id| host_id(client_name) == Some(id))
}

/// Any client name is valid, so one that is nearly a known id draws only a warning.
pub(super) fn misspelt_host(written: &str, at: &[&str]) -> Option<EntryError> {
    let known =
        nearest(written, ALL_HOST_IDS.iter().copied()).filter(|_| host_id(written).is_none())?;
    let message = format!("{written:?} is not a known host; did you mean \"{known}\"?");
    Some(EntryError::new(at, message))
}
