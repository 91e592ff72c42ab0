//! What a decision needs to know of the list that it is for.

use crate::catalogue::View;

pub(crate) struct ListSize {
    /// The most tools of backends that it holds. `None` if it is not routed, and holds all.
    pub cap: Option<usize>,
    /// What the router's own tools in it cost the model.
    pub own_tokens: usize,
}

/// Given by the layer that lists the router's own tools.
pub(crate) type SizeOfList = fn(&View) -> ListSize;
