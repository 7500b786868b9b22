//! The stage's server. It is on loopback, and answers only its own page.

use std::net::Ipv4Addr;

use anyhow::{Result, anyhow};
use tiny_http::{Header, Method, Request, Response, Server};

use super::Desk;

pub(super) struct Stage {
    server: Server,
    port: u16,
    page: String,
}

/// A status, a media type and a body.
type Answer = (u16, &'static str, String);

impl Stage {
    pub(super) fn open(port: u16, page: String) -> Result<Self> {
        let server = Server::http((Ipv4Addr::LOCALHOST, port));
        let server = server.map_err(|error| anyhow!("can't serve the stage on port {port}: {error}"))?;
        let port = server.server_addr().to_ip().map_or(port, |address| address.port());
        Ok(Self { server, port, page })
    }

    pub(super) fn url(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }

    /// Runs until it is closed.
    pub(super) fn serve(&self, desk: &Desk) {
        for request in self.server.incoming_requests() {
            let (status, kind, body) = match self.is_own(&request) {
                true => self.answer(&request, desk),
                false => (403, "text/plain", "only the stage's own page is answered".into()),
            };
            let headers = [
                ("Content-Type", kind),
                ("Cache-Control", "no-store"),
                ("X-Content-Type-Options", "nosniff"),
                // In a frame, another page could trick a click out of the user.
                ("Content-Security-Policy", "frame-ancestors 'none'"),
            ];
            let headers = headers.into_iter().filter_map(|(name, value)| Header::from_bytes(name, value).ok());
            // A browser that has gone away needs no answer.
            let _ = request
                .respond(headers.fold(Response::from_data(body).with_status_code(status), Response::with_header));
        }
    }

    pub(super) fn close(&self) {
        self.server.unblock();
    }

    /// The host's name keeps out a page whose own name was pointed at this machine, and the origin any other.
    fn is_own(&self, request: &Request) -> bool {
        let header = |name| request.headers().iter().find(|own| own.field.equiv(name)).map(|own| own.value.as_str());
        let is_ours =
            |host: &&str| ["127.0.0.1", "localhost"].iter().any(|own| *host == format!("{own}:{}", self.port));
        header("Host").filter(is_ours).is_some_and(|host| match header("Origin") {
            Some(origin) => origin.strip_prefix("http://") == Some(host),
            None => *request.method() == Method::Get,
        })
    }

    fn answer(&self, request: &Request, desk: &Desk) -> Answer {
        let done = match (request.method(), &Vec::from_iter(request.url().split('/').skip(1))[..]) {
            (Method::Get, [""]) => return (200, "text/html; charset=utf-8", self.page.clone()),
            (Method::Get, ["status"]) => {
                let status = desk.live().status();
                return (200, "application/json", serde_json::to_string(&status).unwrap_or_default());
            }
            (Method::Post, ["record"]) => desk.live().record(&desk.take),
            (Method::Post, ["stop"]) => desk.live().stop(),
            (Method::Post, ["press", pad, value]) => {
                let (Ok(pad), Ok(value)) = (pad.parse(), value.parse()) else {
                    return (400, "text/plain", "expected a pad's number and a value".into());
                };
                desk.live().press(pad, [value, 0.0, 0.0]);
                Ok(())
            }
            _ => return (404, "text/plain", "there is no such thing".into()),
        };
        match done {
            Ok(()) => (200, "text/plain; charset=utf-8", desk.take.display().to_string()),
            Err(error) => (500, "text/plain; charset=utf-8", error.to_string()),
        }
    }
}
