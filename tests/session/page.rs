//! Writes down what a page would observe, and plays it to a session as the host does.

use crate::recorder::Recorder;
use serde_json::{Value, json};
use streamgauge::Report;
use streamgauge::meter::{Ending, Interest, TokenEnds};
use streamgauge::report::{Evidence, FindingCode, Phase, Transport};
use streamgauge::session::*;
use streamgauge::units::Millis;

pub const ORIGIN: &str = "https://chat.example";
pub const QUESTION: &str = "What happened at sea?";
/// Each word and each stop of these is one token.
pub const SEA: &str =
    "The ferry left the harbor at dawn and reached the island well before the first rain fell.";
pub const LAND: &str =
    "Many farmers took their apples to market while children played beside the old stone bridge.";
/// From a message's arrival to the frame that shows it.
pub const PAINT: f64 = 10.0;

/// Where the user's first message is. An answer's places follow it.
pub const MESSAGE: PlaceId = 1;
pub const REPLY: PlaceId = 2;

/// Pieces of text, each with its time.
pub type Timed = Vec<(f64, String)>;

/// Cuts before each space and each stop, and at each bar.
pub fn paced(text: &str, first_at: f64, gap: f64) -> Timed {
    let marked = text.replace(' ', "| ").replace('.', "|.");
    let pieces = marked.split('|').filter(|piece| !piece.is_empty());
    pieces.enumerate().map(|(index, piece)| (first_at + gap * index as f64, piece.to_owned())).collect()
}

/// Each piece with all the text before it.
pub fn so_far(pieces: &Timed) -> Timed {
    let mut text = String::new();
    let grow = |(at, piece): &(f64, String)| {
        text.push_str(piece);
        (*at, text.clone())
    };
    pieces.iter().map(grow).collect()
}

pub fn chunk(text: &str) -> Value {
    json!({ "id": "c1", "object": "chat.completion.chunk", "choices": [{ "index": 0, "delta": { "content": text } }] })
}

pub fn sse(data: impl std::fmt::Display) -> ChannelFact {
    ChannelFact::Bytes(format!("data: {data}\n\n").into_bytes())
}

pub fn message(data: impl std::fmt::Display) -> ChannelFact {
    ChannelFact::Message(data.to_string(), "message".into(), String::new())
}

fn settings() -> Settings {
    Settings { has_screen: true, ..Settings::default() }
}

#[derive(Clone)]
pub struct Page {
    pub state: PageState,
    pub log: Vec<Observation>,
    /// Times in which the thread does not run.
    pub holds: Vec<(f64, f64)>,
    /// Times at which text that was drawn hidden shows.
    pub reveals: Vec<f64>,
    /// Timers are rounded up to a multiple of this.
    pub timer_grid: f64,
    pub batch_ms: f64,
    channels: ChannelId,
    places: Vec<PlaceId>,
}

impl Page {
    /// The user has just sent `QUESTION`, at the time 1,000.
    pub fn asked() -> Self {
        let mut page = Self::new();
        page.send(1000.0, QUESTION, MESSAGE);
        page
    }

    pub fn new() -> Self {
        let urls = vec![format!("{ORIGIN}/c/secret-token/my-title")];
        let state = PageState {
            urls,
            reports_work: true,
            reports_shifts: true,
            settings: settings(),
            ..PageState::default()
        };
        Self {
            state,
            log: Vec::new(),
            holds: Vec::new(),
            reveals: Vec::new(),
            timer_grid: 1.0,
            batch_ms: 250.0,
            channels: 0,
            places: Vec::new(),
        }
    }

    pub fn note(&mut self, at: f64, fact: Fact) {
        self.log.push(Observation(Millis(at), fact));
    }

    pub fn act(&mut self, at: f64, kind: ActionKind, draft: &str) {
        self.note(at, Fact::Watching);
        self.note(at, Fact::Acted(kind, draft.into()));
    }

    pub fn send(&mut self, at: f64, question: &str, place: PlaceId) {
        self.act(at, ActionKind::Control, question);
        self.show(at + PAINT, place, question);
    }

    pub fn open(&mut self, at: f64, opening: Opening) -> ChannelId {
        self.channels += 1;
        self.note(at, Fact::Opened(self.channels, Box::new(Opening { settings: settings(), ..opening })));
        self.channels
    }

