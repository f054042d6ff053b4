//! One loopback port for MCP and the page.

mod admission;

use std::io;
use std::net::{Ipv4Addr, SocketAddr};

use axum::middleware;
use axum::serve::ListenerExt;
use serde::Serialize;
use tokio::net::TcpListener;

use crate::secret::Secret;
use crate::{AgentToken, Dispatcher, Page, mcp, ui};

pub struct Listener(TcpListener);

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Addresses {
    pub mcp_url: String,
    /// It holds the page's credential, which is new at each start and is kept nowhere.
    pub ui_url: Option<String>,
}

impl Listener {
    /// Port 0 takes any free one.
    pub async fn bind(port: u16) -> io::Result<Self> {
        Ok(Self(TcpListener::bind(SocketAddr::from((Ipv4Addr::LOCALHOST, port))).await?))
    }

    /// Serves in the background until the runtime ends. Without a `page`, only agents have a door.
    pub fn serve(
        self,
        dispatcher: &Dispatcher,
        token: AgentToken,
        page: Option<Page>,
    ) -> io::Result<Addresses> {
        let origin = format!("http://{}", self.0.local_addr()?);
        let mut addresses = Addresses { mcp_url: format!("{origin}{}", mcp::PATH), ui_url: None };
        let mut router = mcp::router(dispatcher.clone(), token);
        if let Some(page) = page {
            let credential = Secret::random()?;
            // A browser sends a fragment to no server, and so to no log.
            addresses.ui_url = Some(format!("{origin}/#token={}", credential.reveal()));
            router = router.merge(ui::router(dispatcher.clone(), credential, page));
        }
        // Nagle's algorithm would hold back a small reply that follows an event by 40 ms.
        let listener = self.0.tap_io(|stream| drop(stream.set_nodelay(true)));
        tokio::spawn(
            axum::serve(listener, router.layer(middleware::from_fn(admission::admit))).into_future(),
        );
        Ok(addresses)
    }
}
