//! Where a chat server listens.

use std::fmt;
use std::net::IpAddr;

use ureq::http::Uri;

const ROUTE: &str = "/chat/completions";

/// A server's address. It is shown without its query, which may hold a secret.
#[derive(Clone)]
pub struct Endpoint {
    base: String,
    query: String,
    is_loopback: bool,
}

/// An address that cannot be used. No message repeats it, since it may hold a password.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadUrl {
    /// It is no HTTP address.
    #[error("the server's URL must look like http://127.0.0.1:8080 or https://host/v1")]
    Malformed,
    /// It holds a user's name or password.
    #[error("the server's URL must not hold a name or password; put the key in REQCLASH_SLM_KEY")]
    Credentials,
}

impl Endpoint {
    /// Takes a server's origin, the base of its API, or the whole route.
    pub fn parse(url: &str) -> Result<Self, BadUrl> {
        let uri: Uri = url.trim().parse().map_err(|_| BadUrl::Malformed)?;
        let (Some(scheme @ ("http" | "https")), Some(authority)) = (uri.scheme_str(), uri.authority()) else {
            return Err(BadUrl::Malformed);
        };
        if authority.as_str().contains('@') {
            return Err(BadUrl::Credentials);
        }
        let host = authority.host();
        // A port out of range would be taken for none, and the prompts sent to the default one.
        if host.is_empty() || (authority.port_u16().is_none() && authority.as_str() != host) {
            return Err(BadUrl::Malformed);
        }
        let path = match uri.path().trim_end_matches('/') {
            "" => "/v1",
            path => path.strip_suffix(ROUTE).unwrap_or(path),
        };
        let address = host.trim_matches(['[', ']']).parse::<IpAddr>().map(|it| it.to_canonical());
        Ok(Self {
            base: format!("{scheme}://{authority}{path}"),
            query: uri.query().map(|query| format!("?{query}")).unwrap_or_default(),
            is_loopback: host.eq_ignore_ascii_case("localhost")
                || address.is_ok_and(|it| it.is_loopback() || it.is_unspecified()),
        })
    }

    /// Whether the address can only mean this machine.
    pub fn is_loopback(&self) -> bool {
        self.is_loopback
    }

    /// The whole route, with any query.
    pub fn url(&self) -> String {
        format!("{}{ROUTE}{}", self.base, self.query)
    }
}

impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.base)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_origin_a_base_and_a_whole_route_lead_to_the_same_place() {
        for url in ["http://h:1", "http://h:1/", "http://h:1/v1/", "http://h:1/v1/chat/completions"] {
            assert_eq!(Endpoint::parse(url).unwrap().url(), "http://h:1/v1/chat/completions");
        }
    }

    #[test]
    fn a_query_is_sent_but_not_shown() {
        let endpoint = Endpoint::parse("https://h/ai?code=secret").unwrap();
        assert_eq!(endpoint.url(), "https://h/ai/chat/completions?code=secret");
        assert_eq!(endpoint.to_string(), "https://h/ai");
    }

    #[test]
    fn only_this_machine_is_loopback() {
        let is_loopback = |host| Endpoint::parse(&format!("http://{host}:80")).unwrap().is_loopback();
        assert!(["LocalHost", "127.0.0.2", "[::1]", "0.0.0.0"].into_iter().all(is_loopback));
        assert!(!["localhost.example", "127.0.0.1.example", "192.0.2.1"].into_iter().any(is_loopback));
    }

    #[test]
    fn what_is_no_plain_http_address_is_refused() {
        for url in ["", "localhost:8080", "ftp://h", "http://", "http://:80", "http://h:99999", "a b"] {
            assert_eq!(Endpoint::parse(url).err(), Some(BadUrl::Malformed), "{url}");
        }
        assert_eq!(Endpoint::parse("http://me:secret@h").err(), Some(BadUrl::Credentials));
    }
}
