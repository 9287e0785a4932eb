//! The requests to the hub, and what each answer means for the user.

use std::cell::Cell;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::time::Duration;

use ureq::config::RedirectAuthHeaders;
use ureq::http::{Response, StatusCode};
use ureq::typestate::WithoutBody;
use ureq::{Agent, Body, Proxy, RequestBuilder};

use super::Download;
use super::name::{HubName, MAIN, Revision, is_plain_word};
use crate::Error;
use crate::files::{BUFFER_BYTES, CONFIG, Checksum};
use crate::http::{self, backoff, proxy};

/// A mirror may be silent for long while it fetches a large file itself.
const READ_TIMEOUT: Duration = Duration::from_secs(120);
const MAX_REDIRECTS: usize = 5;

#[derive(Clone)]
pub(super) struct Token {
    pub(super) secret: String,
    /// The variable or the file that it comes from.
    source: String,
}

impl Token {
    pub(super) fn new(secret: &str, source: impl Display) -> Option<Self> {
        Some(Self { secret: secret.trim().to_owned(), source: source.to_string() })
            .filter(|it| !it.secret.is_empty())
    }
}

/// One model on the hub.
pub(super) struct Remote<'a> {
    agent: Agent,
    endpoint: &'a str,
    token: Option<&'a Token>,
    /// Whether the hub has answered the token with 401. It does so even for public models, so it is not sent again.
    is_token_refused: Cell<bool>,
    name: HubName<'a>,
}

/// What the hub says of a file before sending it.
pub(super) struct RemoteFile<'a> {
    url: String,
    file: &'a str,
    /// Names the contents. For large files it is their SHA-256.
    pub(super) etag: String,
    pub(super) size: Option<u64>,
}

impl<'a> Remote<'a> {
    pub(super) fn new(endpoint: &'a str, token: Option<&'a Token>, name: HubName<'a>) -> Self {
        // Downloads are encrypted and hold no requirement, so any other proxy, such as that of Windows, will do too.
        let any_proxy = || Proxy::try_from_env().filter(|_| endpoint.starts_with("https:"));
        let config = http::config()
            .proxy(proxy::for_url(endpoint).or_else(any_proxy))
            .redirect_auth_headers(RedirectAuthHeaders::SameHost)
            .timeout_per_read(Some(READ_TIMEOUT));
        Self { agent: config.build().new_agent(), endpoint, token, is_token_refused: false.into(), name }
    }

    /// Asks the hub which commit the name's revision is.
    pub(super) fn commit(&self) -> Result<String, Error> {
        let revision = self.name.revision.as_str();
        let response = self.head(&self.url(revision, CONFIG))?;
        let commit = header(&response, "x-repo-commit");
        if response.status() != StatusCode::NOT_FOUND {
            self.check(response.status())?;
        } else if commit.is_none() {
            // A mirror need not say whether the model or the revision is unknown, so `main` is tried too.
            self.check(self.head(&self.url(MAIN, CONFIG))?.status())?;
            return Err(self.unknown_revision());
        }
        let commit = self.identifier(commit, "commit")?;
        match self.name.revision {
            // A mirror that holds one commit of each model may answer with it whatever was asked for.
            Revision::Commit(wanted) if wanted != commit => Err(self.unknown_revision()),
            _ => Ok(commit),
        }
    }

