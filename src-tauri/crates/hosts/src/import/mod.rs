//! Moving a host's servers behind the router.
//!
//! 1. [`Hosts::plan_import`](crate::Hosts::plan_import) says what would change, and changes nothing.
//! 2. [`Hosts::stage_import`](crate::Hosts::stage_import) writes the keyring, then router.json,
//!    where the host's rules become profiles.
//! 3. The caller starts each of [`StagedImport::checks`] through the engine.
//! 4. [`Hosts::finish_import`](crate::Hosts::finish_import) takes those that answered out of the
//!    host's file, in the same write that connects it, and takes back those that failed.
//!
//! If the last step fails, the second is taken back too. The host's file is written last, so even
//! a crash leaves every server working there.

mod added;
mod carried;
mod check;
mod deciding;
mod finish;
mod following;
mod host_writes;
mod likeness;
mod mend;
mod moves;
mod notes;
mod origins;
mod preview;
mod profiles;
mod sources;
mod stage;

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;
use ts_rs::TS;

pub use check::ImportCheck;
pub use finish::{ImportOutcome, ImportReport, ImportedServer, Verdict};
pub use preview::{HostChange, ImportAction, ImportPlan, PlannedServer};
pub(crate) use sources::Source;
pub use stage::StagedImport;

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(default)]
pub struct ImportRequest {
    /// The ids of the hosts to import from and connect.
    pub hosts: Vec<String>,
    /// The keys of the servers to leave where they are.
    pub skip: Vec<String>,
    /// For a server's key, the ids of the tokens that go to the keyring, in place of the guess.
    pub secrets: BTreeMap<String, Vec<String>>,
    /// A project folder whose own servers and rules count too, and in which servers are checked.
    pub project: Option<PathBuf>,
}