    pub fn on(&mut self, channel: ChannelId, at: f64, fact: ChannelFact) {
        self.note(at, Fact::Channel(channel, fact));
    }

    pub fn respond(&mut self, channel: ChannelId, at: f64, content_type: &str) {
        let is_stream = content_type == "text/event-stream";
        self.on(
            channel,
            at,
            ChannelFact::Headers(Headers {
                status: 200,
                content_type: content_type.into(),
                is_stream,
                ..Headers::default()
            }),
        );
    }

    /// A request whose path says nothing.
    pub fn request(&mut self, at: f64, method: &str, path: &str, body: Option<&str>) -> ChannelId {
        let opening = Opening::new(Transport::Fetch, method, &format!("{ORIGIN}{path}"));
        self.open(at, Opening { interest: Interest::StreamingType, body: body.map(str::to_owned), ..opening })
    }

    /// A request to a model's path, whose headers come at once.
    pub fn ask(&mut self, at: f64, question: &str) -> ChannelId {
        let body =
            json!({ "model": "small-1", "messages": [{ "role": "user", "content": question }] }).to_string();
        let opening = Opening::new(Transport::Fetch, "POST", &format!("{ORIGIN}/v1/chat/completions"));
        let channel = self.open(
            at,
            Opening { interest: Interest::KnownRoute, body: Some(body), has_headers: true, ..opening },
        );
        self.respond(channel, at + 5.0, "text/event-stream");
        channel
    }

    /// A channel that was open before the Send.
    pub fn standing(&mut self, transport: Transport) -> ChannelId {
        self.standing_at(self.log.iter().map(|observation| observation.0.0).fold(0.0, f64::max), transport)
    }

    /// One that is first heard of at `at`.
    pub fn standing_at(&mut self, at: f64, transport: Transport) -> ChannelId {
        let opening = Opening::new(transport, "GET", &format!("{ORIGIN}/events"));
        self.open(at, Opening { interest: Interest::StreamingType, is_standing: true, ..opening })
    }

    /// A standing socket, over which the question goes out at 1,020.
    pub fn socket(&mut self) -> ChannelId {
        let socket = self.standing(Transport::Websocket);
        self.on(socket, 1020.0, ChannelFact::Sent(json!({ "ask": QUESTION }).to_string()));
        socket
    }

    pub fn carry(&mut self, channel: ChannelId, pieces: &Timed, wrap: impl Fn(&str) -> ChannelFact) {
        pieces.iter().for_each(|(at, piece)| self.on(channel, *at, wrap(piece)));
    }

    /// A whole answer in OpenAI's format, and the response's end.
    pub fn stream(&mut self, channel: ChannelId, pieces: &Timed) {
        self.carry(channel, pieces, |piece| sse(chunk(piece)));
        let end = pieces.last().map_or(0.0, |piece| piece.0);
        self.on(channel, end, sse("[DONE]"));
        self.on(channel, end, ChannelFact::Ended(Ending::Closed));
    }

    /// A place with a higher number lies after those with lower ones, in the same conversation.
    pub fn change(&mut self, at: f64, mut change: Change) {
        if !self.places.contains(&change.place) && change.position.is_none() {
            let after = self.places.iter().copied().filter(|&other| other < change.place).max();
            change.position = Some(Position { after, ancestors: vec![1, 2, 3], is_aside: false });
        }
        self.places.push(change.place);
        self.note(at, Fact::Frame(vec![change]));
    }

    pub fn show(&mut self, at: f64, place: PlaceId, text: &str) {
        self.change(at, Change { place, text: text.into(), is_in_view: true, ..Change::default() });
    }

    pub fn replace(&mut self, at: f64, place: PlaceId, old: &str, new: &str) {
        self.change(
            at,
            Change { place, text: new.into(), removed: Some(old.into()), is_in_view: true, position: None },
        );
    }

    /// Shows each piece in the frame after its time.
    pub fn draw(&mut self, place: PlaceId, pieces: &Timed) {
        pieces.iter().for_each(|(at, piece)| self.show(at + PAINT, place, piece));
    }

