//! Finding and downloading the model, from a local hub that serves the real files.

use std::fs;
use std::ops::ControlFlow;
use std::path::Path;

use mcp_router_encoder::{MiniLm, ModelFiles, ModelHub, SetupError};
use tempfile::tempdir;

use crate::MODEL;
use crate::server::HttpServer;

const WEIGHTS: &str = "onnx/model_quantized.onnx";

fn mirror() -> HttpServer {
    let folder = MODEL.folder();
    HttpServer::start(move |request| {
        let path = request.head.split(' ').nth(1).unwrap();
        let file = path
            .strip_prefix("/Xenova/all-MiniLM-L6-v2/resolve/main/")
            .unwrap();
        (200, fs::read(folder.join(file)).unwrap())
    })
}

fn hub(server: &HttpServer, home: &Path, variables: &[(&str, &str)]) -> ModelHub {
    let variables = [variables, &[("HF_ENDPOINT", &server.url)]].concat();
    ModelHub::new(
        |name| {
            variables
                .iter()
                .find(|(known, _)| *known == name)
                .map(|(_, value)| (*value).into())
        },
        home,
    )
}

fn download(hub: &ModelHub) -> Result<ModelFiles, SetupError> {
    hub.download(|_| ControlFlow::Continue(()))
}

#[test]
fn the_model_comes_once_with_progress_and_the_token() {
    let (server, home) = (mirror(), tempdir().unwrap());
    let hub = hub(
        &server,
        home.path(),
        &[("HF_TOKEN", "hf_planted"), ("HF_HOME", "~/models")],
    );
    assert_eq!(hub.locate(), None);
    let mut reports = Vec::new();
    let files = hub.download(|progress| {
        reports.push(progress);
        ControlFlow::Continue(())
    });
    let files = files.unwrap();
    assert!(
        files.folder().starts_with(
            home.path()
                .join("models/hub/models--Xenova--all-MiniLM-L6-v2")
        )
    );
    assert!(reports.len() > 10 && reports.is_sorted_by_key(|progress| progress.done));
    assert_eq!(reports.last().unwrap().done, reports[0].total);
    assert_eq!(download(&hub).unwrap(), files);
    assert_eq!(server.requests().len(), 2);
    assert!(
        server.requests()[0].head.contains("Bearer hf_planted")
            && !format!("{hub:?}").contains("hf_planted")
    );
}

#[test]
fn downloads_at_the_same_moment_share_one() {
    let (server, home) = (mirror(), tempdir().unwrap());
    let hub = hub(&server, home.path(), &[]);
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| download(&hub).unwrap());
        }
    });
    assert_eq!(server.requests().len(), 2);
}

#[test]
fn a_cancelled_or_damaged_copy_is_completed() {
    let (server, home) = (mirror(), tempdir().unwrap());
    let hub = hub(&server, home.path(), &[]);
    let halfway = hub.download(|at| {
        if at.done > at.total / 2 {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    });
    assert_eq!(halfway.unwrap_err().code(), "model_cancelled");
    assert_eq!(hub.locate(), None);
    fs::write(download(&hub).unwrap().folder().join(WEIGHTS), "damaged").unwrap();
    assert_eq!(hub.locate(), None);
    assert_eq!(download(&hub).ok(), Some(hub.locate().unwrap()));
}

#[test]
fn another_programs_copy_serves_offline() {
    let (server, home) = (mirror(), tempdir().unwrap());
    let hub = hub(
        &server,
        home.path(),
        &[("HF_HUB_OFFLINE", "True"), ("HF_HUB_CACHE", "~/cache")],
    );
    assert!(
        download(&hub)
            .unwrap_err()
            .to_string()
            .contains("HF_HUB_OFFLINE")
    );
    let snapshot = home
        .path()
        .join("cache/models--Xenova--all-MiniLM-L6-v2/snapshots/0123abc");
    fs::create_dir_all(snapshot.join("onnx")).unwrap();
    for file in [WEIGHTS, "tokenizer.json"] {
        fs::copy(MODEL.folder().join(file), snapshot.join(file)).unwrap();
    }
    assert_eq!(download(&hub).unwrap().folder(), snapshot);
    assert!(server.requests().is_empty());
}

#[test]
fn a_refusal_or_another_file_is_named_and_not_kept() {
    for (status, cause) in [(200, "SHA-256"), (404, "HTTP 404")] {
        let server = HttpServer::start(move |_| (status, b"<html>Sign in to the Wi-Fi".into()));
        let home = tempdir().unwrap();
        let hub = hub(&server, home.path(), &[]);
        let message = download(&hub).unwrap_err().to_string();
        assert!(
            message.contains(cause) && message.contains("tokenizer.json"),
            "{message}"
        );
        assert!(
            !home
                .path()
                .join(".cache/huggingface/hub/models--Xenova--all-MiniLM-L6-v2")
                .exists()
        );
    }
}

#[test]
fn a_users_folder_is_told_what_it_lacks() {
    let folder = tempdir().unwrap();
    let load = || ModelFiles::in_folder(folder.path()).and_then(|files| MiniLm::load(&files));
    let failure = || load().err().unwrap().to_string();
    assert!(failure().contains("has no onnx/model_quantized.onnx"));
    let weights = folder.path().join("model_quantized.onnx");
    fs::write(&weights, "version https://git-lfs.github.com/spec/v1").unwrap();
    assert!(failure().contains("has no tokenizer.json"));
    fs::copy(
        MODEL.folder().join("tokenizer.json"),
        folder.path().join("tokenizer.json"),
    )
    .unwrap();
    assert!(failure().starts_with(&format!("could not load {}", weights.display())));
    fs::copy(MODEL.folder().join(WEIGHTS), weights).unwrap();
    assert!(load().is_ok());
}
