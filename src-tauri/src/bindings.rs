//! Writes the TypeScript for every type that reaches a window, and fails when it is stale.

use std::collections::BTreeMap;

use mcp_router_config::jsonc::Merged;
use mcp_router_config::{Draft, Edit, EntryForm, Feature, ProfileForm, ToolForm};
use mcp_router_engine::{Checked, Explanation, Learned, ModelTrial, ToolChange, ToolInfo};
use mcp_router_hosts::{HostDetails, HostState, ImportPlan, ImportReport, ImportRequest};
use mcp_router_registry::Offers;
use mcp_router_telemetry::Filter;
use ts_rs::{Config, TS, TypeVisitor};

use crate::calls::CallNews;
use crate::charts::{Activity, Remedy};
use crate::commands::app::Place;
use crate::commands::routing::Reach;
use crate::commands::servers::ProfileEffect;
use crate::failure::Failure;
use crate::snapshot::Snapshot;

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/ui/src/generated.ts");
const UPDATE: &str = "UPDATE_BINDINGS=1 cargo test --bin mcp-router-tray";

/// The declarations, by name, of some types and of all that they are made of.
#[derive(Default)]
struct Declarations(BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        let config = Config::new().with_large_int("number");
        if T::output_path().is_none() {
            return;
        }
        let (name, docs) = (T::ident(&config), T::docs().unwrap_or_default());
        let declaration = format!("{docs}export {}\n", T::decl(&config));
        match self.0.insert(name.clone(), declaration.clone()) {
            Some(earlier) => assert_eq!(earlier, declaration, "two types are called {name}"),
            None => T::visit_dependencies(self),
        }
    }
}

fn typescript() -> String {
    let mut types = Declarations::default();
    types.visit::<Snapshot>();
    types.visit::<Failure>();
    types.visit::<Place>();
    types.visit::<Edit>();
    types.visit::<EntryForm>();
    types.visit::<ProfileForm>();
    types.visit::<ToolForm>();
    types.visit::<Feature>();
    types.visit::<Merged>();
    types.visit::<Draft>();
    types.visit::<Offers>();
    types.visit::<Checked>();
    types.visit::<ToolInfo>();
    types.visit::<ToolChange>();
    types.visit::<CallNews>();
    types.visit::<ProfileEffect>();
    types.visit::<Reach>();
    types.visit::<Learned>();
    types.visit::<Explanation>();
    types.visit::<ModelTrial>();
    types.visit::<HostState>();
    types.visit::<HostDetails>();
    types.visit::<ImportRequest>();
    types.visit::<ImportPlan>();
    types.visit::<ImportReport>();
    types.visit::<Activity>();
    types.visit::<Remedy>();
    types.visit::<Filter>();
    let declarations: Vec<_> = types.0.into_values().collect();
    format!(
        "// Generated from Rust by: {UPDATE}\n\n{}",
        declarations.join("\n")
    )
}

#[test]
fn generated_typescript_is_current() {
    let expected = typescript();
    if std::env::var_os("UPDATE_BINDINGS").is_some() {
        std::fs::write(FILE, &expected).unwrap();
    }
    let found = std::fs::read_to_string(FILE).unwrap().replace("\r\n", "\n");
    assert!(found == expected, "{FILE} is stale; run: {UPDATE}");
}
