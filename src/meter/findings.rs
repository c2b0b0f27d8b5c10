//! What a report shows to be worth fixing, each with its evidence, and the costliest first.

use super::delivery::Pattern;
use super::generation::frozen_time;
use super::screen_findings::screen_findings;
use super::second_opinion::SecondOpinion;
use super::{MainThread, Surroundings};
use crate::report::{Delivery, Evidence, Finding, FindingCode, Interval, Phase, Report};
use crate::units::Millis;
use std::collections::BTreeMap;

/// A delay that a user notices. It is also what Core Web Vitals allow an input.
pub(super) const NOTICEABLE_MS: f64 = 200.0;
/// A delay that a user waits through.
pub(super) const LONG_MS: f64 = 500.0;
/// The share of a span that something must take to be blamed for it.
pub(super) const LARGE_PART: f64 = 0.25;
const COLD_CONNECTION_MS: f64 = 100.0;
const LONG_PROMPT_TOKENS: f64 = 8000.0;
/// Providers cache no prefix under about a thousand tokens.
const CACHEABLE_PROMPT_TOKENS: f64 = 2000.0;

/// A finding, and the time that it cost the user.
pub(super) struct Found {
    finding: Finding,
    cost_ms: f64,
}

impl Found {
    pub fn new(code: FindingCode, cost_ms: f64, figures: &[(&str, Option<f64>)]) -> Self {
        let mut found = Self { finding: Finding { code, evidence: BTreeMap::new() }, cost_ms };
        for &(name, figure) in figures {
            found.figure(name, figure);
        }
        found
    }

    /// A finding whose evidence is the time that it cost.
    pub fn lasting(code: FindingCode, name: &str, cost_ms: f64) -> Self {
        Self::new(code, cost_ms, &[(name, Some(cost_ms))])
    }

    /// Several spans of one kind, told by the longest.
    pub fn spans(code: FindingCode, spans: &[Interval]) -> Option<(Self, Interval)> {
        let longest = *spans.iter().reduce(|a, b| if b.duration_ms > a.duration_ms { b } else { a })?;
        let figures = [
            ("count", Some(spans.len() as f64)),
            ("longestMs", Some(longest.duration_ms.0)),
            ("atMs", Some(longest.at_ms.0)),
        ];
        Some((Self::new(code, spans.iter().map(|span| span.duration_ms.0).sum(), &figures), longest))
    }

    pub fn figure(&mut self, name: &str, figure: Option<f64>) {
        if let Some(figure) = figure {
            self.finding.evidence.insert(name.to_owned(), Evidence::Number(Millis(figure).rounded().0));
        }
    }

    pub fn text(&mut self, name: &str, text: &str) {
        if !text.is_empty() {
            self.finding.evidence.insert(name.to_owned(), Evidence::Text(text.to_owned()));
        }
    }

    /// Names the script behind a span, where the page's work took most of it.
    pub fn blame(&mut self, thread: &MainThread, start: Millis, end: Millis) {
        if thread.was_mostly_blocked(start, end) {
            self.name_script(thread, start, end);
        }
    }

    pub fn name_script(&mut self, thread: &MainThread, start: Millis, end: Millis) {
        let Some(script) = thread.culprit(start, end) else { return };
        self.text("script", &script.url);
        self.text("function", &script.function);
        for (name, figure) in
            [("position", script.position), ("line", script.line), ("column", script.column)]
        {
            self.figure(name, figure);
        }
    }

    /// Makes this a symptom of another finding, which then comes first and alone gives advice.
    pub fn follow(&mut self, cause: &mut Self) {
        let code = match cause.finding.code {
            FindingCode::ProxyBuffering => "proxy-buffering",
            FindingCode::ProxyCompression => "proxy-compression",
            FindingCode::ScreenFreeze => "screen-freeze",
            _ => "busy-main-thread",
        };
        self.text("cause", code);
        cause.cost_ms = cause.cost_ms.max(self.cost_ms);
    }
}

pub(super) fn phase_ms(report: &Report, name: Phase) -> f64 {
    report.diagnosis.phases.iter().find(|phase| phase.name == name).map_or(0.0, |phase| phase.duration_ms.0)
}

/// A span in which the page was frozen is nobody's fault.
pub(super) fn was_awake(thread: &MainThread, start: Option<Millis>, end: Option<Millis>) -> bool {
    start.zip(end).is_none_or(|(start, end)| frozen_time(thread, start, end) == Millis::ZERO)
}

fn page_work(report: &Report, thread: &MainThread) -> Option<Found> {
    let (action, duration) = (report.timing.user_action_ms?, phase_ms(report, Phase::Page));
    let mut found = Found::lasting(FindingCode::PageWork, "pageMs", duration);
    found.blame(thread, action, action + Millis(duration));
    (duration >= NOTICEABLE_MS && was_awake(thread, Some(action), Some(Millis::ZERO))).then_some(found)
}

fn cold_connection(report: &Report) -> Option<Found> {
    let network = &report.network;
    let [connect, dns, tls] =
        [network.connect_ms, network.dns_ms, network.tls_ms].map(|time| time.map(|time| time.0));
    let cost = connect? + dns?;
    let figures = [("connectMs", connect), ("dnsMs", dns), ("tlsMs", tls)];
    (cost >= COLD_CONNECTION_MS).then(|| Found::new(FindingCode::ColdConnection, cost, &figures))
}

