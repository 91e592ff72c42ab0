//! The disk cache, around an endpoint whose requests can be counted.

use std::fs;
use std::path::Path;

use mcp_router_encoder::{CachedEncoder, Endpoint};
use mcp_router_routing::Encoder;
use serde_json::{Value, json};
use tempfile::tempdir;

use crate::endpoint::measuring_server;
use crate::server::HttpServer;

fn cached(server: &HttpServer, model: &str, folder: &Path) -> impl Encoder {
    CachedEncoder::new(Endpoint::connect(&server.url, model, None).unwrap(), folder)
}

fn last_asked(server: &HttpServer) -> Value {
    serde_json::from_slice::<Value>(&server.requests().pop().unwrap().body).unwrap()["input"].take()
}

#[test]
fn a_text_is_encoded_once_for_each_model() {
    let (server, folder) = (measuring_server(), tempdir().unwrap());
    cached(&server, "one", folder.path())
        .encode(&["a", "bb"])
        .unwrap();
    let vectors = cached(&server, "one", folder.path())
        .encode(&["bb", "ccc", "a"])
        .unwrap();
    assert_eq!(vectors, [[2.0, 1.0], [3.0, 1.0], [1.0, 1.0]]);
    assert_eq!(last_asked(&server), json!(["ccc"]));
    cached(&server, "two", folder.path())
        .encode(&["a"])
        .unwrap();
    assert_eq!(last_asked(&server), json!(["a"]));
}

#[test]
fn a_query_leaves_no_trace() {
    let (server, folder) = (measuring_server(), tempdir().unwrap());
    cached(&server, "one", folder.path())
        .encode_query(&["my secret plan"])
        .unwrap();
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn a_damaged_cache_is_made_again() {
    let (server, folder) = (measuring_server(), tempdir().unwrap());
    fs::write(folder.path().join("embeddings.db"), [7; 5000]).unwrap();
    let encoder = cached(&server, "one", folder.path());
    assert_eq!(encoder.encode(&["a"]).unwrap(), [[1.0, 1.0]]);
    encoder.encode(&["a", "bb"]).unwrap();
    assert_eq!(last_asked(&server), json!(["bb"]));
}

#[test]
fn a_cache_that_cannot_be_written_is_done_without() {
    let (server, file) = (measuring_server(), tempfile::NamedTempFile::new().unwrap());
    assert_eq!(
        cached(&server, "one", file.path()).encode(&["a"]).unwrap(),
        [[1.0, 1.0]]
    );
}

#[test]
fn several_engines_share_a_cache() {
    let (server, folder) = (measuring_server(), tempdir().unwrap());
    let texts: Vec<_> = (1..=12).map(|length| "x".repeat(length)).collect();
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| {
                let encoder = cached(&server, "one", folder.path());
                texts.iter().for_each(|text| {
                    assert_eq!(encoder.encode(&[text]).unwrap(), [[text.len() as f32, 1.0]])
                });
            });
        }
    });
    let encoder = cached(&server, "one", folder.path());
    let asked = server.requests().len();
    encoder
        .encode(&texts.iter().map(String::as_str).collect::<Vec<_>>())
        .unwrap();
    assert_eq!(server.requests().len(), asked);
}
