//! The server behind the review page. Only the browser that was given its address can use it.

mod api;
mod assets;
mod browser;
mod desk;
mod graph;
mod guard;
mod triage;

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use anyhow::Context;
use axum::middleware;
pub(crate) use browser::open_in_browser;
pub(crate) use desk::Desk;
use guard::Guard;

pub(crate) struct Server {
    listener: TcpListener,
    guard: Guard,
}

impl Server {
    /// Port 0 is any that is free.
    pub(crate) fn bind(port: u16) -> anyhow::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
            .with_context(|| format!("cannot listen on port {port}; name another, or leave --port out"))?;
        Ok(Self { listener, guard: Guard::new()? })
    }

    /// The page's address, which holds the token.
    pub(crate) fn url(&self) -> String {
        let address = self.listener.local_addr().expect("the listener is bound");
        format!("http://{address}/{}/", self.guard.token())
    }

    /// Runs until the process is ended.
    pub(crate) fn serve(self, desk: Desk) -> io::Result<()> {
        let routes = assets::routes().merge(api::routes(desk));
        let app = routes.layer(middleware::from_fn_with_state(Arc::new(self.guard), guard::admit));
        self.listener.set_nonblocking(true)?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(async { axum::serve(tokio::net::TcpListener::from_std(self.listener)?, app).await })
    }
}
