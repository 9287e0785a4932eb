//! A chat server on loopback that follows a script, and remembers what it was sent.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

#[derive(Clone)]
pub(crate) struct Request {
    /// How many came before it.
    pub number: usize,
    /// The request line and the headers, in lower case.
    pub head: String,
    pub body: Value,
}

pub(crate) enum Response {
    Http {
        status: u16,
        header: Option<String>,
        body: String,
    },
    /// Closes the connection.
    HangUp,
    /// Waits for the client to close it.
    Silence,
}

pub(crate) struct Server {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Request {
    pub(crate) fn prompt(&self) -> &str {
        self.body["messages"][0]["content"].as_str().unwrap()
    }
}

impl Response {
    pub(crate) fn status(status: u16, body: impl ToString) -> Self {
        Self::Http { status, header: None, body: body.to_string() }
    }

    pub(crate) fn with_header(status: u16, header: &str) -> Self {
        Self::Http { status, header: Some(header.to_owned()), body: String::new() }
    }

    /// A completion that took 100 tokens in and 7 out.
    pub(crate) fn choice(choice: Value) -> Self {
        Self::status(
            200,
            json!({"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 7}}),
        )
    }

    pub(crate) fn text(text: &str) -> Self {
        Self::choice(json!({"message": {"content": text}, "finish_reason": "stop"}))
    }

    pub(crate) fn verdict(verdict: &str) -> Self {
        Self::text(&json!({"verdict": verdict}).to_string())
    }
}

impl Server {
    pub(crate) fn start(script: impl Fn(&Request) -> Response + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server =
            Self { url: format!("http://{}", listener.local_addr().unwrap()), requests: Arc::default() };
        let (script, requests) = (Arc::new(script), server.requests.clone());
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (script, requests) = (script.clone(), requests.clone());
                thread::spawn(move || serve(&stream, &*script, &requests));
            }
        });
        server
    }

    pub(crate) fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

fn serve(
    mut stream: &TcpStream,
    script: &dyn Fn(&Request) -> Response,
    requests: &Mutex<Vec<Request>>,
) -> io::Result<()> {
    let (mut reader, mut head) = (BufReader::new(stream), String::new());
    while reader.read_line(&mut head)? > "\r\n".len() {}
    let head = head.to_lowercase();
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    reader.read_exact(&mut body)?;
    let request = {
        let mut requests = requests.lock().unwrap();
        let body = serde_json::from_slice(&body).unwrap_or_default();
        let request = Request { number: requests.len(), head, body };
        requests.push(request.clone());
        request
    };
    match script(&request) {
        Response::Http { status, header, body } => {
            let header = header.map(|header| header + "\r\n").unwrap_or_default();
            let length = body.len();
            let head =
                format!("HTTP/1.1 {status} X\r\n{header}connection: close\r\ncontent-length: {length}");
            stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes())
        }
        Response::HangUp => Ok(()),
        Response::Silence => reader.read_to_end(&mut Vec::new()).map(drop),
    }
}
