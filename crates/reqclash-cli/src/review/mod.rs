//! The server behind the review page. Only the browser that was given its address can use it.

mod access;
mod browser;
mod checker;
mod graph;
mod routes;
mod session;
mod triage;

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use access::AccessControl;
use anyhow::Context;
use axum::middleware;
pub(crate) use browser::open_in_browser;
pub(crate) use checker::Checker;
pub(crate) use session::ReviewSession;

pub(crate) struct Server {
    listener: TcpListener,
    access: AccessControl,
}

impl Server {
    /// Port 0 chooses a free port.
    pub(crate) fn bind(port: u16) -> anyhow::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
            .with_context(|| format!("cannot listen on port {port}; name another, or leave --port out"))?;
        Ok(Self { listener, access: AccessControl::new()? })
    }

    /// The page's address, which holds the token.
    pub(crate) fn url(&self) -> String {
        let address = self.listener.local_addr().expect("the listener is bound");
        format!("http://{address}/{}/", self.access.token())
    }

    /// Runs until the process is ended.
    pub(crate) fn serve(self, session: ReviewSession) -> io::Result<()> {
        let router = routes::page().merge(routes::api(session));
        let app = router.layer(middleware::from_fn_with_state(Arc::new(self.access), access::enforce));
        self.listener.set_nonblocking(true)?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(async { axum::serve(tokio::net::TcpListener::from_std(self.listener)?, app).await })
    }
}
