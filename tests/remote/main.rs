//! Hosted backends, sign-in and `serve --http`, through the real binary.
#![cfg(target_os = "linux")]

mod authority;
mod callback;
mod cookies;
mod engine_sign_in;
mod http;
mod network;
mod oauth;
mod odd_json;
mod recovery;
mod refusals;
mod scripted;
mod serve_http;
mod served;
mod sessions;
mod transports;
mod without_desktop;
