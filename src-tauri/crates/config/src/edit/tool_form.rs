//! What the user types to give a tool another name, another description or fixed arguments.

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};
use serde::Deserialize;
use serde_json::{Map, Number, Value};
use ts_rs::TS;

use super::Edit;
use crate::EntryError;
use crate::jsonc::Document;

/// A field that is `None` stays as it is written, and an empty one is removed.
#[derive(Clone, Debug, Deserialize, TS)]
#[non_exhaustive]
pub struct ToolForm {
    pub server: String,
    /// The server's own name for it.
    pub tool: String,
    pub name: Option<String>,
    pub description: Option<String>,
    /// A JSON object as text, since JavaScript would round a large number.
    pub arguments: Option<String>,
}

impl ToolForm {
    /// `entry` is the server's, as it is written.
    pub fn to_edit(&self, entry: &Value) -> Result<Edit, EntryError> {
        let mut tools = object(&entry["tools"])?;
        let mut own = object(&entry["tools"][&self.tool])?;
        let text = |text: &String| (!text.is_empty()).then(|| text.as_str().into());
        let arguments = self.arguments.as_deref().map(arguments).transpose()?;
        for (key, change) in [
            ("name", self.name.as_ref().map(text)),
            ("description", self.description.as_ref().map(text)),
            ("arguments", arguments),
        ] {
            match change {
                Some(Some(value)) => drop(own.insert(key.to_owned(), value)),
                Some(None) => drop(own.shift_remove(key)),
                None => {}
            }
        }
        match own.is_empty() {
            true => tools.shift_remove(&self.tool),
            false => tools.insert(self.tool.clone(), own.into()),
        };
        let is_ours = |change: &Value| change.is_object() || change.is_null();
        if !tools.values().all(is_ours) {
            return Err(foreign_form());
        }
        Ok(Edit::SetBackendKey {
            name: self.server.clone(),
            key: "tools".to_owned(),
            value: (!tools.is_empty()).then_some(tools).into(),
        })
    }
}

fn object(written: &Value) -> Result<Map<String, Value>, EntryError> {
    match written {
        Value::Null => Ok(Map::new()),
        other => other.as_object().cloned().ok_or_else(foreign_form),
    }
}

fn foreign_form() -> EntryError {
    let message =
        "this server's \"tools\" is in another host's form; remove it in router.json first";
    EntryError::new(&["tools"], message)
}

/// `None` if the text has none.
fn arguments(text: &str) -> Result<Option<Value>, EntryError> {
    let refuse = |why: String| EntryError::new(&["tools"], format!("the fixed arguments {why}"));
    let document =
        Document::parse(text).map_err(|error| refuse(format!("are not valid: {error}")))?;
    if let Some(place) = document.repeated_keys().first() {
        return Err(refuse(format!("have {:?} twice", place.join("."))));
    }
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    while let Ok(Some(token)) = scanner.scan() {
        if let Token::Number(number) = token
            && !stays_whole(number)
        {
            return Err(refuse(format!(
                "have the number {number:.40}, which would be rounded; put it in quotes if the tool takes text"
            )));
        }
    }
    let value = document.get(&[]).cloned();
    Ok(value.filter(|value| *value != Value::from(Map::new())))
}

/// Whether it is sent with the digits that were typed, and an integer as an integer.
fn stays_whole(typed: &str) -> bool {
    let digits = |number: &str| {
        let mantissa = number.split(['e', 'E']).next().unwrap_or_default();
        let digits = mantissa.replace(['-', '.'], "");
        digits.trim_matches('0').to_owned()
    };
    typed.parse::<Number>().is_ok_and(|kept| {
        kept.is_f64() == typed.contains(['.', 'e', 'E'])
            && digits(&kept.to_string()) == digits(typed)
    })
}
