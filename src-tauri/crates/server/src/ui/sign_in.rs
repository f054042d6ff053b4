//! A reviewer signs in with OpenID Connect: the authorization code flow, with PKCE.

use std::sync::Arc;

use axum::Router;
use axum::extract::{Query, RawQuery, State};
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use sandtable_workbench::Reviewer;
use serde::Deserialize;
use tokio::sync::OnceCell;
use url::Url;

use super::visitors::Visitors;
use crate::Rules;
use crate::auth::{Authority, Keys, provider};
use crate::secret::{Secret, fingerprint};

const CALLBACK: &str = "/auth/callback";
/// It holds the PKCE verifier, whose hashes are the state and the nonce. So only the browser that began a
/// sign-in can finish it, and the server keeps nothing for those that are never finished.
const COOKIE: &str = "__Host-sandtable-sign-in";

struct SignIn {
    rules: Arc<Rules>,
    keys: Arc<Keys>,
    issuer: String,
    client: String,
    callback: String,
    endpoints: OnceCell<Endpoints>,
    visitors: Arc<Visitors>,
}

#[derive(Deserialize)]
struct Endpoints {
    issuer: String,
    authorization_endpoint: String,
    token_endpoint: String,
}

#[derive(Deserialize)]
struct Returned {
    code: Option<String>,
    state: Option<String>,
}

#[derive(Deserialize)]
struct Identity {
    sub: String,
    nonce: Option<String>,
    name: Option<String>,
}

/// The page has the words for each.
enum Fault {
    /// The provider did not answer, or not as it should.
    Provider(String),
    /// It was cancelled, took too long, or was begun in another browser.
    Interrupted,
    NotAReviewer,
}

pub fn router(authority: &Authority, visitors: Arc<Visitors>) -> Router {
    let oauth = authority.rules.config.oauth.as_ref().filter(|_| authority.rules.public_origin.is_some());
    let configured = oauth.and_then(|oauth| {
        Some((oauth.issuer.clone(), oauth.reviewer_client_id.clone()?, authority.keys.clone()?))
    });
    let Some((issuer, client, keys)) = configured else { return Router::new() };
    let (rules, callback) = (authority.rules.clone(), format!("{}{CALLBACK}", authority.origin));
    let sign_in = SignIn { rules, keys, issuer, client, callback, endpoints: OnceCell::new(), visitors };
    Router::new().route("/auth/login", get(begin)).route(CALLBACK, get(finish)).with_state(Arc::new(sign_in))
}

async fn begin(State(sign_in): State<Arc<SignIn>>, RawQuery(query): RawQuery) -> Result<Response, Fault> {
    let verifier = Secret::random().map_err(Fault::provider)?;
    let hashed = |purpose| hash(purpose, verifier.reveal());
    let parameters = [
        ("response_type", "code"),
        ("client_id", &sign_in.client),
        ("redirect_uri", &sign_in.callback),
        ("scope", "openid profile"),
        ("state", &hashed("state")),
        ("nonce", &hashed("nonce")),
        ("code_challenge", &hashed("")),
        ("code_challenge_method", "S256"),
    ];
    // Or the provider would send back the account that was just refused.
    let prompt = (query.as_deref() == Some("anew")).then_some(("prompt", "login"));
    let parameters = parameters.into_iter().chain(prompt);
    let url = Url::parse_with_params(&sign_in.endpoints().await?.authorization_endpoint, parameters)
        .map_err(Fault::provider)?;
    Ok(redirect(url.as_str(), verifier.reveal()))
}

