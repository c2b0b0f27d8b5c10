//! Puts the parts of a report together.

use super::chunks::{Chunk, chunks, total_tokens};
use super::counting::{Counts, TokenEnds, count};
use super::on_screen::Arrivals;
use super::phases::{Milestones, dominant_phase, phases, rating};
use super::second_opinion::{SecondOpinion, second_opinion};
use super::trace::trace_chunks;
use super::{Meter, Sight, Surroundings, cadence::cadence, delivery, findings::findings, generation, speed};
use crate::limits::{Limit, TRACE_ENTRIES};
use crate::report::*;

impl Meter {
    /// The report so far. `token_ends` answers [`Meter::texts_to_count`]; with none, tokens are estimated.
    ///
    /// What only names the request (its id, URL, labels and the like) is left empty for the caller.
    pub fn report(&self, surroundings: &Surroundings, token_ends: &[TokenEnds]) -> Report {
        let transcript = &self.transcript;
        let output = &transcript.output;
        let (outcome, error_kind) = self.outcome_and_error();
        let counts = count(output, self.prompt.as_deref(), token_ends);
        let main_thread = &surroundings.main_thread;
        let mut chunks = chunks(output, &counts.by_piece);
        let opinion = second_opinion(transcript, counts.by_kind, &chunks, outcome == Outcome::Complete);
        let server = transcript.server;
        let server_rate = server.and_then(|server| server.tokens_per_second);
        generation::keep_only_generation(&mut chunks, &opinion, server_rate, &main_thread.frozen);
        let is_speculative = transcript.is_speculative;
        let pattern = delivery::pattern(
            &chunks,
            &delivery::Context {
                main_thread,
                server,
                headers_at: self.headers_at,
                reads_bytes: self.reads_bytes,
                is_speculative,
                is_spoken: self.has_audio(),
            },
        );
        let timing = self.timing(surroundings, outcome);
        let speed_context = speed::Context {
            pattern: &pattern,
            first_event: transcript.first_event_at,
            end: timing.end_ms,
            opinion: &opinion,
            main_thread,
            reads_bytes: self.reads_bytes,
        };
        let shown = surroundings.shown().filter(|_| !output.is_cut);
        let arrivals = Arrivals::new(output, &counts.by_piece);
        let milestones = Milestones {
            first_request: surroundings.place.map(|place| place.first_request),
            sent_at: surroundings.connection.sent_at,
            broke_off_at: timing.end_ms.filter(|_| {
                !matches!(outcome, Outcome::Complete | Outcome::Unknown) && !self.is_unreadable()
            }),
        };
        let mut report = Report {
            schema: SCHEMA,
            version: env!("CARGO_PKG_VERSION").to_owned(),
            id: String::new(),
            started_at: 0.0,
            labels: Default::default(),
            simulated: false,
            turn: surroundings.place.map(|place| Turn {
                id: String::new(),
                index: place.index,
                role: place.role,
            }),
            outcome,
            error_kind,
            gave_up: Wait {
                outcome,
                was_shown: timing.first_visible_ms.is_some() || self.has_audio(),
                has_answer: timing.first_answer_ms.is_some(),
                visible_unavailable: timing.visible_unavailable,
            }
            .was_given_up(),
            finish_reason: transcript.finish_reason,
            request: Request {
                transport: Transport::Recording,
                url: None,
                status: self.status,
                format: self.format(),
                model: transcript.model.clone().or_else(|| self.requested_model.clone()),
                requested_model: self.requested_model.clone(),
                response_id: transcript.response_id.clone(),
                more_choices: transcript.more_choices,
            },
            tokens: self.tokens(&counts, &chunks, &opinion),
            tool_calls: transcript.tool_calls,
            speed: speed::speed(&chunks, &speed_context),
            cadence: cadence(&chunks, timing.first_answer_ms, surroundings.thresholds, main_thread),
            screen: shown.map(|shown| arrivals.screen(shown, main_thread)),
            diagnosis: diagnosis(&timing, &milestones, pattern.delivery),
            network: surroundings.connection.network.clone(),
            server,
            page: Page::default(),
            limits: transcript.limits.clone(),
            trace: self.trace(
                &timing,
                outcome,
                &counts,
                shown.map(|shown| arrivals.painted(shown)).unwrap_or_default(),
            ),
            timing,
        };
        if output.pieces.len() > TRACE_ENTRIES {
            report.limits.push(Limit::Trace);
        }
        if !transcript.backend_steps.is_empty() {
            report.network.server_timing.get_or_insert_default().extend_from_slice(&transcript.backend_steps);
        }
        report.diagnosis.findings = findings(&report, &pattern, &opinion, surroundings);
        report
    }

