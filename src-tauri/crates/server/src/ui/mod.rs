//! The page's door in a browser. Its files hold no secret and are open to all; its socket needs the
//! page's credential.

mod page;
mod socket;

pub use page::Page;

use axum::Router;
use axum::routing::get;

use crate::Dispatcher;
use crate::secret::Secret;

pub fn router(dispatcher: Dispatcher, credential: Secret, page: Page) -> Router {
    Router::new()
        .route("/ui/socket", get(socket::upgrade).with_state((dispatcher, credential)))
        .fallback_service(get(page::file).with_state(page))
}
