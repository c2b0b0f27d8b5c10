//! What the page as a whole went through: being hidden, busy or frozen, and what the browser measured of it.

use super::deadlines::{AT_ONCE, SOON};
use super::long_frames::is_ours;
use super::privacy::public_script;
use super::{Fact, Headers, PageState};
use crate::limits::PAGE_ENTRIES;
use crate::meter::{Culprit, LONG_WORK, MainThread, ResourceTiming, Script, Surroundings, read_steps};
use crate::report::{Interval, Report};
use crate::units::Millis;

/// A step that comes this late shows that the thread did not run. It does not show why.
const LATE: Millis = AT_ONCE;
/// Scripts this close together held the thread as one.
const SAME_BLOCK: Millis = Millis(5.0);
const FOR_EVER: Millis = Millis(1e15);
/// The windows of Cumulative Layout Shift.
const SHIFT_GAP: Millis = Millis(1000.0);
const SHIFT_WINDOW: Millis = Millis(5000.0);
/// The browser starts a request within this of the page's call; its clock may be a step behind ours.
const RESOURCE_START: std::ops::RangeInclusive<f64> = -2.0..=50.0;
const RESOURCE_DISTANCE: f64 = 1000.0;
/// A busy page hears of an end late by any amount, so more than this says nothing of whose entry it is.
const HEARD_LATE: f64 = 10.0;
const MOST_URLS: usize = 64;

#[derive(Default)]
pub struct Page {
    pub state: PageState,
    /// Every address that the page has had.
    pub urls: Vec<String>,
    now: Millis,
    first_step_at: Option<Millis>,
    expected_step_at: Option<Millis>,
    watching_since: Option<Millis>,
    overflows: Vec<Millis>,
    scrolls: Vec<Millis>,
    hidden: Vec<Interval>,
    /// When the thread did not run, for any reason.
    holds: Vec<Interval>,
    /// When the page's own work held it, in order.
    work: Vec<Culprit>,
    cheapest_first_updates: Option<Millis>,
    shifts: Vec<(Millis, f64)>,
    inputs: Vec<Interval>,
    resources: Vec<ResourceTiming>,
}

fn keep<T>(list: &mut Vec<T>, entry: T) {
    if list.len() == PAGE_ENTRIES {
        list.drain(..PAGE_ENTRIES / 2);
    }
    list.push(entry);
}

impl Page {
    pub fn take(&mut self, at: Millis, fact: Fact) {
        match fact {
            Fact::Page(state) => {
                let new: Vec<String> =
                    state.urls.iter().filter(|url| !self.urls.contains(url)).cloned().collect();
                // The first stays, since inline scripts have it for their address.
                self.urls.drain(
                    self.urls.len().min(1)
                        ..self.urls.len().saturating_sub(MOST_URLS).max(self.urls.len().min(1)),
                );
                self.urls.extend(new);
                self.state = *state;
            }
            Fact::Hidden(true) if !self.is_hidden() => {
                keep(&mut self.hidden, Interval::between(at, FOR_EVER))
            }
            Fact::Hidden(false) if self.is_hidden() => {
                self.hidden.last_mut().into_iter().for_each(|last| *last = Interval::between(last.at_ms, at));
            }
            Fact::Watching => self.watching_since = self.watching_since.or(Some(at)),
            Fact::Overflow => keep(&mut self.overflows, at),
            Fact::Scrolled => keep(&mut self.scrolls, at),
            Fact::Responded(input) => keep(&mut self.inputs, Interval::between(input, at)),
            Fact::Shifted(score) => keep(&mut self.shifts, (at, score)),
            Fact::LongFrame(frame) => frame.work().into_iter().for_each(|work| self.keep_work(work)),
            Fact::Resource(entry) => keep(&mut self.resources, *entry),
            _ => {}
        }
    }

