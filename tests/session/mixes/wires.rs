//! How messages travel.

use super::formats::{Format, Sent};
use super::models::Event;
use crate::page::*;
use serde_json::json;
use streamgauge::meter::{Ending, Interest};
use streamgauge::report::Transport;
use streamgauge::session::{ActionKind, ChannelFact, ChannelId, Opening};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Wire {
    Sse,
    /// JSON lines with no content type.
    Lines,
    Socket,
    EventSource,
    /// A POST asks, and a GET brings the answer.
    Job,
    /// A POST asks, and a stream that stays open brings the answer.
    StandingStream,
}

pub const WIRES: &[Wire] =
    &[Wire::Sse, Wire::Lines, Wire::Socket, Wire::EventSource, Wire::Job, Wire::StandingStream];

impl Wire {
    pub fn stays_open(self) -> bool {
        matches!(self, Self::Socket | Self::StandingStream)
    }

    /// A browser gives each message a task, so those that come together are heard one after another.
    pub fn queue(self, events: &mut [(f64, Event)]) {
        let task_ms = if matches!(self, Self::Socket | Self::EventSource) { 0.5 } else { 0.0 };
        let mut free_at = 0.0;
        for (at, _) in events {
            *at = at.max(free_at);
            free_at = *at + task_ms;
        }
    }
}

pub struct Line {
    wire: Wire,
    standing: Option<ChannelId>,
}

impl Line {
    pub fn new(wire: Wire) -> Self {
        Self { wire, standing: None }
    }

    fn ask(&mut self, page: &mut Page, format: Format, at: f64, question: &str) -> ChannelId {
        let body =
            json!({ "model": "small-1", "messages": [{ "role": "user", "content": question }] }).to_string();
        let open = |page: &mut Page, at, transport, method, path: &str, body: Option<&str>| {
            let interest =
                if path.ends_with("/completions") { Interest::KnownRoute } else { Interest::StreamingType };
            let opening = Opening::new(transport, method, &format!("{ORIGIN}{path}"));
            page.open(at, Opening { interest, body: body.map(str::to_owned), ..opening })
        };
        if matches!(self.wire, Wire::Job | Wire::StandingStream) {
            let post = open(page, at, Transport::Fetch, "POST", "/jobs", Some(&body));
            page.respond(post, at + 5.0, "application/json");
            page.on(post, at + 5.0, ChannelFact::Whole(br#"{"id":7}"#.to_vec()));
            page.on(post, at + 5.0, ChannelFact::Ended(Ending::Closed));
        }
        let channel = match self.wire {
            Wire::Sse | Wire::Lines => open(page, at, Transport::Fetch, "POST", format.path(), Some(&body)),
            Wire::Job => open(page, at + 6.0, Transport::Fetch, "GET", "/jobs/7/output", None),
            Wire::EventSource => open(
                page,
                at,
                Transport::Eventsource,
                "GET",
                &format!("/events?q={}", question.replace(' ', "%20")),
                None,
            ),
            Wire::Socket => *self.standing.get_or_insert_with(|| page.standing_at(at, Transport::Websocket)),
            Wire::StandingStream => {
                *self.standing.get_or_insert_with(|| page.standing_at(at + 6.0, Transport::Fetch))
            }
        };
        match self.wire {
            Wire::Socket => page.on(channel, at, ChannelFact::Sent(body)),
            Wire::Lines => page.respond(channel, at + 15.0, ""),
            _ => page.respond(channel, at + 15.0, "text/event-stream"),
        }
        channel
    }

    /// Asks, and brings the answer's events, which the user may stop.
    pub fn carry(
        &mut self,
        page: &mut Page,
        format: Format,
        (at, question): (f64, &str),
        events: &[(f64, Event)],
        stop_at: Option<f64>,
    ) {
        let (channel, mut sent) = (self.ask(page, format, at, question), Sent::default());
        for (at, event) in events {
            let Some(json) = format.write(event, &mut sent) else { continue };
            let fact = match self.wire {
                Wire::Socket | Wire::EventSource => message(json),
                Wire::Lines => ChannelFact::Bytes(format!("{json}\n").into_bytes()),
                _ => sse(json),
            };
            page.on(channel, *at, fact);
        }
        let end_at = stop_at.unwrap_or(events.last().unwrap().0) + 1.0;
        stop_at.into_iter().for_each(|at| page.act(at, ActionKind::Suggestion, "Stop"));
        match (self.wire, stop_at) {
            (Wire::Socket, Some(_)) => {
                page.on(channel, end_at, ChannelFact::Sent(r#"{"action":"halt"}"#.into()))
            }
            (Wire::StandingStream, Some(_)) => _ = page.request(end_at, "POST", "/jobs/7/cancel", None),
            (Wire::Socket | Wire::StandingStream, None) => {}
            (Wire::EventSource, _) | (_, Some(_)) => {
                page.on(channel, end_at, ChannelFact::Ended(Ending::Aborted))
            }
            _ => page.on(channel, end_at, ChannelFact::Ended(Ending::Closed)),
        }
    }
}
