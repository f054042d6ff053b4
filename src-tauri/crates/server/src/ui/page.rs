use std::path::PathBuf;

use axum::body::Bytes;
use axum::extract::State;
use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};

/// The page holds the Approve button, so it runs only its own scripts and is shown in no frame.
/// `tauri.conf.json` has the window's twin of this.
const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; \
    img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// Where the built page's files are.
#[derive(Clone)]
pub enum Page {
    /// In the program, by relative path.
    Embedded(fn(&str) -> Option<&'static [u8]>),
    Folder(PathBuf),
}

impl Page {
    async fn read(&self, path: &str) -> Option<Bytes> {
        if !path.split('/').all(is_plain_name) {
            return None;
        }
        match self {
            Self::Embedded(find) => find(path).map(Bytes::from_static),
            Self::Folder(folder) => {
                let file = folder.join(path);
                let read = move || file.is_file().then(|| std::fs::read(file).ok()).flatten();
                tokio::task::spawn_blocking(read).await.ok()?.map(Bytes::from)
            }
        }
    }
}

pub async fn file(State(page): State<Page>, uri: Uri) -> Response {
    let path = uri.path().strip_prefix('/').filter(|path| !path.is_empty()).unwrap_or("index.html");
    let Some(bytes) = page.read(path).await else {
        return (StatusCode::NOT_FOUND, "Nothing is here. The page is at / and MCP at /mcp.").into_response();
    };
    let media_type = mime_guess::from_path(path).first_or_octet_stream();
    let headers = [
        (header::CONTENT_TYPE, media_type.as_ref()),
        (header::CONTENT_SECURITY_POLICY, CONTENT_SECURITY_POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CACHE_CONTROL, "no-cache"),
    ];
    (headers, bytes).into_response()
}

/// As the bundler names its files. On no system can such a name lead out of a folder.
fn is_plain_name(name: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"._-".contains(&byte);
    !name.is_empty() && !name.starts_with('.') && name.bytes().all(is_plain)
}
