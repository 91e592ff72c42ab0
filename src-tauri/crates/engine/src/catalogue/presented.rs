//! A server's tool as hosts are given it, after the user's settings have had their say.

use std::sync::Arc;

use mcp_router_config::{ChangePolicy, Entry, Settings};

use crate::backend::{Listing, Tool};
use crate::changes::{Record, Standing};

/// `None` while it is held for the user to accept. `record` is none if the whole list is trusted.
pub(super) fn present(
    settings: &Settings,
    entry: &Entry,
    record: Option<&Record>,
    tool: &Arc<Tool>,
) -> Option<Arc<Tool>> {
    let mut tool = tool.clone();
    match record.map(|record| record.standing_of(&tool.name, tool.meaning)) {
        Some(Standing::Waiting { .. }) if settings.tool_changes() == ChangePolicy::Hold => {
            return None;
        }
        Some(Standing::Waiting {
            was_read_only: false,
        }) if tool.read_only_hint => {
            tool = Arc::new(tool.without_read_only_hint());
        }
        _ => {}
    }
    if let Some(change) = entry.overrides().get(&*tool.name) {
        tool = Arc::new(tool.overridden(change));
    }
    // A host would refuse a shortened result that does not fit the schema.
    if settings.result_limit_for(entry).is_some() && !tool.marks.is_app_only {
        tool = Arc::new(tool.edited(|definition| drop(definition.take("outputSchema"))));
    }
    Some(tool)
}

pub(super) fn holds_instructions(settings: &Settings, record: Option<&Record>, text: &str) -> bool {
    settings.tool_changes() == ChangePolicy::Hold
        && record.is_some_and(|record| record.standing_of_instructions(text) != Standing::Accepted)
}

pub(super) fn is_accepted(record: Option<&Record>, listing: &Listing) -> bool {
    record.is_none_or(|record| {
        let tools = listing
            .tools
            .valid
            .iter()
            .map(|it| record.standing_of(&it.name, it.meaning));
        let instructions = record.standing_of_instructions(&listing.greeting.instructions);
        tools
            .chain([instructions])
            .all(|it| it == Standing::Accepted)
    })
}