    /// A frame that drew is reported only once it is on the screen, which may be after later ones that did not.
    fn keep_work(&mut self, work: Culprit) {
        keep(&mut self.work, work);
        for index in (1..self.work.len()).rev() {
            if self.work[index - 1].at <= self.work[index].at {
                break;
            }
            self.work.swap(index - 1, index);
        }
    }

    pub fn exists(&self) -> bool {
        !self.urls.is_empty()
    }

    pub fn now(&self) -> Millis {
        self.now
    }

    /// The thread ran at this time.
    pub fn hear(&mut self, at: Millis) {
        if let Some(expected) = self.expected_step_at.filter(|_| at - self.now > LATE)
            && at - expected > LATE
            // A hidden tab's timers are slowed on purpose.
            && (!self.is_hidden() || at - expected > Millis(1500.0))
        {
            keep(&mut self.holds, Interval::between(self.now, at));
        }
        self.now = self.now.max(at);
    }

    pub fn expect_step(&mut self, now: Millis, at: Option<Millis>) {
        self.first_step_at.get_or_insert(now);
        // After a long sleep nobody is waiting, and how late the step is means nothing.
        self.expected_step_at = at.filter(|&at| at - now <= SOON);
    }

    /// Silence before this says nothing, since nothing could be heard.
    pub fn last_held_until(&self) -> Millis {
        self.holds.last().map_or(Millis(f64::MIN), |hold| hold.end())
    }

    pub fn stop_watching(&mut self, is_idle: bool) {
        self.watching_since = None;
        if is_idle {
            self.hidden.drain(..self.hidden.len().saturating_sub(1));
            (self.overflows, self.scrolls, self.holds, self.work, self.shifts, self.inputs, self.resources) =
                Default::default();
        }
    }

    pub fn was_watched_at(&self, at: Millis) -> bool {
        self.watching_since.is_some_and(|since| since <= at)
    }

    /// Whether some changes were not noted between two moments.
    pub fn has_overflowed(&self, start: Millis, end: Millis) -> bool {
        self.overflows.iter().any(|at| (start..=end).contains(at))
    }

    pub fn has_scrolled(&self, start: Millis, end: Millis) -> bool {
        self.scrolls.iter().any(|at| (start..=end).contains(at))
    }

    pub fn is_hidden(&self) -> bool {
        self.hidden.last().is_some_and(|last| last.end() >= FOR_EVER - LATE)
    }

    /// The first moment between these two at which the tab was hidden.
    pub fn first_hidden(&self, start: Millis, end: Millis) -> Option<Millis> {
        self.hidden
            .iter()
            .find(|hidden| hidden.end() > start && hidden.at_ms <= end)
            .map(|hidden| hidden.at_ms.max(start))
    }

    /// The thread as a request that began at `start` met it, on that request's clock.
    pub fn main_thread(&self, start: Millis) -> MainThread {
        let mut thread =
            MainThread { cheapest_first_updates: self.cheapest_first_updates, ..MainThread::default() };
        for work in self.work.iter().filter(|work| work.at + work.duration > start) {
            let (at, end) = (work.at - start, work.at + work.duration - start);
            match thread.blocks.last_mut() {
                Some(last) if at <= last.end() + SAME_BLOCK => {
                    *last = Interval::between(last.at_ms, end.max(last.end()))
                }
                _ => thread.blocks.push(Interval::between(at, end)),
            }
            thread.scripts.push(Culprit { at, script: self.public(&work.script), ..*work });
        }
        let holds = self.holds.iter().map(|hold| Interval { at_ms: hold.at_ms - start, ..*hold });
        let is_unexplained =
            |hold: &Interval| thread.blocked(hold.at_ms, hold.end()).0.0 * 3.0 < hold.duration_ms.0;
        thread.frozen = holds.filter(|hold| hold.end() > Millis::ZERO).filter(is_unexplained).collect();
        if self.exists() && !self.state.reports_work {
            // Steps that come on time show a free thread. Where several were late, the page may have been busy.
            thread.watched_from = if thread.frozen.len() > 1 {
                FOR_EVER
            } else {
                self.first_step_at.unwrap_or(FOR_EVER) - start
            };
        }
        thread
    }

