//! A client that sends exactly the headers that it is given.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use serde_json::Value;

pub(super) struct Reply {
    pub status: u16,
    pub headers: HashMap<String, String>,
    pub body: String,
}

impl Reply {
    #[track_caller]
    pub(super) fn json(&self) -> Value {
        assert_eq!(self.status, 200, "{}", self.body);
        serde_json::from_str(&self.body).unwrap()
    }

    #[track_caller]
    pub(super) fn assert_refused(&self, status: u16, words: &str) {
        assert!(self.status == status && self.body.contains(words), "{}: {}", self.status, self.body);
    }
}

pub(super) fn call(address: &str, method: &str, path: &str, body: Option<Value>) -> Reply {
    send(address, &format!("{method} {path}"), &[("Host", address)], body)
}

pub(super) fn send(address: &str, request: &str, headers: &[(&str, &str)], body: Option<Value>) -> Reply {
    let body = body.map(|body| body.to_string()).unwrap_or_default();
    let length = body.len().to_string();
    let content = [("Content-Type", "application/json"), ("Content-Length", &length)];
    let head: String =
        headers.iter().chain(&content).map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    let mut stream = TcpStream::connect(address).unwrap();
    stream.write_all(format!("{request} HTTP/1.1\r\n{head}\r\n{body}").as_bytes()).unwrap();

    let mut reader = BufReader::new(stream);
    let mut lines = reader.by_ref().lines().map(Result::unwrap);
    let status = lines.next().unwrap().split(' ').nth(1).unwrap().parse().unwrap();
    let header = |line: String| {
        line.split_once(':').map(|(name, value)| (name.to_lowercase(), value.trim().to_owned()))
    };
    let headers: HashMap<_, _> = lines.map_while(header).collect();
    let mut body = String::new();
    reader.take(headers["content-length"].parse().unwrap()).read_to_string(&mut body).unwrap();
    Reply { status, headers, body }
}
