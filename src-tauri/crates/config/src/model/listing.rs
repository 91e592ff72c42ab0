//! The values of `listing`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum ListingMode {
    /// The tools that fit the request, up to maxTools.
    #[default]
    Routed,
    /// Every enabled tool, under its own name.
    All,
    /// All in a host that searches tools itself, or while they are few; otherwise routed.
    Auto,
}
