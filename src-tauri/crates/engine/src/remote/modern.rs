//! Streamable HTTP as of 2026-07-28: each request stands alone, on a stream of its own.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use reqwest::header::HeaderMap;
use rmcp::model::ErrorCode;
use tokio::sync::mpsc;

use super::RemoteError;
use super::body::{Body, Received};
use super::call::{Call, lists_may_have_changed};
use super::endpoint::Endpoint;
use super::mirrored::{self, Mirror};
use super::outgoing::Outgoing;
use crate::backoff::Backoff;
use crate::limits::MAX_LIST_PAGES;
use crate::wire::{Frame, Message, Object, Outcome, revision};

pub(super) struct Modern {
    endpoint: Arc<Endpoint>,
    deliver: mpsc::Sender<Frame>,
    mirror: Mirror,
    has_listed: AtomicBool,
}

impl Modern {
    pub(super) fn new(endpoint: Arc<Endpoint>, deliver: mpsc::Sender<Frame>) -> Self {
        Self {
            endpoint,
            deliver,
            mirror: Mirror::default(),
            has_listed: AtomicBool::new(false),
        }
    }

    pub(super) async fn request(&self, call: &Call) -> Result<Outcome, RemoteError> {
        match call.method.as_str() {
            "tools/list" => self.list_tools(call).await,
            "tools/call" => self.call_tool(call).await,
            "subscriptions/listen" => self.listen(call).await,
            _ => self.exchange(call).await,
        }
    }

    async fn list_tools(&self, call: &Call) -> Result<Outcome, RemoteError> {
        let list = self.exchange(call).await?;
        let list = list.map(|list| self.mirror.learn(list));
        self.has_listed.store(true, Ordering::Relaxed);
        Ok(list)
    }

    /// Which arguments go in headers is known only from the list, which the engine may have on disk.
    async fn call_tool(&self, call: &Call) -> Result<Outcome, RemoteError> {
        if !self.has_listed.load(Ordering::Relaxed) {
            self.learn_parameters(call).await;
        }
        let answer = self.exchange(call).await;
        let refused_for_headers = matches!(&answer, Err(RemoteError::Status { answer: Some(error), .. })
            if error.is(ErrorCode::HEADER_MISMATCH));
        if !refused_for_headers {
            return answer;
        }
        self.learn_parameters(call).await;
        self.exchange(call).await
    }

    async fn learn_parameters(&self, call: &Call) {
        let mut meta = call.params().take_object("_meta");
        meta.take("progressToken");
        let mut params = Object::default().with("_meta", &meta);
        let mut cursors = HashSet::new();
        while cursors.len() < MAX_LIST_PAGES {
            let page = Call::own("tools/list", Some(params.to_json()));
            let Ok(Ok(page)) = self.list_tools(&page).await else {
                return;
            };
            match Object::of(Some(&page)).text("nextCursor") {
                Some(cursor) if cursors.insert(cursor.clone()) => params.set("cursor", &cursor),
                _ => return,
            }
        }
    }

    /// Listens again whenever the stream breaks.
    async fn listen(&self, call: &Call) -> Result<Outcome, RemoteError> {
        let mut backoff = Backoff::for_reopening();
        let mut had_gap = false;
        loop {
            let listened = async {
                let body = self.post(call).await?;
                for notice in lists_may_have_changed().into_iter().filter(|_| had_gap) {
                    let _ = self.deliver.send(notice).await;
                }
                self.read(call, body).await
            };
            match listened.await {
                Err(error) if error.is_temporary() => had_gap = true,
                ended => return ended,
            }
            backoff.wait().await;
        }
    }

    async fn exchange(&self, call: &Call) -> Result<Outcome, RemoteError> {
        self.read(call, self.post(call).await?).await
    }

    async fn post(&self, call: &Call) -> Result<Body, RemoteError> {
        let headers = self.headers(&call.method, &call.params());
        let url = &self.endpoint.url;
        let outgoing = Outgoing::call(url, headers, call);
        self.endpoint.send(&outgoing).await.map(Body::new)
    }

    fn headers(&self, method: &str, params: &Object) -> HeaderMap {
        let version = Object::of(params.raw("_meta")).text(revision::VERSION_KEY);
        let mirrored = self.mirror.headers(method, params).into_iter();
        mirrored
            .chain([(mirrored::VERSION, version)])
            .filter_map(|(name, text)| Some((name, mirrored::encode(&text?))))
            .collect()
    }

    async fn read(&self, call: &Call, mut body: Body) -> Result<Outcome, RemoteError> {
        while let Some(received) = body.next(&self.endpoint).await? {
            // In this revision a server sends no requests, so there is none to refuse.
            let Received::Message(message) = received else {
                continue;
            };
            if let Message::Response { outcome, .. } = message {
                body.drain();
                return Ok(outcome);
            }
            let related = Some(call.id.clone());
            let _ = self.deliver.send(Frame { message, related }).await;
        }
        Err(self.endpoint.interrupted("the server closed it"))
    }
}
