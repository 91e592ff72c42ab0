//! One sign-in: discovery, registration, the user's consent in a browser, and the code's exchange.

use std::sync::Arc;
use std::time::Duration;

use reqwest::header::HeaderMap;
use rmcp::transport::auth::OAuthClientConfig;
use rmcp::transport::{AuthError, CredentialStore};
use url::Url;

use super::account::Discovered;
use super::redirect::{Answer, REGISTERED_ADDRESS, Redirect};
use super::store::Grant;
use super::{Account, Challenge};
use crate::remote::RemoteError;
use crate::remote::call::Call;
use crate::remote::endpoint::Endpoint;
use crate::remote::outgoing::Outgoing;

const CLIENT_NAME: &str = "MCP Router";
const PROBE_TIMEOUT: Duration = Duration::from_secs(30);
const CONSENT_MINUTES: u64 = 10;

/// A sign-in that waits for the user. Dropping it gives up.
pub struct SignIn {
    url: String,
    account: Arc<Account>,
    found: Box<Discovered>,
    redirect: Redirect,
    client_secret: Option<String>,
    challenge: Option<String>,
}

fn failed(reason: impl ToString) -> RemoteError {
    RemoteError::SignIn(reason.to_string())
}

impl SignIn {
    pub(in crate::remote) async fn begin(
        endpoint: Endpoint,
        redirect_uri: Option<&str>,
    ) -> Result<Self, RemoteError> {
        if endpoint.has_own_token() {
            return Err(failed(
                "the entry has a token of its own. Remove its \"Authorization\" header to use OAuth",
            ));
        }
        let account = endpoint.account.clone();
        // Read first, so that a missing keyring is reported before the user has gone to any trouble.
        account.store.check_writable().await?;
        let earlier = account.store.load().await?;
        let challenge = match account.store.noted().await {
            Some(noted) if noted.wants_more_access() => Some(noted),
            noted => ask_for_challenge(&endpoint).await?.or(noted),
        };
        let header = challenge.as_ref().map(|challenge| challenge.header.clone());
        let mut found = account
            .discover(header.as_deref(), RemoteError::SignIn)
            .await?;
        check_address(&found, &endpoint.url)?;

        let configured = account
            .auth
            .as_ref()
            .and_then(|auth| auth.client_id.as_ref());
        if let Some(earlier) = &earlier
            && configured == Some(&earlier.credentials.client_id)
            && !is_same_issuer(earlier, &found)
        {
            return Err(failed(
                "the server now names another authorization server than the one that CLIENT_ID was used with. If that is expected, sign out first",
            ));
        }
        let scopes = scopes(&account, &found, earlier, challenge).await;
        let scopes: Vec<&str> = scopes.iter().map(String::as_str).collect();
        let redirect =
            Redirect::listen(redirect_uri.or(configured.map(|_| REGISTERED_ADDRESS))).await?;
        let (url, client_secret) = authorize(&account, &mut found, &redirect.uri, &scopes).await?;
        Ok(Self {
            url,
            account,
            found: Box::new(found),
            redirect,
            client_secret,
            challenge: header,
        })
    }

    /// The page on which the user signs in. It is always `http` or `https`.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// For a browser on another computer, which cannot reach the page that waits here. The function
    /// takes the address at which that browser ended, and says whether it belongs to this sign-in.
    pub fn by_address(&self) -> impl Fn(&str) -> bool + Send + use<> {
        self.redirect.by_address(self.state())
    }

    fn state(&self) -> String {
        let url = Url::parse(&self.url).ok();
        let state = (url.iter().flat_map(Url::query_pairs)).find(|(key, _)| key == "state");
        state.map(|(_, state)| state.into()).unwrap_or_default()
    }

    /// Waits for the browser to come back, and saves the tokens.
    pub async fn finish(mut self) -> Result<(), RemoteError> {
        let state = self.state();
        let limit = Duration::from_secs(60 * CONSENT_MINUTES);
        let (answer, page) = tokio::time::timeout(limit, self.redirect.answer_to(&state))
            .await
            .map_err(|_| failed(format!("nobody signed in within {CONSENT_MINUTES} minutes")))?;
        let result = self.exchange(answer, &state).await;
        let _ = page.send(result.is_ok());
        self.redirect.close().await;
        result
    }

