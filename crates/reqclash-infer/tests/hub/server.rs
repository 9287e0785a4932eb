//! A hub on the loopback interface that offers one model, and fails to send its weights as scripted.

use std::collections::{HashMap, VecDeque};
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use sha2::{Digest, Sha256};

pub(crate) const MODEL: &str = "owner/model";
pub(crate) const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";
pub(crate) const WEIGHTS: &str = "model.safetensors";

/// What happens to one download of the weights.
#[derive(Clone, Copy)]
pub(crate) enum Fault {
    /// The connection closes after this many bytes of the length promised.
    Cut(usize),
    /// The connection closes after this many bytes, and no length was promised.
    CutUnannounced(usize),
    FlippedBit,
    IgnoredRange,
    Status(u16),
}

pub(crate) struct Script {
    pub(crate) files: HashMap<&'static str, Vec<u8>>,
    pub(crate) faults: VecDeque<Fault>,
    pub(crate) model: &'static str,
    /// The commit of each branch and tag, as a URL spells it. Every commit has the same files.
    pub(crate) refs: HashMap<&'static str, &'static str>,
    /// Whether every revision is answered with the commit of `main`.
    pub(crate) ignores_revisions: bool,
    pub(crate) token: Option<&'static str>,
    /// How many requests are answered with 429 before any other.
    pub(crate) busy: usize,
    /// Whether a redirect within the hub names the whole URL.
    pub(crate) has_absolute_redirects: bool,
}

impl Default for Script {
    fn default() -> Self {
        let files = [
            ("config.json", br#"{"model_type": "bert"}"#.to_vec()),
            ("tokenizer.json", b"{}".to_vec()),
            ("1_Pooling/config.json", br#"{"pooling_mode": "cls"}"#.to_vec()),
            (WEIGHTS, weights()),
        ];
        Self {
            files: files.into(),
            faults: VecDeque::new(),
            model: MODEL,
            refs: [("main", COMMIT)].into(),
            ignores_revisions: false,
            token: None,
            busy: 0,
            has_absolute_redirects: false,
        }
    }
}

pub(crate) fn weights() -> Vec<u8> {
    (0..250_000_u32).flat_map(u32::to_le_bytes).collect()
}

#[derive(Clone)]
struct Request {
    method: String,
    path: String,
    headers: HashMap<String, String>,
}

impl Request {
    fn read(stream: &TcpStream) -> Option<Self> {
        let mut lines = BufReader::new(stream).lines().map_while(Result::ok);
        let first = lines.next()?;
        let mut words = first.split(' ').map(str::to_owned);
        let header = |line: String| line.split_once(": ").map(|(k, v)| (k.to_lowercase(), v.to_owned()));
        Some(Self { method: words.next()?, path: words.next()?, headers: lines.map_while(header).collect() })
    }

    fn start(&self) -> usize {
        let range = self.headers.get("range");
        range.map_or(0, |range| range.trim_start_matches("bytes=").trim_end_matches('-').parse().unwrap())
    }
}

pub(crate) struct Server {
    pub(crate) endpoint: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Server {
    pub(crate) fn start(mut script: Script) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let endpoint = format!("http://{}", listener.local_addr().unwrap());
        let server = Self { endpoint: endpoint.clone(), requests: Arc::default() };
        let requests = Arc::clone(&server.requests);
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let Some(request) = Request::read(&stream) else { continue };
                requests.lock().unwrap().push(request.clone());
                // The client may already have closed the connection.
                let _ = stream.write_all(&script.answer(&request, &endpoint));
            }
        });
        server
    }

    pub(crate) fn with_faults(faults: impl Into<VecDeque<Fault>>) -> Self {
        Self::start(Script { faults: faults.into(), ..Script::default() })
    }

    pub(crate) fn request_count(&self) -> usize {
        self.requests.lock().unwrap().len()
    }

    /// The first byte asked for in each download of the weights.
    pub(crate) fn weight_downloads(&self) -> Vec<usize> {
        let requests = self.requests.lock().unwrap();
        requests.iter().filter(|request| request.path == "/storage").map(Request::start).collect()
    }
}

