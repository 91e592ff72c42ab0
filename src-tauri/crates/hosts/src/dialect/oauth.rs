//! A host's OAuth client, as the router's `auth`.

use serde_json::{Map, Value};

use crate::Host;
use crate::rules::strings;

const PORT: [&str; 2] = ["callbackPort", "callback_port"];

/// Takes the secret out of `oauth`, which is kept in the clear. Returns the keys that have no effect.
pub(super) fn take_client(oauth: &mut Value, auth: &mut Map<String, Value>) -> Vec<String> {
    let Some(oauth) = oauth.as_object_mut() else {
        return Vec::new();
    };
    let mut unused = Vec::new();
    for (key, value) in &*oauth {
        let (name, value) = match key.as_str() {
            "clientId" | "client_id" => ("CLIENT_ID", value.clone()),
            "clientSecret" => ("CLIENT_SECRET", value.clone()),
            "scopes" => ("scopes", scopes(value)),
            "redirectUri" => ("redirectUri", value.clone()),
            key if PORT.contains(&key) || key == "enabled" => continue,
            _ => {
                unused.push(format!("oauth.{key}"));
                continue;
            }
        };
        auth.insert(name.to_owned(), value);
    }
    oauth.shift_remove("clientSecret");
    unused
}

pub(super) fn scopes(list: &Value) -> Value {
    let words = strings(list).into_iter().flat_map(str::split_whitespace);
    words.collect()
}

/// The address that a client of this host is registered for. `shared_port` is for all its servers.
pub(super) fn callback(host: &Host, oauth: &Value, shared_port: Option<u64>) -> Option<String> {
    let (address, usual_port) = host.oauth_callback?;
    let own = PORT.iter().find_map(|key| oauth[key].as_u64());
    let port = own.or(shared_port).or(usual_port)?;
    Some(address.replace("PORT", &port.to_string()))
}

/// Gives back what the host keeps elsewhere than in `auth`.
pub(super) fn give_back(entry: &mut Map<String, Value>) {
    if !entry.contains_key("oauth") && !entry.contains_key("scopes") {
        if let Some(Value::Object(auth)) = entry.get_mut("auth") {
            auth.shift_remove("redirectUri");
        }
        return;
    }
    let auth = entry.shift_remove("auth").unwrap_or_default();
    if let Some(Value::Object(oauth)) = entry.get_mut("oauth")
        && let Some(secret) = auth.get("CLIENT_SECRET")
    {
        oauth.insert("clientSecret".to_owned(), secret.clone());
    }
}
