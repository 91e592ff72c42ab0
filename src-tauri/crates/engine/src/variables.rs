//! A host's values of the variables that entries name. They stay in memory, and `Debug` shows none.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use mcp_router_config::Environment;

/// The values in which a copy of a server differs from one with the engine's own environment.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Variables(pub BTreeMap<String, String>);

impl fmt::Debug for Variables {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_set().entries(self.0.keys()).finish()
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum HostVariables {
    /// It has none but the engine's.
    #[default]
    Absent,
    Told {
        /// The names that it has been asked for so far.
        asked: Arc<BTreeSet<String>>,
        values: Arc<Variables>,
    },
}

impl HostVariables {
    /// For a host that has yet to be asked.
    pub fn awaited() -> Self {
        Self::Told {
            asked: Arc::default(),
            values: Arc::default(),
        }
    }

    /// A value that the engine has too is no reason for another copy.
    pub fn told(
        asked: BTreeSet<String>,
        mut values: BTreeMap<String, String>,
        engines: &Environment,
    ) -> Self {
        values.retain(|name, value| asked.contains(name) && engines.get(name) != Some(value));
        Self::Told {
            asked: Arc::new(asked),
            values: Arc::new(Variables(values)),
        }
    }

    /// `None` until the host has been asked for them all.
    pub fn of(&self, names: &BTreeSet<String>) -> Option<Variables> {
        let Self::Told { asked, values } = self else {
            return Some(Variables::default());
        };
        let own = |name: &String| Some((name.clone(), values.0.get(name)?.clone()));
        let named = || Variables(names.iter().filter_map(own).collect());
        names.is_subset(asked).then(named)
    }
}
