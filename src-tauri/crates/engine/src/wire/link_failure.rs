//! How a link says that a request failed on the way, as opposed to passing on the server's own error.

use serde::{Deserialize, Serialize};

use super::{RpcError, Unreadable};

/// Marks an error as a [`LinkFailure`]. An error that is read from a peer never has this code.
pub(super) const CODE: i64 = i32::MIN as i64;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct LinkFailure {
    /// A stable name for the kind of failure.
    pub code: String,
    pub message: String,
    pub may_have_run: bool,
}

impl LinkFailure {
    pub fn unreadable_answer(cause: &Unreadable) -> Self {
        Self {
            code: "unreadable_answer".into(),
            message: format!("its answer cannot be read: {cause}"),
            may_have_run: true,
        }
    }

    /// `None` for the server's own error.
    pub fn of(error: &RpcError) -> Option<Self> {
        let data = error.data.as_ref().filter(|_| error.code == CODE)?;
        serde_json::from_str(data.get()).ok()
    }
}

impl From<LinkFailure> for RpcError {
    fn from(failure: LinkFailure) -> Self {
        Self {
            code: CODE,
            data: Some(super::json(&failure)),
            message: failure.message,
        }
    }
}
