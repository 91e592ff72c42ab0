//! The committed JSON Schema follows the types.

#[test]
fn the_committed_schema_is_fresh() {
    let path = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../../docs/router.schema.json"
    );
    let generated = mcp_router_config::json_schema();
    if std::env::var_os("UPDATE_SCHEMA").is_some() {
        std::fs::write(path, format!("{generated:#}\n")).unwrap();
    }
    let committed: serde_json::Value =
        serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    assert!(
        committed == generated,
        "run this test with UPDATE_SCHEMA=1 to rewrite docs/router.schema.json"
    );
}
