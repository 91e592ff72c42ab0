//! What is recorded, and for how long.

/// The `telemetry` object of router.json.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Settings {
    pub enabled: bool,
    pub store_queries: bool,
    pub retention_days: u32,
    pub max_megabytes: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            enabled: true,
            store_queries: true,
            retention_days: 30,
            max_megabytes: 200,
        }
    }
}
