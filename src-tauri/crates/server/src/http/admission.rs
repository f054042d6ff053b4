//! Keeps web pages out. Any page can make its browser call a loopback port, and can give that port a
//! name of its own through DNS. The first shows in `Origin`, and the second in `Host`.

use axum::extract::Request;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

const LOOPBACK_NAMES: [&str; 3] = ["127.0.0.1", "localhost", "[::1]"];

pub async fn admit(request: Request, next: Next) -> Response {
    match check(request.uri(), request.headers()) {
        Ok(()) => next.run(request).await,
        Err(refusal) => refusal.into_response(),
    }
}

fn check(target: &Uri, headers: &HeaderMap) -> Result<(), (StatusCode, String)> {
    let forbidden = |message: &str| Err((StatusCode::FORBIDDEN, message.to_owned()));

    for name in [header::HOST, header::ORIGIN, header::AUTHORIZATION] {
        if headers.get_all(&name).iter().count() > 1 {
            return Err((StatusCode::BAD_REQUEST, format!("The {name} header is repeated. Send it once.")));
        }
    }
    let host = headers.get(header::HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    let Some(host) = host.filter(is_loopback) else {
        return forbidden("The Host header is not a loopback name. Connect to 127.0.0.1 or localhost.");
    };
    if target.authority().is_some_and(|authority| *authority != host) {
        return forbidden("The request's target and its Host header differ. Name one host.");
    }
    let own_origin = format!("http://{host}");
    if headers
        .get(header::ORIGIN)
        .is_some_and(|origin| !origin.as_bytes().eq_ignore_ascii_case(own_origin.as_bytes()))
    {
        return forbidden(
            "The Origin header names another site. Only Sandtable's own page may call it from a browser.",
        );
    }
    Ok(())
}

/// Any port will do, since one that is forwarded through SSH arrives under another number.
fn is_loopback(host: &Authority) -> bool {
    !host.as_str().contains('@') && LOOPBACK_NAMES.iter().any(|name| name.eq_ignore_ascii_case(host.host()))
}
