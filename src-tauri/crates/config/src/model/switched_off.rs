//! Features that have `"enabled": false`. To the engine they are absent, and their settings wait here.

use serde::Serialize;
use serde_json::{Map, Value};
use ts_rs::TS;

use crate::{Config, EntryError, RateLimits, RouterModel};

#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SwitchedOff {
    pub router_model: Option<RouterModel>,
    pub rate_limit: Option<RateLimits>,
    /// While the encoder is off.
    pub semantic_threshold: Option<f64>,
}

/// Which of the top-level features are on.
pub(super) struct Switches {
    router_model: bool,
    encoder: bool,
}

impl Switches {
    /// Takes the switches out, since the frozen types have no place for them.
    pub fn take_from(root: &mut Map<String, Value>) -> Result<Self, EntryError> {
        let mut take = |key: &str| {
            let Some(feature) = root.get_mut(key).filter(|it| it.get("enabled").is_some()) else {
                return Ok(true);
            };
            let on = take_switch(feature).map_err(|error| error.within(&[key]))?;
            if feature.as_object().is_some_and(Map::is_empty) {
                root.shift_remove(key);
            }
            Ok(on)
        };
        Ok(Self {
            router_model: take("routerModel")?,
            encoder: take("encoder")?,
        })
    }

    pub fn apply(&self, config: &mut Config) -> SwitchedOff {
        SwitchedOff {
            router_model: config.router_model.take_if(|_| !self.router_model),
            rate_limit: None,
            semantic_threshold: (!self.encoder)
                .then(|| std::mem::take(&mut config.semantic_threshold)),
        }
    }
}

/// Removes `enabled` from a feature's settings, and says whether the feature is on.
pub(super) fn take_switch(feature: &mut Value) -> Result<bool, EntryError> {
    match (feature.as_object_mut()).and_then(|it| it.shift_remove("enabled")) {
        None | Some(Value::Null) => Ok(true),
        Some(Value::Bool(on)) => Ok(on),
        Some(_) => Err(EntryError::new(
            &["enabled"],
            "\"enabled\" must be true or false",
        )),
    }
}
