//! The shapes of entry that are not the usual one.

use crate::shape::{Shape, Timeout};

const LOCAL_OR_REMOTE: Shape = Shape {
    command_is_list: true,
    types: &[
        ("stdio", "local"),
        ("", "remote"),
        ("http", "remote"),
        ("sse", "remote"),
    ],
    bare_variables: true,
    ..Shape::USUAL
};

pub(super) const OPENCODE: Shape = Shape {
    says_enabled: true,
    keys: &[("env", "environment"), ("oauth.scopes", "oauth.scope")],
    later: Some(("servers", &OPENCODE_2)),
    ..LOCAL_OR_REMOTE
};

const OPENCODE_2: Shape = Shape {
    timeout: Timeout::None,
    keys: &[
        ("env", "environment"),
        ("oauth.scopes", "oauth.scope"),
        ("oauth.clientId", "oauth.client_id"),
        ("oauth.clientSecret", "oauth.client_secret"),
        ("oauth.callbackPort", "oauth.callback_port"),
        ("oauth.redirectUri", "oauth.redirect_uri"),
    ],
    ..LOCAL_OR_REMOTE
};

pub(super) const ZED: Shape = Shape {
    says_enabled: true,
    timeout: Timeout::Seconds,
    keys: &[
        ("oauth.clientId", "oauth.client_id"),
        ("oauth.clientSecret", "oauth.client_secret"),
    ],
    types: &[("", ""), ("stdio", ""), ("http", ""), ("sse", "")],
    required_locally: &[("args", "[]")],
    host_only_keys: &["remote"],
    ..Shape::USUAL
};

/// Every entry says its `type`.
pub(super) const TYPED: Shape = Shape {
    types: &[("stdio", "stdio"), ("http", "http"), ("", "http")],
    ..Shape::USUAL
};

pub(super) const COPILOT: Shape = Shape {
    types: &[
        ("stdio", "stdio"),
        ("stdio", "local"),
        ("http", "http"),
        ("", "http"),
    ],
    required: &[("tools", r#"["*"]"#)],
    required_locally: &[("args", "[]")],
    ..Shape::USUAL
};

pub(super) const CLINE: Shape = Shape {
    timeout: Timeout::Seconds,
    types: &[
        ("http", "streamableHttp"),
        ("sse", "sse"),
        ("sse", ""),
        ("", "streamableHttp"),
    ],
    ..Shape::USUAL
};

pub(super) const WARP: Shape = Shape {
    keys: &[("cwd", "working_directory")],
    ..Shape::USUAL
};

pub(super) const CRUSH: Shape = Shape {
    host_only_texts: &["$("],
    ..TYPED
};

pub(super) const GOOSE: Shape = Shape {
    named: true,
    says_enabled: true,
    timeout: Timeout::Seconds,
    keys: &[("command", "cmd"), ("env", "envs"), ("url", "uri")],
    types: &[
        ("stdio", "stdio"),
        ("http", "streamable_http"),
        ("", "streamable_http"),
    ],
    required: &[("enabled", "true"), ("description", r#""""#)],
    required_locally: &[("args", "[]")],
    builtin_types: &["builtin", "platform", "frontend", "inline_python"],
    // Both take their values from Goose's own keyring.
    host_only_keys: &["env_keys"],
    host_only_texts: &["${"],
    ..Shape::USUAL
};

pub(super) const CONTINUE: Shape = Shape {
    is_list: true,
    named: true,
    timeout: Timeout::None,
    keys: &[("headers", "requestOptions.headers")],
    types: &[("http", "streamable-http")],
    host_only_keys: &["requestOptions"],
    host_only_texts: &["${{"],
    ..Shape::USUAL
};
