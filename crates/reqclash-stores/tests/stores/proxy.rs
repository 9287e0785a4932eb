//! A proxy on loopback that forwards a number of bytes, and then closes every connection.

use std::io::{self, Read};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::thread;

use url::Url;

/// Returns a URL that forwards one connection to `url`, until the client has sent `bytes`.
pub(crate) fn closing_after(bytes: u64, url: &str) -> String {
    let mut url = Url::parse(url).unwrap();
    let server = TcpStream::connect(&url.socket_addrs(|| None).unwrap()[..]).unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    url.set_host(Some("127.0.0.1")).unwrap();
    url.set_port(Some(listener.local_addr().unwrap().port())).unwrap();
    thread::spawn(move || {
        let (client, _) = listener.accept().unwrap();
        thread::scope(|scope| {
            scope.spawn(|| io::copy(&mut &server, &mut &client));
            _ = io::copy(&mut (&client).take(bytes), &mut &server);
            _ = [&client, &server].map(|stream| stream.shutdown(Shutdown::Both));
        });
        listener.incoming().for_each(drop);
    });
    url.into()
}
