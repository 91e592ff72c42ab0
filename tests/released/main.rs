//! What was written for or by the first release, commit 386bcd4, must keep working.
//!
//! Add to these tests, but never adapt them or their stored files to a change.
#![cfg(target_os = "linux")]

#[allow(dead_code)]
#[path = "../remote/authority.rs"]
mod authority;
mod files;
#[path = "../remote/http.rs"]
mod http;
mod library;
#[allow(dead_code)]
#[path = "../remote/scripted.rs"]
mod scripted;
mod stored;
