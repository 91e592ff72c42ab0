//! On Windows a private engine has no pipe, so its logs cannot be reached.

use std::path::Path;
use std::sync::Arc;

use super::Request;
use crate::control::Control;
use crate::wire::Json;

pub(crate) fn serve_logs(_: &Arc<Control>) {}

/// The answers of the private engines that run on this config file.
pub async fn ask_private_engines(_: &Path, _: &Request) -> Vec<Json> {
    Vec::new()
}
