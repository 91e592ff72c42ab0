//! One HTTP request to a hosted server: its credentials, cookies, redirects, pauses and refusals.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use mcp_router_config::{Remote, RemoteKind};
use mcp_router_http::root_cause;
use parking_lot::Mutex;
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderName, HeaderValue, LOCATION};
use reqwest::{Client, Response, StatusCode};
use url::Url;

use super::cookies::Cookies;
use super::oauth::{Account, Challenge};
use super::outgoing::Outgoing;
use super::pause::retry_after;
use super::{RemoteError, Shared, refusal};
use crate::backoff::Backoff;

const MAX_REDIRECTS: usize = 5;
const MAX_RESENDS: u32 = 3;
const FIRST_RESEND_AFTER: Duration = Duration::from_millis(500);
/// A longer pause is reported, so that the model can do something else meanwhile.
const LONGEST_WAIT: Duration = Duration::from_secs(30);

pub(super) struct Endpoint {
    pub(super) url: Url,
    pub(super) kind: RemoteKind,
    pub(super) account: Arc<Account>,
    shared: Arc<Shared>,
    client: Client,
    headers: HeaderMap,
    cookies: Mutex<Cookies>,
    has_answered: AtomicBool,
}

impl Endpoint {
    pub(super) async fn new(
        shared: Arc<Shared>,
        name: &str,
        remote: Remote,
    ) -> Result<Self, RemoteError> {
        let url = Url::parse(&remote.url)
            .map_err(|error| RemoteError::Setup(format!("\"url\" is not a URL: {error}")))?;
        let headers = remote
            .headers
            .iter()
            .map(|(name, value)| header(name, value));
        Ok(Self {
            headers: headers.collect::<Result<_, _>>()?,
            kind: remote.kind,
            account: Arc::new(Account::new(shared.clone(), name, &url, remote)),
            client: shared.client().await?,
            cookies: Mutex::default(),
            has_answered: AtomicBool::new(false),
            shared,
            url,
        })
    }

    pub(super) fn origin(&self) -> String {
        self.url.origin().ascii_serialization()
    }

    /// An `Authorization` header in the entry takes the place of OAuth.
    pub(super) fn has_own_token(&self) -> bool {
        self.headers.contains_key(AUTHORIZATION) || self.url.password().is_some()
    }

    /// Gives a successful response, or else the reason why there is none.
    pub(super) async fn send(&self, outgoing: &Outgoing) -> Result<Response, RemoteError> {
        let mut token = self.token().await?;
        if outgoing.is_probe {
            return self.probe(outgoing, token).await;
        }
        let (mut resends, mut renewed) = (0, false);
        let mut backoff = Backoff::new(FIRST_RESEND_AFTER, LONGEST_WAIT);
        loop {
            self.wait_out_pause().await?;
            let may_resend = resends < MAX_RESENDS;
            resends += 1;
            let response = match self.attempt(outgoing, token.as_ref()).await {
                Ok(response) if response.status().is_success() => return Ok(response),
                Ok(response) => response,
                Err(error) if may_resend && self.is_worth_resending(outgoing, &error) => {
                    tokio::time::sleep(backoff.next_pause()).await;
                    continue;
                }
                Err(error) => return Err(error),
            };
            let asked = retry_after(response.headers());
            match response.status() {
                StatusCode::UNAUTHORIZED if token.is_some() && !renewed => {
                    renewed = true;
                    token = self.account.token(token).await?;
                    if token.is_some() {
                        continue;
                    }
                }
                status @ (StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE) => {
                    // A gateway also says 503 when the server died in the middle of a call.
                    let is_safe = status == StatusCode::TOO_MANY_REQUESTS || outgoing.repeatable;
                    if let Some(length) = asked {
                        self.shared.pauses.begin(&self.account.store.key, length);
                        if may_resend && is_safe {
                            continue;
                        }
                    }
                }
                _ => {}
            }
            return Err(self.refusal(outgoing, response).await);
        }
    }

    /// Reads the sign-in from the keyring, or renews it, if need be.
    pub(super) async fn token(&self) -> Result<Option<HeaderValue>, RemoteError> {
        match self.has_own_token() {
            true => Ok(None),
            false => self.account.token(None).await,
        }
    }

    async fn probe(
        &self,
        outgoing: &Outgoing,
        token: Option<HeaderValue>,
    ) -> Result<Response, RemoteError> {
        self.wait_out_pause().await?;
        match self.attempt(outgoing, token.as_ref()).await? {
            response if response.status().is_success() => Ok(response),
            response => Err(self.explain(outgoing, response).await),
        }
    }

    pub(super) fn has_cookies(&self) -> bool {
        !self.cookies.lock().is_empty()
    }

    /// Forgets the cookies for `attempt`, and for good if it works.
    pub(super) async fn without_cookies<T, E>(
        &self,
        attempt: impl Future<Output = Result<T, E>>,
    ) -> Result<T, E> {
        let earlier = std::mem::take(&mut *self.cookies.lock());
        attempt
            .await
            .inspect_err(|_| *self.cookies.lock() = earlier)
    }