    fn timing(&self, surroundings: &Surroundings, outcome: Outcome) -> Timing {
        let output = &self.transcript.output;
        let mut marks = self.marks.clone();
        if let Some(at) = self.transcript.first_audio_at {
            marks.entry("first-audio".to_owned()).or_insert(at);
        }
        Timing {
            user_action_ms: surroundings.place.map(|place| place.action),
            headers_ms: self.headers_at,
            first_byte_ms: self.first_byte_at,
            first_output_ms: output.pieces.first().map(|piece| piece.at).or(output.first_tool_call_at()),
            first_reasoning_ms: output.channel(OutputKind::Reasoning).first_at,
            first_tool_call_ms: output.first_tool_call_at(),
            first_answer_ms: self.first_answer_at(),
            first_sentence_ms: output.first_sentence_at(outcome == Outcome::Complete),
            first_visible_ms: surroundings.first_visible(),
            last_output_ms: output.pieces.last().map(|piece| piece.at).or(output.first_tool_call_at()),
            last_visible_ms: surroundings.shown().and_then(|shown| shown.last).filter(|_| !output.is_cut),
            end_ms: self.end.map(|(at, _)| at),
            visible_latency_ms: surroundings.visible_latency(),
            visible_unavailable: match surroundings.sight {
                Sight::Seen(_) => None,
                Sight::Unseen(VisibleUnavailable::NoPage) => Some(VisibleUnavailable::NoPage),
                Sight::Unseen(_) if self.first_answer_at().is_none() => Some(VisibleUnavailable::NoAnswer),
                Sight::Unseen(reason) => Some(reason),
            },
            tool_waits: output.waits.for_tools.clone(),
            model_waits: output.waits.for_model.clone(),
            marks,
        }
    }

    fn tokens(&self, counts: &Counts, chunks: &[Chunk], opinion: &SecondOpinion) -> Tokens {
        // The provider billed an answer, and none of it was found.
        let was_missed = chunks.is_empty() && opinion.mismatch.is_some();
        let is_known =
            !was_missed && !self.is_unreadable() && !self.transcript.limits.contains(&Limit::Streams);
        let of = |kind: OutputKind| is_known.then_some(counts.by_kind[kind as usize]);
        let written =
            counts.by_kind[OutputKind::Answer as usize] + counts.by_kind[OutputKind::ToolCall as usize];
        Tokens {
            source: counts.source,
            answer: of(OutputKind::Answer),
            reasoning: of(OutputKind::Reasoning),
            tool_arguments: of(OutputKind::ToolCall),
            output: is_known.then(|| total_tokens(chunks)),
            first_chunk: is_known.then(|| chunks.first().map(|chunk| chunk.tokens).unwrap_or_default()),
            prompt: counts.prompt,
            provider: self.transcript.usage.map(|usage| usage.with_totals(self.format(), written)),
        }
    }

    fn trace(&self, timing: &Timing, outcome: Outcome, counts: &Counts, painted: Vec<Painted>) -> Trace {
        let output = &self.transcript.output;
        Trace {
            schema: SCHEMA,
            headers_ms: timing.headers_ms,
            end_ms: timing.end_ms,
            outcome,
            chunks: trace_chunks(output, &counts.by_piece),
            tool_waits: timing.tool_waits.clone(),
            painted,
            simulated: false,
        }
    }
}

fn diagnosis(timing: &Timing, milestones: &Milestones, delivery: Delivery) -> Diagnosis {
    let has_page = timing.visible_unavailable != Some(VisibleUnavailable::NoPage);
    Diagnosis {
        delivery,
        rating: if has_page { timing.visible_latency_ms } else { timing.first_answer_ms }.map(rating),
        phases: phases(timing, milestones),
        dominant_phase: dominant_phase(timing, milestones),
        findings: Vec::new(),
    }
}
