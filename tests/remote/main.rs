//! Hosted backends, sign-in and `serve --http`, through the real binary.
#![cfg(target_os = "linux")]

mod authority;
mod http;
mod network;
mod oauth;
mod recovery;
mod scripted;
mod serve_http;
mod served;
mod transports;
