//! Searching a local Registry.

use std::time::Duration;

use mcp_router_config::{Environment, Settings};
use mcp_router_registry::{Offers, Registry};
use mcp_router_testkit::{MockRegistry, RegistryFault, free_port};

use crate::*;

fn client(url: &str) -> Result<Registry, RegistryError> {
    let settings = Settings::parse(&json!({ "registry": url }).to_string()).unwrap();
    let paths = Paths::rooted_in(std::env::temp_dir());
    let environment = Environment::new(&paths.home, []);
    Registry::new(
        &settings.settings,
        &environment,
        &Keyring::in_memory(&paths),
    )
}

fn server(id: &str, description: &str) -> Value {
    json!({"name": id, "description": description, "version": "1.0.0"})
}

fn ids(found: &Offers) -> Vec<&str> {
    found.offers.iter().map(|offer| offer.id.as_str()).collect()
}

#[tokio::test]
async fn several_words_are_asked_for_one_by_one_and_ranked_together() {
    let mock = MockRegistry::start(
        1,
        [
            server("com.a/google-maps", "Places and routes"),
            server("com.b/calendar", "A calendar like Google Calendar"),
            server("com.c/s3-mcp", "Buckets"),
            server("com.z/google-calendar", "Events and meetings"),
        ],
    );
    let registry = client(&format!("{}/v0.1/", mock.url)).unwrap();
    assert_eq!(mock.requests(), [""; 0]);
    let found = registry
        .search("an MCP server for Google Calendar", &[])
        .await
        .unwrap();
    assert_eq!(
        (ids(&found)[0], found.offers.len()),
        ("com.z/google-calendar", 3)
    );
    assert!(found.next.is_empty());
    assert_eq!(mock.requests().len(), 4, "two words, of two pages each");

    for (query, best) in [
        ("google routes", "com.a/google-maps"),
        ("S3", "com.c/s3-mcp"),
        ("com.b/calendar", "com.b/calendar"),
    ] {
        assert_eq!(ids(&registry.search(query, &[]).await.unwrap())[0], best);
    }
    assert_eq!(
        registry.search("nothing", &[]).await.unwrap().offers.len(),
        0
    );
    for query in ["", "x ?", &"long ".repeat(50)] {
        assert_eq!(
            registry.search(query, &[]).await.unwrap_err().code(),
            "registry_bad_query"
        );
    }
}

#[tokio::test]
async fn a_common_word_finds_its_server_at_once_and_the_rest_in_later_rounds() {
    let crowd = (0..350).map(|number| server(&format!("io.github.a{number}/notes"), "Notes"));
    let wanted = server("io.github.zed/github-mcp", "Issues and pull requests");
    let mock = MockRegistry::start(100, crowd.chain([wanted]));
    let registry = client(&mock.url).unwrap();
    let first = registry.search("github", &[]).await.unwrap();
    assert_eq!(
        (ids(&first)[0], first.offers.len()),
        ("io.github.zed/github-mcp", 301)
    );
    let second = registry.search("github", &first.next).await.unwrap();
    assert_eq!((second.offers.len(), second.next.len()), (51, 0));
}

#[tokio::test]
async fn a_deleted_server_is_never_offered_and_a_broken_one_hides_no_other() {
    let with = |id: &str, key: &str, value: &str| json!({"name": id, key: value});
    let mock = MockRegistry::start(
        100,
        [
            with("com.a/notes", "status", "deleted"),
            with("com.b/notes", "status", "deprecated"),
            with("com.c/notes", "packages", "none"),
            with("com.d/notes", "title", "notes\u{1b}\u{202e}"),
        ],
    );
    let registry = client(&mock.url).unwrap();
    let found = registry.search("notes", &[]).await.unwrap();
    assert_eq!(
        (ids(&found), found.unreadable),
        (vec!["com.d/notes", "com.b/notes"], 1)
    );
    assert_eq!(found.offers[0].title, "notes");
    assert!(registry.offer("com.b/notes").await.unwrap().deprecated);
    for (id, code) in [
        ("com.a/notes", "registry_deleted"),
        ("com.c/notes", "registry_bad_answer"),
        ("com.e/notes", "registry_not_found"),
        ("../notes", "registry_bad_query"),
    ] {
        assert_eq!(registry.offer(id).await.unwrap_err().code(), code);
    }
}

#[tokio::test]
async fn each_fault_of_a_registry_is_named() {
    let mock = MockRegistry::start(100, []);
    let failure =
        async |registry: Registry| registry.search("notes", &[]).await.unwrap_err().to_string();
    let answer = |status, body: &str| Some(RegistryFault::Answer(status, body.to_owned()));
    for (fault, words) in [
        (
            answer(503, ""),
            "answered 503 Service Unavailable; try again later",
        ),
        (
            answer(200, "<html>"),
            "does not answer as an MCP Registry does",
        ),
        (answer(200, "[]"), "does not answer as an MCP Registry does"),
        (answer(200, &" ".repeat(9 << 20)), "limit of 8 MiB"),
    ] {
        mock.set_fault(fault);
        let message = failure(client(&mock.url).unwrap()).await;
        assert!(message.contains(words), "{message}");
    }
    mock.set_fault(Some(RegistryFault::Silent));
    let impatient = client(&mock.url)
        .unwrap()
        .with_patience(Duration::from_millis(50));
    assert!(
        failure(impatient)
            .await
            .contains("did not answer within 50ms")
    );

    let closed = format!("127.0.0.1:{}", free_port());
    let message = failure(client(&format!("http://me:hunter2@{closed}")).unwrap()).await;
    assert!(
        message.starts_with(&format!("cannot reach the Registry at http://{closed}:")),
        "{message}"
    );
    assert!(matches!(
        client("ftp://127.0.0.1"),
        Err(RegistryError::BadAddress)
    ));

    mock.set_fault(answer(
        200,
        r#"{"servers": [], "metadata": {"nextCursor": "again"}}"#,
    ));
    let looping = client(&mock.url).unwrap().search("notes", &[]).await;
    assert!(looping.unwrap().next.is_empty());
}
