//! A proxy on loopback that forwards a number of bytes, and then closes every connection.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use url::Url;

/// Returns a URL that forwards one connection to `url`, until the client has sent `bytes`.
pub(crate) fn closing_after(bytes: u64, url: &str) -> String {
    forwarding(url, bytes, Arc::default())
}

fn forwarding(url: &str, bytes: u64, sent: Arc<Mutex<Vec<u8>>>) -> String {
    let mut url = Url::parse(url).unwrap();
    let server = TcpStream::connect(&url.socket_addrs(|| None).unwrap()[..]).unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    url.set_host(Some("127.0.0.1")).unwrap();
    url.set_port(Some(listener.local_addr().unwrap().port())).unwrap();
    thread::spawn(move || {
        let (client, _) = listener.accept().unwrap();
        thread::scope(|scope| {
            scope.spawn(|| io::copy(&mut &server, &mut &client));
            let (mut from_client, mut buffer) = ((&client).take(bytes), [0; 4096]);
            while let Ok(count @ 1..) = from_client.read(&mut buffer) {
                sent.lock().unwrap().extend(&buffer[..count]);
                _ = (&server).write_all(&buffer[..count]);
            }
            _ = [&client, &server].map(|stream| stream.shutdown(Shutdown::Both));
        });
        listener.incoming().for_each(drop);
    });
    url.into()
}

/// Returns a URL that forwards one connection to `url`, and all that the client sends through it.
pub(crate) fn recording(url: &str) -> (String, Arc<Mutex<Vec<u8>>>) {
    let sent = Arc::<Mutex<Vec<u8>>>::default();
    (forwarding(url, u64::MAX, Arc::clone(&sent)), sent)
}
