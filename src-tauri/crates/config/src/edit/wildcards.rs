//! What a pattern with `*` says of one server's tools.

use std::collections::BTreeSet;

use crate::Backend;

/// The ways to join a server's spelling and a tool's name: what leads, and what stands between.
pub(super) const FORMS: [(&str, &str); 3] = [("", "__"), ("", "::"), ("mcp_", "_")];

/// Patterns for a tool's own name that together say what `pattern` says of this server's tools.
pub(super) fn for_tools_of(server: &Backend, pattern: &str) -> BTreeSet<String> {
    let forms = FORMS.into_iter().filter(|(lead, separator)| {
        *separator == "__" || pattern.starts_with(lead) && pattern.contains(separator)
    });
    let heads = forms.flat_map(|(lead, separator)| {
        (server.spellings()).map(|spelling| format!("{lead}{spelling}{separator}"))
    });
    let rests = heads.flat_map(|head| rests_after(pattern, &head));
    // The others would need the separator again, within the tool's name.
    let rests = rests.filter(|rest| {
        !(rest.is_empty()
            || rest.starts_with(['_', ':'])
            || rest.contains("__")
            || rest.contains("::"))
    });
    rests.map(str::to_owned).collect()
}

/// What can be left of the pattern once it has matched `head`.
fn rests_after<'a>(pattern: &'a str, head: &str) -> BTreeSet<&'a str> {
    head.chars()
        .fold(BTreeSet::from([pattern]), |rests, character| {
            let steps = rests.into_iter().flat_map(|rest| {
                let stays = rest.starts_with('*').then_some(rest);
                stays
                    .into_iter()
                    .chain(rest.trim_start_matches('*').strip_prefix(character))
            });
            steps.collect()
        })
}