    /// A server that has answered before may be restarting, or the network still waking up.
    fn is_worth_resending(&self, outgoing: &Outgoing, error: &RemoteError) -> bool {
        self.has_answered.load(Ordering::Relaxed)
            && match error {
                RemoteError::Unreachable { .. } => true,
                RemoteError::Interrupted { .. } => outgoing.repeatable,
                _ => false,
            }
    }

    async fn wait_out_pause(&self) -> Result<(), RemoteError> {
        match self.shared.pauses.remaining(&self.account.store.key) {
            Some(left) if left > LONGEST_WAIT => {
                return Err(RemoteError::Busy {
                    origin: self.origin(),
                    seconds: left.as_secs() + 1,
                });
            }
            Some(left) => tokio::time::sleep(left).await,
            None => {}
        }
        Ok(())
    }

    /// Sends once, following redirects.
    pub(super) async fn attempt(
        &self,
        outgoing: &Outgoing,
        token: Option<&HeaderValue>,
    ) -> Result<Response, RemoteError> {
        let mut headers = self.headers.clone();
        headers.extend(token.map(|token| (AUTHORIZATION, token.clone())));
        let has_credentials = !headers.is_empty() || self.has_own_token();
        headers.extend(outgoing.headers.clone());
        let mut url = outgoing.url.clone();
        for _ in 0..=MAX_REDIRECTS {
            let mut request = self.client.request(outgoing.method.clone(), url.clone());
            if let Some(body) = &outgoing.body {
                request = request.body(body.clone());
            }
            let mut headers = headers.clone();
            self.cookies.lock().add_to(&url, &mut headers);
            let sent = request.headers(headers).send().await;
            let response = sent.map_err(|error| self.failure(error))?;
            self.cookies.lock().store(&url, response.headers());
            self.has_answered.store(true, Ordering::Relaxed);
            let Some(target) = redirect_target(&response) else {
                return Ok(response);
            };
            let is_downgrade = url.scheme() == "https" && target.scheme() != "https";
            if target.origin() != self.url.origin() && (has_credentials || is_downgrade) {
                return Err(RemoteError::Redirected {
                    origin: self.origin(),
                    target: target.origin().ascii_serialization(),
                });
            }
            url = target;
        }
        Err(self.unusable("it redirects in a loop"))
    }

    async fn refusal(&self, outgoing: &Outgoing, response: Response) -> RemoteError {
        let challenge = Challenge::of(&response);
        let more_access = challenge.as_ref().is_some_and(Challenge::wants_more_access);
        let is_unauthorized = response.status() == StatusCode::UNAUTHORIZED;
        // With no challenge, a server that was given a key is objecting to that key.
        let was_given_key = !self.headers.is_empty() || self.url.query().is_some();
        let uses_oauth = !self.has_own_token() && (challenge.is_some() || !was_given_key);
        if uses_oauth && (is_unauthorized || more_access) {
            return self.account.needs_sign_in(challenge).await;
        }
        if is_unauthorized {
            return RemoteError::CredentialsRefused {
                origin: self.origin(),
            };
        }
        self.explain(outgoing, response).await
    }

    async fn explain(&self, outgoing: &Outgoing, response: Response) -> RemoteError {
        let mask = |text: &str| self.mask(text);
        refusal::explain(self.origin(), outgoing.id.as_ref(), response, mask).await
    }

    /// Error pages like to quote the request.
    fn mask(&self, text: &str) -> String {
        let headers = self.headers.values().filter_map(|v| v.to_str().ok());
        let words = headers.chain(self.url.query()).chain([self.url.path()]);
        let cookies = self.cookies.lock();
        let private = words.flat_map(|text| text.split([' ', '&', '=', '/']));
        let private = cookies.values().chain(private);
        private.filter(|word| word.len() >= 8).fold(
            self.shared.redactor.mask(text).into_owned(),
            |text, word| text.replace(word, "***"),
        )
    }

    fn failure(&self, error: reqwest::Error) -> RemoteError {
        if !error.is_connect() && !error.is_builder() {
            return self.interrupted(root_cause(&error.without_url()));
        }
        RemoteError::Unreachable {
            origin: self.origin(),
            cause: root_cause(&error.without_url()),
        }
    }

    pub(super) fn interrupted(&self, cause: impl ToString) -> RemoteError {
        RemoteError::Interrupted {
            origin: self.origin(),
            cause: cause.to_string(),
        }
    }

    pub(super) fn unusable(&self, cause: impl ToString) -> RemoteError {
        RemoteError::Unusable {
            origin: self.origin(),
            cause: cause.to_string(),
        }
    }
}

fn header(name: &str, value: &str) -> Result<(HeaderName, HeaderValue), RemoteError> {
    match (name.trim().parse(), HeaderValue::from_str(value.trim())) {
        (Ok(name), Ok(mut value)) => {
            value.set_sensitive(true);
            Ok((name, value))
        }
        _ => Err(RemoteError::Setup(format!(
            "the header {name:?} has a line break or another character that HTTP does not allow"
        ))),
    }
}

/// 303 is left out: it says that the request has run.
fn redirect_target(response: &Response) -> Option<Url> {
    if !matches!(response.status().as_u16(), 301 | 302 | 307 | 308) {
        return None;
    }
    let location = response.headers().get(LOCATION)?.to_str().ok()?;
    response.url().join(location).ok()
}
