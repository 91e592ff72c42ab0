//! Switching a feature off and on, with its settings kept.

use serde::Deserialize;
use serde_json::{Value, json};
use ts_rs::TS;

use super::tool_lists::keys;
use super::{EditError, plugin_index};
use crate::ConfigFile;
use crate::jsonc::Document;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Feature {
    RouterModel,
    Encoder,
    RateLimit,
}

impl ConfigFile {
    pub fn switch_feature(&self, feature: Feature, on: bool) -> Result<(), EditError> {
        self.change(|document| {
            match feature {
                Feature::RouterModel if document.get(&["routerModel"]).is_none() => {}
                Feature::RouterModel => switch(document, &["routerModel"], on),
                Feature::Encoder => switch_encoder(document, on),
                Feature::RateLimit => switch_rate_limit(document, on),
            }
            Ok(())
        })
    }
}

fn switch(document: &mut Document, path: &[&str], on: bool) {
    let enabled = [path, &["enabled"]].concat();
    if on {
        document.remove(&enabled);
    } else {
        document.set(&enabled, &false.into());
    }
}

fn switch_encoder(document: &mut Document, on: bool) {
    switch(document, &["encoder"], on);
    if keys(document, &["encoder"]).is_empty() {
        document.remove_keeping_comments(&["encoder"]);
    }
    if on && document.get(&["semanticThreshold"]).and_then(Value::as_f64) == Some(0.0) {
        document.remove(&["semanticThreshold"]);
    }
}

fn switch_rate_limit(document: &mut Document, on: bool) {
    const NAME: &str = "rate-limit";
    let Some(index) = plugin_index(document, NAME) else {
        if on {
            document.push(&["plugins"], &json!(NAME));
        }
        return;
    };
    let path = ["plugins", &index];
    if !keys(document, &path).is_empty() {
        switch(document, &path, on);
    } else if !on {
        document.remove(&path);
    }
}