    async fn exchange(&self, answer: Answer, state: &str) -> Result<(), RemoteError> {
        let Some(code) = &answer.code else {
            // Only the expected server's words are shown to the user.
            let is_genuine =
                answer.iss.is_none() || answer.iss == self.found.resolution.metadata.issuer;
            let reason = answer
                .error_description
                .or(answer.error)
                .filter(|_| is_genuine);
            let reason = reason.unwrap_or_else(|| "no reason given".into());
            return Err(failed(format!("access was not granted ({reason:?})")));
        };
        let Discovered {
            manager, tokens, ..
        } = &*self.found;
        let exchanged = async {
            manager
                .exchange_code_for_token_with_issuer(code, state, answer.iss.as_deref())
                .await?;
            tokens.load().await?.ok_or(AuthError::AuthorizationRequired)
        };
        let grant = Grant {
            credentials: self.account.in_time(exchanged).await.map_err(failed)?,
            client_secret: self.client_secret.clone(),
            challenge: self.challenge.clone(),
        };
        self.account.store.replace(&grant).await
    }
}

/// Asks without a token, to hear where to sign in.
async fn ask_for_challenge(endpoint: &Endpoint) -> Result<Option<Challenge>, RemoteError> {
    let body = Call::own("tools/list", None).body();
    let probe = Outgoing::post(&endpoint.url, HeaderMap::new(), body);
    let response = tokio::time::timeout(PROBE_TIMEOUT, endpoint.attempt(&probe, None)).await;
    let response = response.map_err(|_| endpoint.unusable("it did not answer in time"))??;
    Ok(Challenge::of(&response))
}

/// The address comes from the server, and the system would open any kind of address.
fn check_address(found: &Discovered, resource: &Url) -> Result<(), RemoteError> {
    let metadata = &found.resolution.metadata;
    let is_safe = |address: &String| {
        Url::parse(address)
            .is_ok_and(|url| url.scheme() == "https" || url.scheme() == resource.scheme())
    };
    match is_safe(&metadata.authorization_endpoint) && is_safe(&metadata.token_endpoint) {
        true => Ok(()),
        false => Err(failed("the authorization server's addresses are not HTTPS")),
    }
}

fn is_same_issuer(grant: &Grant, found: &Discovered) -> bool {
    let metadata = &found.resolution.metadata;
    let issuer = metadata.issuer.as_ref().unwrap_or(&metadata.token_endpoint);
    grant.credentials.issuer.as_ref() == Some(issuer)
}

/// The entry's scopes, or else the server's; with those that it found missing, and those granted before.
async fn scopes(
    account: &Account,
    found: &Discovered,
    earlier: Option<Grant>,
    challenge: Option<Challenge>,
) -> Vec<String> {
    let mut scopes: indexmap::IndexSet<String> = match &account.auth {
        Some(auth) if !auth.scopes.is_empty() => auth.scopes.iter().cloned().collect(),
        _ => found
            .manager
            .select_initial_scopes(&[])
            .await
            .into_iter()
            .collect(),
    };
    if let Some(missing) = challenge.and_then(|challenge| challenge.missing_scopes) {
        let earlier = earlier.filter(|earlier| is_same_issuer(earlier, found));
        scopes.extend(
            earlier
                .into_iter()
                .flat_map(|earlier| earlier.credentials.granted_scopes),
        );
        scopes.extend(missing);
    }
    scopes.into_iter().collect()
}

/// Gives the page to open, and the secret of a new registration.
///
/// Each sign-in registers anew: a server that has forgotten the last registration would say so only in the browser.
async fn authorize(
    account: &Account,
    found: &mut Discovered,
    redirect_uri: &str,
    scopes: &[&str],
) -> Result<(String, Option<String>), RemoteError> {
    let manager = &mut found.manager;
    let configured = account.auth.as_ref().and_then(|auth| {
        let mut client = OAuthClientConfig::new(auth.client_id.as_ref()?, redirect_uri);
        client.client_secret = auth.client_secret.clone();
        Some(client)
    });
    let secret = if let Some(client) = configured {
        manager.configure_client(client).map_err(failed)?;
        None
    } else {
        let registered =
            account.in_time(manager.register_client(CLIENT_NAME, redirect_uri, scopes));
        let hint = |reason| match found.resolution.source.is_discovered() {
            true => failed(format!(
                "{reason}. Register an application with the provider, and put its CLIENT_ID in \"auth\""
            )),
            false => {
                failed("the server offers no OAuth. If it needs a token, put that in \"headers\"")
            }
        };
        registered.await.map_err(hint)?.client_secret
    };
    let url = manager
        .get_authorization_url(scopes)
        .await
        .map_err(failed)?;
    Ok((url, secret))
}