async fn finish(
    State(sign_in): State<Arc<SignIn>>,
    Query(returned): Query<Returned>,
    headers: HeaderMap,
) -> Result<Response, Fault> {
    let mut cookies = headers
        .get_all(header::COOKIE)
        .iter()
        .filter_map(|line| line.to_str().ok())
        .flat_map(|line| line.split(';'));
    let verifier = cookies.find_map(|cookie| cookie.trim().strip_prefix(COOKIE)?.strip_prefix('='));
    let verifier =
        verifier.filter(|verifier| !verifier.is_empty() && returned.state == Some(hash("state", verifier)));
    let (verifier, code) = verifier.zip(returned.code).ok_or(Fault::Interrupted)?;

    let token = sign_in.id_token(code, verifier.into()).await?;
    let verified = sign_in.keys.verify::<Identity>(&token, &sign_in.client).await;
    let identity = verified.map_err(|fault| Fault::Provider(format!("the ID token {fault}")))?;
    if identity.nonce != Some(hash("nonce", verifier)) {
        return Err(Fault::Interrupted);
    }
    let Some(grant) = sign_in.rules.config.reviewers.iter().find(|grant| grant.principal == identity.sub)
    else {
        tracing::warn!("{:?} signed in, but is not in http.reviewers", identity.sub);
        return Err(Fault::NotAReviewer);
    };
    let reviewer =
        Reviewer::new(identity.name.as_ref().unwrap_or(&identity.sub), grant.workspace_ids.clone());
    let credential = sign_in.visitors.admit(&identity.sub, reviewer).map_err(Fault::provider)?;
    Ok(redirect(&format!("/#token={}", credential.reveal()), ""))
}

impl SignIn {
    async fn endpoints(&self) -> Result<&Endpoints, Fault> {
        let discover = || async {
            let address = format!("{}/.well-known/openid-configuration", self.issuer.trim_end_matches('/'));
            let found: Endpoints = provider::get(&address).await.map_err(Fault::Provider)?;
            let is_secure = [&found.authorization_endpoint, &found.token_endpoint]
                .iter()
                .all(|url| url.starts_with("https://"));
            let unfit =
                || Fault::Provider(format!("{address} names another issuer, or an endpoint without HTTPS"));
            Some(found).filter(|found| is_secure && found.issuer == self.issuer).ok_or_else(unfit)
        };
        self.endpoints.get_or_try_init(discover).await
    }

    async fn id_token(&self, code: String, verifier: String) -> Result<String, Fault> {
        #[derive(Deserialize)]
        struct Tokens {
            id_token: String,
        }
        let encoded = |text: &str| url::form_urlencoded::byte_serialize(text.as_bytes()).collect::<String>();
        let basic =
            self.rules.client_secret.as_ref().map(|secret| {
                BASE64_STANDARD.encode(format!("{}:{}", encoded(&self.client), encoded(secret)))
            });
        let form = [
            ("grant_type", "authorization_code".to_owned()),
            ("client_id", self.client.clone()),
            ("redirect_uri", self.callback.clone()),
            ("code", code),
            ("code_verifier", verifier),
        ];
        let endpoint = self.endpoints().await?.token_endpoint.clone();
        let tokens = provider::ask::<Tokens>(move |agent| match basic {
            Some(basic) => {
                agent.post(endpoint).header("Authorization", format!("Basic {basic}")).send_form(form)
            }
            None => agent.post(endpoint).send_form(form),
        });
        Ok(tokens.await.map_err(Fault::Provider)?.id_token)
    }
}

impl Fault {
    fn provider(error: impl ToString) -> Self {
        Self::Provider(error.to_string())
    }
}

impl IntoResponse for Fault {
    fn into_response(self) -> Response {
        let fault = match self {
            Self::Provider(cause) => {
                tracing::warn!("a reviewer could not sign in: {cause}");
                "provider"
            }
            Self::Interrupted => "interrupted",
            Self::NotAReviewer => "not-a-reviewer",
        };
        redirect(&format!("/#refused={fault}"), "")
    }
}

/// An empty `verifier` clears the cookie.
fn redirect(to: &str, verifier: &str) -> Response {
    let seconds = if verifier.is_empty() { 0 } else { 600 };
    let cookie = format!("{COOKIE}={verifier}; Max-Age={seconds}; Path=/; Secure; HttpOnly; SameSite=Lax");
    let headers = [
        (header::SET_COOKIE, cookie.as_str()),
        (header::CACHE_CONTROL, "no-store"),
        (header::REFERRER_POLICY, "no-referrer"),
    ];
    (headers, Redirect::to(to)).into_response()
}

fn hash(purpose: &str, verifier: &str) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(fingerprint(&format!("{purpose}{verifier}")))
}