    /// `None` if the model has no such file.
    pub(super) fn describe<'f>(&self, commit: &str, file: &'f str) -> Result<Option<RemoteFile<'f>>, Error> {
        let url = self.url(commit, file);
        let response = self.head(&url)?;
        if response.status() == StatusCode::NOT_FOUND {
            return Ok(None);
        }
        self.check(response.status())?;
        let etag = header(&response, "x-linked-etag").or_else(|| header(&response, "etag"));
        let etag = self.identifier(etag.map(|tag| tag.trim_start_matches("W/").trim_matches('"')), "ETag")?;
        let size = header(&response, "x-linked-size")
            .or_else(|| header(&response, "content-length").filter(|_| response.status().is_success()));
        Ok(Some(RemoteFile { url, file, etag, size: size.and_then(|size| size.parse().ok()) }))
    }

    /// Downloads a file to `partial`, resuming any earlier attempt there, and checks its size and hash.
    pub(super) fn download(
        &self,
        remote_file: &RemoteFile<'_>,
        partial: &Path,
        progress: &dyn Fn(Download<'_>),
    ) -> Result<(), Error> {
        let (model, file, total) = (self.name.given, remote_file.file, remote_file.size);
        let broken =
            |reason| Error::BrokenDownload { model: model.to_owned(), file: file.to_owned(), reason };
        let checksum = Checksum::of(&remote_file.etag).filter(|it| matches!(it, Checksum::Sha256(_)));

        // Bytes from an earlier attempt are kept only if a checksum will verify them.
        let kept = fs::metadata(partial).map_or(0, |metadata| metadata.len());
        let resumable = checksum.is_some() && total.is_some_and(|total| kept < total);
        let (mut done, body) = self.open(remote_file, if resumable { kept } else { 0 })?;

        let mut options = File::options();
        options.create(true).write(true).append(done > 0).truncate(done == 0);
        let mut output = options.open(partial).map_err(Error::io(partial))?;
        let mut body = BufReader::with_capacity(BUFFER_BYTES, body);
        loop {
            progress(Download { model, file, done, total });
            let bytes = body.fill_buf().map_err(|cause| broken(format!("{cause} after {done} bytes")))?;
            let count = bytes.len();
            if count == 0 {
                break;
            }
            output.write_all(bytes).map_err(Error::io(partial))?;
            body.consume(count);
            done += count as u64;
        }
        output.sync_all().map_err(Error::io(partial))?;
        drop(output);

        if let Some(total) = total.filter(|&total| total != done) {
            return Err(broken(format!("{done} bytes arrived instead of {total}")));
        }
        if let Some(checksum) = checksum
            && !checksum.matches(partial).map_err(Error::io(partial))?
        {
            fs::remove_file(partial).map_err(Error::io(partial))?;
            return Err(broken("its checksum is wrong".to_owned()));
        }
        Ok(())
    }

    /// Asks for a file from byte `from` on. Returns where the body starts, which is zero if the range was ignored.
    fn open(&self, remote_file: &RemoteFile<'_>, from: u64) -> Result<(u64, impl Read + use<>), Error> {
        let mut request = self.authorized(self.agent.get(&remote_file.url));
        if from > 0 {
            request = request.header("range", format!("bytes={from}-"));
        }
        let response = self.send(request, remote_file.file)?;
        let start = match response.status() {
            StatusCode::OK => 0,
            StatusCode::PARTIAL_CONTENT => from,
            status => return Err(self.unreachable(format_args!("HTTP {status} for {}", remote_file.file))),
        };
        Ok((start, response.into_body().into_reader()))
    }

    /// Follows redirects, but not the one to storage: that redirect's headers describe the file.
    fn head(&self, url: &str) -> Result<Response<Body>, Error> {
        let mut url = url.to_owned();
        for _ in 0..=MAX_REDIRECTS {
            let is_hub = origin(&url) == origin(self.endpoint);
            let request = if is_hub { self.authorized(self.agent.head(&url)) } else { self.agent.head(&url) };
            let response = self.send(request.config().max_redirects(0).build(), "a file's description")?;
            if response.status() == StatusCode::UNAUTHORIZED
                && self.token.is_some()
                && !self.is_token_refused.replace(true)
            {
                continue;
            }
            match header(&response, "location").filter(|_| response.status().is_redirection()) {
                Some(path) if path.starts_with('/') => url = format!("{}{path}", origin(&url)),
                Some(other) if header(&response, "x-linked-etag").is_none() => url = other.to_owned(),
                _ => return Ok(response),
            }
        }
        Err(self.unreachable("too many redirects"))
    }

    fn send(&self, request: RequestBuilder<WithoutBody>, subject: &str) -> Result<Response<Body>, Error> {
        let busy = |reason, retry_after| Error::Busy {
            model: self.name.given.to_owned(),
            endpoint: self.endpoint.to_owned(),
            reason,
            retry_after,
        };
        match request.call() {
            Ok(it) if it.status() == StatusCode::TOO_MANY_REQUESTS || it.status().is_server_error() => {
                Err(busy(format!("HTTP {} for {subject}", it.status()), backoff::retry_after(it.headers())))
            }
            Err(error) if backoff::is_dropped(&error) => Err(busy(error.to_string(), None)),
            response => response.map_err(|error| self.unreachable(error)),
        }
    }

    fn url(&self, revision: &str, file: &str) -> String {
        let revision = revision.replace('/', "%2F");
        format!("{}/{}/resolve/{revision}/{file}", self.endpoint, self.name.repository)
    }

    fn authorized<B>(&self, request: RequestBuilder<B>) -> RequestBuilder<B> {
        match self.token.filter(|_| !self.is_token_refused.get()) {
            Some(token) => request.header("authorization", format!("Bearer {}", token.secret)),
            None => request,
        }
    }

    fn check(&self, status: StatusCode) -> Result<(), Error> {
        match status.as_u16() {
            200..=399 => Ok(()),
            401 if let Some(token) = self.token => Err(Error::TokenRefused {
                model: self.name.given.to_owned(),
                endpoint: self.endpoint.to_owned(),
                token_source: token.source.clone(),
            }),
            // Without a token, the hub answers 401 for unknown and private models alike.
            status @ (401 | 403 | 404) => Err(Error::UnknownModel {
                model: self.name.given.to_owned(),
                endpoint: self.endpoint.to_owned(),
                status,
            }),
            _ => Err(self.unreachable(format_args!("HTTP {status}"))),
        }
    }

    /// Checks a header that is about to become a file name.
    fn identifier(&self, value: Option<&str>, what: &str) -> Result<String, Error> {
        let value = value.filter(|value| is_plain_word(value)).map(str::to_owned);
        value.ok_or_else(|| self.unreachable(format_args!("the answer names no valid {what}")))
    }

    fn unknown_revision(&self) -> Error {
        Error::UnknownRevision {
            repository: self.name.repository.to_owned(),
            revision: self.name.revision.as_str().to_owned(),
            endpoint: self.endpoint.to_owned(),
        }
    }

    fn unreachable(&self, reason: impl Display) -> Error {
        Error::Unreachable {
            model: self.name.given.to_owned(),
            endpoint: self.endpoint.to_owned(),
            reason: reason.to_string(),
        }
    }
}

/// A URL without its path.
fn origin(url: &str) -> &str {
    url.match_indices('/').nth(2).map_or(url, |(at, _)| &url[..at])
}

fn header<'r>(response: &'r Response<Body>, name: &str) -> Option<&'r str> {
    response.headers().get(name)?.to_str().ok()
}
