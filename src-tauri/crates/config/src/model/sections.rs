//! Where the servers' entries stand in a file.

use serde_json::{Map, Value};

/// The keys that hold servers, in a list or by name: the router's own, and pasted ones.
pub(crate) const SERVER_SECTIONS: [&str; 3] = ["backends", "mcpServers", "servers"];

/// Where a server's entry stands in the file.
pub(crate) struct Located<'a> {
    /// Empty if an entry of a list has none.
    pub name: &'a str,
    pub section: &'static str,
    /// The index in a list, or the key in an object.
    pub step: String,
    pub entry: &'a Value,
}

pub(crate) fn entries(root: &Map<String, Value>) -> Vec<Located<'_>> {
    let mut found = Vec::new();
    for (key, servers) in root {
        let Some(&section) = SERVER_SECTIONS.iter().find(|&section| section == key) else {
            continue;
        };
        for (index, entry) in servers.as_array().into_iter().flatten().enumerate() {
            let name = entry["name"].as_str().unwrap_or_default();
            found.push(Located {
                name,
                section,
                step: index.to_string(),
                entry,
            });
        }
        for (name, entry) in servers.as_object().into_iter().flatten() {
            found.push(Located {
                name,
                section,
                step: name.clone(),
                entry,
            });
        }
    }
    found
}