    /// The tidy case: a request, its stream, and each piece drawn as it comes.
    pub fn answer(&mut self, at: f64, question: &str, place: PlaceId, pieces: &Timed) -> ChannelId {
        let channel = self.ask(at, question);
        self.stream(channel, pieces);
        self.draw(place, pieces);
        channel
    }

    /// Every update but the requests for counts, which are answered, until the session has nothing more to do.
    pub fn play(&self) -> Vec<Update> {
        let mut log = self.log.clone();
        log.sort_by(|a, b| a.0.0.total_cmp(&b.0.0));
        let mut log = log.into_iter().peekable();
        let mut session = Session::new(7);
        session.observe(Observation(Millis::ZERO, Fact::Page(Box::new(self.state.clone()))));
        let (mut updates, mut wake_at, mut recorder) = (Vec::new(), None, Recorder::default());
        while let Some(due) =
            log.peek().map(|next| next.0.0 + self.batch_ms).into_iter().chain(wake_at).reduce(f64::min)
        {
            let due = (due / self.timer_grid).ceil() * self.timer_grid;
            let now =
                self.holds.iter().find(|hold| (hold.0..hold.1).contains(&due)).map_or(due, |hold| hold.1);
            assert!(now < 1e6, "the session never rests");
            while let Some(observation) = log.next_if(|next| next.0.0 <= now) {
                let is_revealed = self.reveals.contains(&observation.0.0);
                recorder
                    .record(observation, is_revealed)
                    .into_iter()
                    .for_each(|recorded| session.observe(recorded));
            }
            let step = session.step(Millis(now), false);
            recorder.obey(&step);
            wake_at = step.wake_at.map(|at| at.0);
            for update in step.updates {
                match update {
                    Update::Count(_, answer, texts) => {
                        session.counted(answer, texts.iter().map(|text| tokenize(text)).collect());
                        wake_at = Some(now + 1.0);
                    }
                    update => updates.push(update),
                }
            }
        }
        updates
    }

    pub fn reports(&self) -> Vec<Report> {
        let report = |update| if let Update::Report(_, report) = update { Some(*report) } else { None };
        self.play().into_iter().filter_map(report).collect()
    }

    #[track_caller]
    pub fn report(&self) -> Report {
        let mut reports = self.reports();
        let found: Vec<_> =
            reports.iter().map(|report| (report.request.format, report.tokens.answer)).collect();
        assert_eq!(reports.len(), 1, "{found:?}");
        reports.remove(0)
    }

    /// In rising order.
    pub fn headlines(&self) -> Vec<f64> {
        let mut all: Vec<f64> = self.reports().iter().filter_map(headline).collect();
        all.sort_by(f64::total_cmp);
        all
    }
}

pub fn tokenize(text: &str) -> TokenEnds {
    let bpe = tiktoken_rs::o200k_base_singleton();
    let mut end = 0;
    let next_end = |token| {
        end += bpe.decode_bytes(&[token]).unwrap().len() as u32;
        end
    };
    bpe.encode_ordinary(text).into_iter().map(next_end).collect()
}

pub fn headline(report: &Report) -> Option<f64> {
    report.timing.visible_latency_ms.map(|latency| latency.0)
}

pub fn phase(report: &Report, name: Phase) -> Option<f64> {
    report.diagnosis.phases.iter().find(|phase| phase.name == name).map(|phase| phase.duration_ms.0)
}

pub fn codes(report: &Report) -> Vec<FindingCode> {
    report.diagnosis.findings.iter().map(|finding| finding.code).collect()
}

pub fn evidence(report: &Report, code: FindingCode, key: &str) -> Option<Evidence> {
    report.diagnosis.findings.iter().find(|finding| finding.code == code)?.evidence.get(key).cloned()
}

#[track_caller]
pub fn assert_within(actual: Option<f64>, expected: f64, slack: f64) {
    assert!(actual.is_some_and(|actual| (actual - expected).abs() <= slack), "{actual:?} is not {expected}");
}

/// A long frame that is one script and nothing else.
pub fn long_script(at: f64, duration: f64, url: &str, function: &str) -> Fact {
    let frame = LongFrame { start_time: Millis(at), duration: Millis(duration), ..LongFrame::default() };
    let script = LongFrame { source_url: url.into(), source_function_name: function.into(), ..frame.clone() };
    Fact::LongFrame(Box::new(LongFrame { scripts: vec![script], ..frame }))
}
