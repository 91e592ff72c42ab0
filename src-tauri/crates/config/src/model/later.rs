//! Keeping the frozen types honest about the keys that they cannot hold.

use serde::Serialize;
use serde_json::{Map, Value};

use crate::EntryError;

/// The later keys whose loss lifts no guard and changes nothing that runs. Any other is refused.
const HARMLESS_TO_LOSE: [&str; 4] = ["listing", "notifications", "registry", "telemetry"];

/// The keys whose values are not the defaults.
pub(crate) fn keys_in_use<T: Default + Serialize>(keys: &T) -> Map<String, Value> {
    let json = |keys: &T| serde_json::to_value(keys).unwrap_or_default();
    let (Value::Object(mut given), defaults) = (json(keys), json(&T::default())) else {
        return Map::new();
    };
    given.retain(|key, value| defaults[key] != *value);
    given
}

/// For a caller that gets a frozen type: an error if it would lose a key that matters, and else a
/// warning for each that it loses. `instead` names the function that loses nothing.
pub(super) fn check_loss<T: Default + Serialize>(
    later: &T,
    instead: &str,
) -> Result<Vec<EntryError>, EntryError> {
    let lose = |(key, value): (&String, &Value)| {
        let mut at = vec![key.as_str()];
        // Of these, only what is within them came later.
        if let ("auth" | "telemetry", Some(within)) = (key.as_str(), value.as_object()) {
            at.extend(within.keys().next().map(String::as_str));
        }
        let is_harmless = HARMLESS_TO_LOSE.contains(&key.as_str());
        let outcome = if is_harmless {
            "ignores"
        } else {
            "cannot enforce"
        };
        let key = at.join(".");
        let message = format!("this program {outcome} {key:?}; it has to call {instead}");
        let found = EntryError::new(&at, message);
        if is_harmless { Ok(found) } else { Err(found) }
    };
    keys_in_use(later).iter().map(lose).collect()
}
