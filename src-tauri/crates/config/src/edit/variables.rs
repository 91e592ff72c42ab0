//! Converting the variables that stand in router.json in another host's spelling.

use serde::Serialize;
use ts_rs::TS;

use super::{EditError, backends};
use crate::foreign::{foreign_variables, respelt};
use crate::{ConfigError, ConfigFile};

/// A string of an entry that spells a variable as another host does. It never carries the value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[non_exhaustive]
pub struct ForeignVariable {
    pub backend: String,
    /// Such as `headers.Authorization` or `args.2`.
    pub place: String,
}

impl ConfigFile {
    pub fn foreign_variables(&self) -> Result<Vec<ForeignVariable>, ConfigError> {
        let document = self.document(&self.text()?)?;
        let mut found = Vec::new();
        for located in backends::located(&document) {
            found.extend(
                foreign_variables(located.entry)
                    .iter()
                    .map(|it| ForeignVariable {
                        backend: located.name.to_owned(),
                        place: it.at.join("."),
                    }),
            );
        }
        Ok(found)
    }

    /// Rewrites them in the router's spelling, in one entry or in all.
    pub fn convert_variables(&self, backend: Option<&str>) -> Result<(), EditError> {
        self.change(|document| {
            let before = document.clone();
            let entries = backends::located(&before).into_iter();
            for located in entries.filter(|it| backend.is_none_or(|name| name == it.name)) {
                document.set(&[located.section, &located.step], &respelt(located.entry));
            }
            Ok(())
        })
    }
}
