//! Bad settings, and servers that are down, time out or refuse the login. All are mocks on loopback.

use std::io::{self, Read, Write};
use std::net::TcpListener;
use std::thread;

use tokio::net::TcpSocket;

use super::brakes;
use crate::{NO_MODEL, Run};

const SECRET: &str = "open-sesame";
/// The starts of two Bolt messages.
const BEGIN: &[u8] = b"\xB1\x11";
const RESET: &[u8] = b"\xB0\x0F";

/// A port that accepts connections and never replies.
fn silent() -> (TcpListener, String) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    (listener, address)
}

/// A port that this test holds, and that refuses connections.
fn down() -> (TcpSocket, String) {
    let socket = TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let address = socket.local_addr().unwrap().to_string();
    (socket, address)
}

/// The address of a server that sends each of `replies` once it has read the bytes that go with it.
fn scripted(replies: Vec<(&'static [u8], Vec<u8>)>) -> String {
    let (listener, address) = silent();
    thread::spawn(move || {
        let (mut stream, mut received) = (listener.accept()?.0, Vec::new());
        for (expected, reply) in replies {
            while !received.ends_with(expected) {
                let mut byte = [0];
                stream.read_exact(&mut byte)?;
                received.extend(byte);
            }
            stream.write_all(&reply)?;
        }
        io::copy(&mut stream, &mut io::sink())
    });
    address
}

/// A Bolt message as it is sent.
fn chunk(message: &[u8]) -> Vec<u8> {
    [&[0, message.len() as u8], message, &[0, 0]].concat()
}

fn failure(code: &str) -> Vec<u8> {
    let code = format!("Neo.{code}");
    chunk(&[b"\xB1\x7F\xA2\x87message\x82no\x84code\xD0", &[code.len() as u8][..], code.as_bytes()].concat())
}

#[track_caller]
fn assert_refused(flags: &str, naming: &[&str]) {
    let project = brakes();
    let mut command = project.command(&format!("check spec.csv {flags}"));
    let run = Run::of(
        command.env("REQCLASH_GRAPH_PASSWORD", SECRET).env("REQCLASH_VECTOR_TOKEN", format!("me:{SECRET}")),
    );
    run.assert_refused(naming);
    assert!(!run.stderr.contains(SECRET) && !run.stderr.contains("panicked"), "{}", run.stderr);
}

#[test]
fn settings_that_make_no_sense_are_refused() {
    let (_listener, address) = silent();
    let (graph, vector) = (format!("--graph-url bolt://{address}"), format!("--vector-url http://{address}"));
    for (flags, message) in [
        (graph.clone(), "(see --namespace)"),
        ("--namespace a".into(), "(see --graph-url, --vector-url)"),
        (format!("--namespace a {graph} --retriever vector"), "`graph` or `hybrid`"),
        (format!("--namespace a {vector} --retriever all-pairs"), "`vector` or `hybrid`"),
        (format!("--namespace a {graph} --nlist 4"), "(see --nlist, --nprobe, --vector-url)"),
        (format!("--namespace a {vector} --nlist 0"), "nlist must"),
        (format!("--namespace a {vector} --nlist 4 --nprobe 5"), "nprobe must"),
        (format!("--namespace a {graph} --store-timeout 0"), "above zero"),
        (format!("--namespace a --graph-url http://{address}"), "must look like bolt://"),
        (format!("--namespace a --graph-url bolt://me:{SECRET}@{address}"), "REQCLASH_GRAPH_PASSWORD"),
        (format!("--namespace a --vector-url http://{address}?token={SECRET}"), "REQCLASH_VECTOR_TOKEN"),
    ] {
        assert_refused(&flags, &[message]);
    }
    for name in ["", "a'})", "../a", "a/1", "a__b", "A", "é", &"a".repeat(65)] {
        assert_refused(&format!("{graph} --namespace={name}"), &["a namespace is"]);
    }
}

#[test]
fn a_server_that_is_down_is_reported_before_any_model_is_needed() {
    let (_socket, address) = down();
    for server in ["--graph-url bolt", "--graph-url neo4j+s", "--vector-url https"] {
        assert_refused(&format!("--namespace a {server}://{address}"), &[&address, "cannot be reached"]);
    }
}

#[test]
fn a_silent_server_times_out() {
    let (_listener, address) = silent();
    for server in ["--graph-url bolt", "--vector-url http"] {
        let flags = format!("--namespace a --store-timeout 0.2 {server}://{address}");
        assert_refused(&flags, &["no answer in 200ms", "--store-timeout"]);
    }
}

#[test]
fn a_password_that_a_bolt_server_repeats_is_not_printed() {
    let failure = [b"\xB1\x7F\xA1\x87message\x8Eno ", SECRET.as_bytes()].concat();
    let address =
        scripted(vec![(b"\x60\x60\xB0\x17", vec![0, 0, 1, 4]), (SECRET.as_bytes(), chunk(&failure))]);
    let flags = format!("--namespace a --graph-url bolt://{address}");
    assert_refused(&flags, &["refused the login (no [secret])", "REQCLASH_GRAPH_PASSWORD"]);
}

#[test]
fn a_follower_and_a_role_without_rights_each_get_their_own_remedy() {
    for (code, remedy) in
        [("Cluster.NotALeader", "cluster's leader"), ("Security.Forbidden", "a login that may write")]
    {
        let success = chunk(b"\xB1\x70\xA0");
        let address = scripted(vec![
            (b"\x60\x60\xB0\x17", vec![0, 0, 1, 4]),
            (SECRET.as_bytes(), success.clone()),
            (BEGIN, success),
            (b"RETURN 1", failure(&format!("ClientError.{code}"))),
        ]);
        assert_refused(&format!("--namespace a --store-timeout 20 --graph-url bolt://{address}"), &[remedy]);
    }
}

#[test]
fn a_query_that_collides_with_another_client_is_sent_again() {
    let success = chunk(b"\xB1\x70\xA0");
    let mut replies: Vec<(&[u8], _)> =
        vec![(b"\x60\x60\xB0\x17", vec![0, 0, 1, 4]), (SECRET.as_bytes(), success.clone())];
    for code in [
        "TransientError.Transaction.DeadlockDetected",
        "ClientError.Schema.EquivalentSchemaRuleAlreadyExists",
        "ClientError.Security.Forbidden",
    ] {
        replies.extend([(BEGIN, success.clone()), (b"RETURN 1", failure(code)), (RESET, success.clone())]);
    }
    assert_refused(
        &format!("--namespace a --graph-url bolt://{}", scripted(replies)),
        &["a login that may write"],
    );
}

#[test]
fn a_token_that_a_grpc_server_repeats_is_not_printed() {
    let header = |(name, value): (&str, &str)| {
        [&[0, name.len() as u8], name.as_bytes(), &[value.len() as u8], value.as_bytes()].concat()
    };
    let headers = [
        (":status", "200"),
        ("content-type", "application/grpc"),
        ("grpc-status", "16"),
        ("grpc-message", SECRET),
    ];
    let headers = headers.map(header).concat();
    // HTTP/2: empty settings, then the last headers of stream 1, once the client has sent its SDK type.
    let (settings, last) = ([0, 0, 0, 4, 0, 0, 0, 0, 0], [0, 0, headers.len() as u8, 1, 5, 0, 0, 0, 1]);
    let address =
        scripted(vec![(b"SM\r\n\r\n", settings.to_vec()), (b"Rust", [&last[..], &headers].concat())]);
    let flags = format!("--namespace a --vector-url http://{address}");
    assert_refused(&flags, &["refused the login ([secret])", "REQCLASH_VECTOR_TOKEN"]);
}

#[test]
fn a_server_of_another_protocol_is_reported() {
    let address = scripted(vec![(b"\x60\x60\xB0\x17", b"HTTP/1.1 400 Bad Request\r\n\r\n".to_vec())]);
    assert_refused(&format!("--namespace a --graph-url bolt://{address}"), &[&address, "failed"]);
}

#[test]
fn a_dry_run_leaves_the_stores_alone_and_says_so() {
    let (_socket, address) = down();
    let run = brakes()
        .run(&format!("check spec.csv {NO_MODEL} --dry-run --namespace a --graph-url bolt://{address}"));
    assert_eq!(run.status, Some(0), "{}", run.stderr);
    assert!(run.stderr.contains("leaves the stores alone"), "{}", run.stderr);
}
