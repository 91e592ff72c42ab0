//! The embeddings endpoint, against a local server.

use mcp_router_encoder::Endpoint;
use mcp_router_routing::Encoder;
use serde_json::{Value, json};

use crate::server::HttpServer;

/// Gives each text the vector of its length and 1, last text first.
pub fn measuring_server() -> HttpServer {
    HttpServer::start(|request| {
        let body: Value = serde_json::from_slice(&request.body).unwrap();
        let texts = body["input"].as_array().unwrap().iter().enumerate().rev();
        let data: Vec<_> = texts.map(|(index, text)| json!({"index": index, "embedding": [text.as_str().unwrap().len(), 1]})).collect();
        (200, json!({ "data": data }).to_string().into())
    })
}

#[test]
fn vectors_come_back_in_the_order_of_the_texts() {
    let server = measuring_server();
    let endpoint = Endpoint::connect(
        &format!("{}/v1", server.url),
        "tiny",
        Some("sk-planted".into()),
    )
    .unwrap();
    assert_eq!(endpoint.dimension(), 2);
    assert_eq!(
        endpoint.encode(&["a", "\"b\"\n"]).unwrap(),
        [[1.0, 1.0], [4.0, 1.0]]
    );
    let request = server.requests().pop().unwrap();
    assert!(request.head.contains("Bearer sk-planted"));
    assert_eq!(
        serde_json::from_slice::<Value>(&request.body).unwrap()["model"],
        "tiny"
    );
}

#[test]
fn the_address_may_be_written_in_several_ways() {
    let server = measuring_server();
    for path in ["/v1", "/v1/", "/v1/embeddings", "/v1/embeddings/ "] {
        Endpoint::connect(&format!("{}{path}", server.url), "tiny", None).unwrap();
    }
    assert!(
        server
            .requests()
            .iter()
            .all(|request| request.head.starts_with("POST /v1/embeddings "))
    );
    let schemeless = Endpoint::connect(server.url.trim_start_matches("http://"), "tiny", None);
    assert!(
        schemeless
            .err()
            .unwrap()
            .to_string()
            .contains("must start with http://")
    );
}

#[test]
fn a_failure_names_its_cause_and_no_secret() {
    for (status, body, cause) in [
        (401, "wrong key sk-planted", "HTTP 401"),
        (
            200,
            r#"{"data": "sk-planted"}"#,
            "not a whole list of embeddings",
        ),
        (200, r#"{"data": []}"#, "one vector for each"),
    ] {
        let server = HttpServer::start(move |_| (status, body.into()));
        let endpoint = Endpoint::connect(
            &format!("{}/v1?key=sk-planted", server.url),
            "tiny",
            Some("sk-planted".into()),
        );
        let message = endpoint.err().unwrap().to_string();
        assert!(
            message.contains(cause) && !message.contains("sk-planted"),
            "{message}"
        );
    }
}