/// The address of a server that closes every connection without an answer.
pub(crate) fn endpoint_that_hangs_up() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let endpoint = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || listener.incoming().for_each(drop));
    endpoint
}

impl Script {
    /// As on the real hub, a small file is a redirect away within the hub, and a large one is in storage.
    fn answer(&mut self, request: &Request, endpoint: &str) -> Vec<u8> {
        let empty = |status, headers: &str| response(status, &format!("{headers}content-length: 0\r\n"), &[]);
        if request.path == "/storage" {
            return self.send_weights(request);
        }
        if let Some(fewer) = self.busy.checked_sub(1) {
            self.busy = fewer;
            return empty(429, "retry-after: 0\r\n");
        }
        // The real hub refuses a wrong token even for a public model.
        if request.headers.get("authorization") != self.token.map(|token| format!("Bearer {token}")).as_ref()
        {
            return empty(401, "");
        }
        if let Some((file, commit)) = request.path.strip_prefix("/small/").and_then(|it| it.split_once('?')) {
            let commit = format!("x-repo-commit: {commit}\r\n");
            let bytes = &self.files[file];
            let (etag, length) = (&sha256(bytes)[..40], bytes.len());
            let headers = format!("{commit}etag: W/\"{etag}\"\r\ncontent-length: {length}\r\n");
            return response(200, &headers, if request.method == "HEAD" { &[] } else { bytes });
        }
        let within = request.path.strip_prefix(&format!("/{}/resolve/", self.model));
        let Some((revision, file)) = within.and_then(|rest| rest.split_once('/')) else {
            return empty(401, "");
        };
        let Some(hash) = self.resolve(revision) else { return empty(404, "") };
        let commit = format!("x-repo-commit: {hash}\r\n");
        match self.files.get(file) {
            None => empty(404, &commit),
            Some(bytes) if file == WEIGHTS => {
                let (etag, size) = (sha256(bytes), bytes.len());
                let linked = format!("x-linked-etag: \"{etag}\"\r\nx-linked-size: {size}\r\n");
                empty(302, &format!("{commit}{linked}location: {endpoint}/storage\r\n"))
            }
            Some(_) => {
                let origin = if self.has_absolute_redirects { endpoint } else { "" };
                empty(307, &format!("location: {origin}/small/{file}?{hash}\r\n"))
            }
        }
    }

    fn resolve(&self, revision: &str) -> Option<&'static str> {
        let revision = if self.ignores_revisions { "main" } else { revision };
        self.refs.get(revision).or_else(|| self.refs.values().find(|&&commit| commit == revision)).copied()
    }

    fn send_weights(&mut self, request: &Request) -> Vec<u8> {
        let fault = self.faults.pop_front();
        let start = if matches!(fault, Some(Fault::IgnoredRange)) { 0 } else { request.start() };
        let mut body = self.files[WEIGHTS][start..].to_vec();
        let mut status = if start > 0 { 206 } else { 200 };
        let mut headers = format!("content-length: {}\r\n", body.len());
        match fault {
            Some(Fault::Cut(length)) => body.truncate(length),
            Some(Fault::CutUnannounced(length)) => {
                body.truncate(length);
                headers.clear();
            }
            Some(Fault::FlippedBit) => body[0] ^= 1,
            Some(Fault::Status(failure)) => status = failure,
            Some(Fault::IgnoredRange) | None => {}
        }
        response(status, &headers, &body)
    }
}

fn response(status: u16, headers: &str, body: &[u8]) -> Vec<u8> {
    [format!("HTTP/1.1 {status} Scripted\r\nconnection: close\r\n{headers}\r\n").as_bytes(), body].concat()
}

pub(crate) fn sha256(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}