/// The longest step, if it is a large part of the wait. One that ran several times took their sum.
fn slow_backend_step(report: &Report) -> Option<Found> {
    let timing = &report.timing;
    let wait = timing.first_answer_ms.or(timing.first_output_ms).or(timing.end_ms)?.0;
    let steps = report.network.server_timing.as_ref()?;
    let total =
        |name: &str| steps.iter().filter(|step| step.name == name).map(|step| step.duration_ms.0).sum();
    let (name, duration): (&str, f64) = steps
        .iter()
        .map(|step| (&step.name[..], total(&step.name)))
        // `total` is the usual name for all the steps together, and a step longer than the wait was no part of it.
        .filter(|(name, duration)| !name.eq_ignore_ascii_case("total") && *duration <= wait)
        .reduce(|a, b| if b.1 > a.1 { b } else { a })?;
    let mut found = Found::lasting(FindingCode::SlowBackendStep, "durationMs", duration);
    found.text("name", name);
    (duration >= NOTICEABLE_MS.max(wait * LARGE_PART)).then_some(found)
}

/// The part of the wait for the first output that went into hidden reasoning, at the answer's rate.
fn hidden_reasoning_ms(report: &Report, opinion: &SecondOpinion) -> Option<f64> {
    if opinion.hidden_tokens.0 == 0 {
        return Some(0.0);
    }
    let needed = f64::from(opinion.hidden_tokens.0) * 1000.0 / report.speed.tokens_per_second?;
    // What went on while a summary was streamed has a phase of its own.
    Some((needed - phase_ms(report, Phase::Reasoning)).max(0.0).min(phase_ms(report, Phase::Server)))
}

fn long_reasoning(report: &Report, opinion: &SecondOpinion) -> Option<Found> {
    let (tokens, duration) = match report.tokens.reasoning.filter(|tokens| tokens.0 > 0) {
        Some(streamed) => (streamed, phase_ms(report, Phase::Reasoning)),
        None => (report.tokens.provider?.reasoning?, hidden_reasoning_ms(report, opinion)?),
    };
    let figures = [("reasoningMs", Some(duration)), ("reasoningTokens", Some(tokens.0.into()))];
    (duration >= LONG_MS).then(|| Found::new(FindingCode::LongReasoning, duration, &figures))
}

/// The prompt is blamed only for time that neither a step of the backend nor hidden reasoning explains.
fn costly_prompt(report: &Report, opinion: &SecondOpinion, step_ms: f64) -> Option<Found> {
    let server = phase_ms(report, Phase::Server);
    let reading = match report.server.and_then(|server| server.prompt_ms) {
        Some(stated) => stated.0.min(server),
        None => server - step_ms - hidden_reasoning_ms(report, opinion)?,
    };
    let provider = report.tokens.provider.unwrap_or_default();
    let none_found = provider.cache_write.map(|_| 0.0);
    let cached = provider.cached_input.map(|tokens| f64::from(tokens.0)).or(none_found);
    let prompt = f64::from(provider.total_input.or(report.tokens.prompt)?.0);
    let is_uncached = prompt >= CACHEABLE_PROMPT_TOKENS && cached.is_some_and(|cached| cached * 2.0 < prompt);
    let code = if is_uncached { FindingCode::UncachedPrompt } else { FindingCode::LongPrompt };
    let figures = [("promptTokens", Some(prompt)), ("cachedTokens", cached), ("serverMs", Some(server))];
    (reading >= LONG_MS.max(server * LARGE_PART) && (is_uncached || prompt >= LONG_PROMPT_TOKENS))
        .then(|| Found::new(code, reading, &figures))
}

fn count_mismatch(opinion: &SecondOpinion) -> Option<Found> {
    let (ours, billed) = opinion.mismatch?;
    let figures = [("tokens", Some(ours.0.into())), ("providerTokens", Some(billed.0.into()))];
    Some(Found::new(FindingCode::CountMismatch, 0.0, &figures))
}

fn proxy(report: &Report, pattern: &Pattern) -> Option<Found> {
    let compressed = report.network.compressed == Some(true);
    let code = if compressed { FindingCode::ProxyCompression } else { FindingCode::ProxyBuffering };
    let figures = [
        ("bursts", Some(pattern.bursts as f64)),
        ("eventsPerBurst", Some(f64::from(pattern.events) / pattern.bursts as f64)),
        ("longestSilenceMs", Some(pattern.longest_silence.0)),
    ];
    (pattern.delivery == Delivery::Buffered).then(|| Found::new(code, pattern.longest_silence.0, &figures))
}

/// Findings that cost the same stay in the order of the path, from the user's action to the screen.
pub fn findings(
    report: &Report,
    pattern: &Pattern,
    opinion: &SecondOpinion,
    surroundings: &Surroundings,
) -> Vec<Finding> {
    let (timing, thread) = (&report.timing, &surroundings.main_thread);
    let was_awake_until = |end| was_awake(thread, Some(Millis::ZERO), end);
    let step = slow_backend_step(report);
    let step_ms = step.as_ref().map_or(0.0, |step| step.cost_ms);
    let mut proxy = proxy(report, pattern);
    let mut stall = Found::spans(FindingCode::Stall, &report.cadence.stalls).map(|(found, _)| found);
    if let (Some(stall), Some(proxy)) = (&mut stall, &mut proxy) {
        stall.follow(proxy);
    }
    let on_the_way = [
        page_work(report, thread),
        cold_connection(report),
        step,
        costly_prompt(report, opinion, step_ms).filter(|_| was_awake_until(timing.first_output_ms)),
        long_reasoning(report, opinion).filter(|_| was_awake_until(timing.first_answer_ms)),
        count_mismatch(opinion),
        proxy,
        stall,
    ];
    let mut ordered: Vec<Found> = Vec::new();
    for found in on_the_way.into_iter().chain(screen_findings(report, surroundings)).flatten() {
        ordered.insert(ordered.iter().take_while(|other| other.cost_ms >= found.cost_ms).count(), found);
    }
    ordered.into_iter().map(|found| found.finding).collect()
}
