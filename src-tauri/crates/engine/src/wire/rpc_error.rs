//! A JSON-RPC error: the router's own, or a peer's in whatever form it was written.

use rmcp::model::ErrorCode;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::{Json, Object, lenient, link_failure};

/// JavaScript's largest safe integer. The official client ignores an error with a larger code.
const MAX_CODE: f64 = ((1u64 << 53) - 1) as f64;

#[derive(Clone, Debug, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct RpcError {
    #[serde(default)]
    pub code: i64,
    #[serde(default)]
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub data: Option<Json>,
}

impl RpcError {
    pub fn new(code: ErrorCode, message: impl ToString) -> Self {
        Self {
            code: code.0.into(),
            message: message.to_string(),
            data: None,
        }
    }

    pub fn internal(message: impl ToString) -> Self {
        Self::new(ErrorCode::INTERNAL_ERROR, message)
    }

    pub fn invalid_params(message: impl ToString) -> Self {
        Self::new(ErrorCode::INVALID_PARAMS, message)
    }

    pub fn method_not_found(method: &str) -> Self {
        Self::new(
            ErrorCode::METHOD_NOT_FOUND,
            format!("Method not found: {method}"),
        )
    }

    pub fn with_data(self, data: &impl Serialize) -> Self {
        Self {
            data: Some(super::json(data)),
            ..self
        }
    }

    pub fn is(&self, code: ErrorCode) -> bool {
        self.code == i64::from(code.0)
    }

    /// Keeps all of an error's words, in a form that every host accepts.
    pub(super) fn read(raw: &RawValue) -> Self {
        let words =
            |raw: &RawValue| lenient::read(raw.get()).unwrap_or_else(|_| raw.get().to_owned());
        let members = Object::of(Some(raw));
        let member = |key| members.raw(key).filter(|raw| raw.get() != "null");
        let mut error = Self::internal(words(member("message").unwrap_or(raw)));
        error.data = member("data").map(ToOwned::to_owned);
        if let Some(code) = member("code").map(words) {
            match usable_code(&code) {
                Some(code) => error.code = code,
                None if error.message.contains(&code) => {}
                None => error.message = format!("{code}: {}", error.message),
            }
        }
        error
    }
}

fn usable_code(text: &str) -> Option<i64> {
    let number: f64 = text.parse().ok()?;
    let is_integer = number.fract() == 0.0 && number.abs() <= MAX_CODE;
    Some(number as i64).filter(|code| is_integer && *code != link_failure::CODE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_in_any_form_keeps_its_words() {
        for (text, code, message) in [
            (r#"{"code":-32602,"message":"No."}"#, -32602, "No."),
            (r#"{"code":"-32602","message":"No."}"#, -32602, "No."),
            (r#"{"code":404.0,"message":"No."}"#, 404, "No."),
            (
                r#"{"code":"ENOENT","message":"No."}"#,
                -32603,
                "ENOENT: No.",
            ),
            (
                r#"{"code":"ENOENT","message":"ENOENT!"}"#,
                -32603,
                "ENOENT!",
            ),
            (r#"{"code":1.5,"message":"No."}"#, -32603, "1.5: No."),
            (r#"{"code":1e18,"message":"No."}"#, -32603, "1e18: No."),
            (
                r#"{"code":null,"message":"No \ud83d"}"#,
                -32603,
                "No \u{fffd}",
            ),
            (
                r#"{"code":1,"message":{"why":"No."}}"#,
                1,
                r#"{"why":"No."}"#,
            ),
            (r#"{"detail":"No."}"#, -32603, r#"{"detail":"No."}"#),
            (r#""No.""#, -32603, "No."),
            (
                r#"{"code":-2147483648,"message":"No."}"#,
                -32603,
                "-2147483648: No.",
            ),
        ] {
            let error = RpcError::read(serde_json::from_str(text).unwrap());
            assert_eq!((error.code, &*error.message), (code, message), "{text}");
        }
    }
}