    /// What a report may say of a script, which is nothing if it is ours.
    fn public(&self, script: &Script) -> Script {
        if is_ours(&script.url, self.state.own_url.as_deref()) {
            return Script::default();
        }
        Script { url: public_script(&script.url, &self.urls), ..script.clone() }
    }

    /// Adds what a response says that the browser's own entries do not.
    pub fn add_response(&self, surroundings: &mut Surroundings, headers: &Headers) {
        // A Resource Timing entry comes late on a busy page, and never for a request that was cancelled.
        let steps = &mut surroundings.connection.network.server_timing;
        if let Some(list) =
            headers.server_timing.as_ref().filter(|_| steps.as_ref().is_none_or(Vec::is_empty))
        {
            read_steps(list, steps.get_or_insert_default());
        }
        let reader = headers.reader.as_ref().map(|reader| self.public(reader)).unwrap_or_default();
        for read in surroundings.main_thread.scripts.iter_mut().filter(|run| run.is_read) {
            read.script = reader.clone();
        }
    }

    /// Keeps what a reply cost to draw, for those that follow to be compared with.
    pub fn remember_cost(&mut self, start: Millis, report: &Report) {
        let cost = report
            .timing
            .visible_latency_ms
            .and_then(|_| self.main_thread(start).cost_of_first_updates(report));
        // Shorter work is not reported, so an answer that seems to have cost nothing may have cost this much.
        if let Some(cost) = cost.map(|(_, most)| most.max(LONG_WORK)) {
            self.cheapest_first_updates =
                Some(self.cheapest_first_updates.map_or(cost, |least| least.min(cost)));
        }
    }

    /// The worst window of shifts between two moments.
    pub fn layout_shift(&self, start: Millis, end: Millis) -> Option<f64> {
        let (mut worst, mut sum) = (0.0, 0.0);
        let mut window: Option<(Millis, Millis)> = None;
        for &(at, score) in self.shifts.iter().filter(|(at, _)| (start..=end).contains(at)) {
            let open = window.filter(|&(first, last)| at - last < SHIFT_GAP && at - first < SHIFT_WINDOW);
            sum = if open.is_some() { sum + score } else { score };
            window = Some((open.map_or(at, |(first, _)| first), at));
            worst = sum.max(worst);
        }
        self.state.reports_shifts.then_some(worst)
    }

    pub fn input_delay(&self, start: Millis, end: Millis) -> Option<Millis> {
        let within = self.inputs.iter().filter(|input| (start..=end).contains(&input.at_ms));
        within.map(|input| input.duration_ms).reduce(Millis::max)
    }

    /// Requests to one URL that began together are told apart by when they ended.
    pub fn resource(&self, url: &str, start: Millis, end: Millis) -> Option<&ResourceTiming> {
        self.find_resource(url, start, end).map(|index| &self.resources[index])
    }

    /// An entry is one request's, so the next to the same URL must not find it.
    pub fn forget_resource(&mut self, url: &str, start: Millis, end: Millis) {
        if let Some(index) = self.find_resource(url, start, end) {
            self.resources.remove(index);
        }
    }

    fn find_resource(&self, url: &str, start: Millis, end: Millis) -> Option<usize> {
        let distance = |entry: &ResourceTiming| {
            (entry.start_time - start).0.abs() + (end - entry.response_end).0.min(HEARD_LATE).abs()
        };
        let is_near = |entry: &ResourceTiming| {
            RESOURCE_START.contains(&(entry.start_time - start).0) && distance(entry) < RESOURCE_DISTANCE
        };
        let candidates =
            self.resources.iter().enumerate().filter(|(_, entry)| is_near(entry) && entry.name == url);
        candidates.min_by(|(_, a), (_, b)| distance(a).total_cmp(&distance(b))).map(|(index, _)| index)
    }
}
