//! Parses and validates the URL of a server.

use std::fmt;
use std::net::IpAddr;

use reqclash_core::{Message, Setting};
use url::Url;

/// The URL schemes of one kind of server, and the words that messages use for it.
#[derive(Debug)]
pub(crate) struct ServerKind {
    name: &'static str,
    setting: Setting,
    schemes: &'static [&'static str],
    example: &'static str,
    pub login_variables: &'static str,
}

pub(crate) const GRAPH: ServerKind = ServerKind {
    name: "graph",
    setting: Setting::GraphUrl,
    schemes: &["bolt", "bolt+s", "neo4j", "neo4j+s"],
    example: "bolt://127.0.0.1:7687 or neo4j+s://host, optionally followed by /database",
    login_variables: "REQCLASH_GRAPH_USER and REQCLASH_GRAPH_PASSWORD",
};

pub(crate) const VECTOR: ServerKind = ServerKind {
    name: "vector",
    setting: Setting::VectorUrl,
    schemes: &["http", "https"],
    example: "http://127.0.0.1:19530 or https://host, optionally followed by /database",
    login_variables: "REQCLASH_VECTOR_TOKEN",
};

/// A server's URL. It contains no credentials, so messages and reports may show it.
#[derive(Clone, Debug)]
pub(crate) struct Address {
    pub kind: &'static ServerKind,
    pub origin: String,
    pub database: Option<String>,
    pub is_loopback: bool,
}

impl Address {
    /// No message repeats the URL, since it may hold a password.
    pub(crate) fn parse(text: &str, kind: &'static ServerKind) -> Result<Self, Message> {
        let &ServerKind { name, setting, example, login_variables, .. } = kind;
        let refusal =
            |problem: String| Message::new(format!("the {name} server's URL {problem}"), &[setting]);
        // This check comes before parsing, which would take `user:1/secret@host` for a port and a path.
        if text.contains(['@', '?', '#']) {
            return Err(refusal(format!(
                "must not hold a user name, a password or a query; put the login in {login_variables}"
            )));
        }
        let parse = || {
            let url = Url::parse(text).ok().filter(|url| kind.schemes.contains(&url.scheme()))?;
            let (host, database) = (url.host_str()?, url.path().trim_matches('/'));
            let is_name = database.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c));
            let ip = host.trim_matches(['[', ']']).parse::<IpAddr>();
            is_name.then(|| Self {
                kind,
                origin: format!("{}://{}", url.scheme(), url.authority()),
                database: (!database.is_empty()).then(|| database.to_owned()),
                is_loopback: host.eq_ignore_ascii_case("localhost") || ip.is_ok_and(|it| it.is_loopback()),
            })
        };
        parse().ok_or_else(|| refusal(format!("must look like {example}")))
    }

    pub(crate) fn url(&self) -> String {
        self.database.iter().fold(self.origin.clone(), |origin, name| format!("{origin}/{name}"))
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the {} store at {}", self.kind.name, self.url())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_names_the_database() {
        let address = Address::parse("neo4j+s://h:1/specs/", &GRAPH).unwrap();
        assert_eq!((address.origin.as_str(), address.database.as_deref()), ("neo4j+s://h:1", Some("specs")));
        assert_eq!(Address::parse("http://h/", &VECTOR).unwrap().url(), "http://h");
    }

    #[test]
    fn only_this_machine_is_loopback() {
        let is_loopback = |host| Address::parse(&format!("bolt://{host}:1"), &GRAPH).unwrap().is_loopback;
        assert!(["LocalHost", "127.0.0.2", "[::1]"].into_iter().all(is_loopback));
        assert!(!["localhost.example", "127.0.0.1.example", "192.0.2.1"].into_iter().any(is_loopback));
    }

    #[test]
    fn malformed_urls_and_urls_with_credentials_are_refused() {
        let error = |url| Address::parse(url, &GRAPH).unwrap_err();
        for url in ["", "localhost:7687", "http://h", "bolt://", "bolt://h:99999", "bolt://h/a/b", "a b"] {
            assert!(error(url).text.contains("must look like"), "{url}");
        }
        for url in ["bolt://me:secret@h", "bolt://me:1/secret@h", "bolt://h?password=secret"] {
            assert!(
                error(url).text.contains("must not hold") && !error(url).text.contains("secret"),
                "{url}"
            );
        }
    }
}
