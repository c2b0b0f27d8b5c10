//! What the browser says of the page as a whole: its requests, long frames and shifts, and being hidden or closed.

use super::globals::{now, text_at};
use super::host::Host;
use crate::session::{Fact, PageState};
use crate::units::Millis;
use gloo_events::EventListener;
use js_sys::{Array, Date, Intl};
use serde::Deserialize;
use serde_wasm_bindgen::from_value;
use wasm_bindgen::prelude::*;
use web_sys::{PerformanceObserver, PerformanceObserverEntryList, PerformanceObserverInit, window};

const WORK: &str = "long-animation-frame";
const SHIFT: &str = "layout-shift";
const RESOURCE: &str = "resource";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(thread_local_v2, js_namespace = PerformanceObserver, js_name = supportedEntryTypes)]
    static ENTRY_TYPES: Array;
}

thread_local! {
    static VISIT: String = format!("{:016x}", (js_sys::Math::random() * u64::MAX as f64) as u64);
}

fn is_reported(entry_type: &str) -> bool {
    ENTRY_TYPES.with(|types| types.includes(&entry_type.into(), 0))
}

pub fn page_state() -> PageState {
    let first_url = window()
        .and_then(|window| text_at(&window.performance()?.get_entries_by_type("navigation"), &["0", "name"]));
    let url = window().and_then(|window| text_at(&window, &["location", "href"]));
    PageState {
        urls: first_url.into_iter().chain(url).collect(),
        // Not `performance.timeOrigin`, which falls behind while a computer sleeps.
        clock_origin: Date::now() - now().0,
        time_zone: text_at(&Intl::DateTimeFormat::default().resolved_options(), &["timeZone"]),
        connection_type: text_at(&js_sys::global(), &["navigator", "connection", "effectiveType"]),
        visit: window().map(|_| VISIT.with(String::clone)).unwrap_or_default(),
        user_agent: window().and_then(|window| text_at(&window, &["navigator", "userAgent"])),
        reports_work: is_reported(WORK),
        reports_shifts: is_reported(SHIFT),
        ..PageState::default()
    }
}

pub struct PageWatch {
    host: Host,
    observer: PerformanceObserver,
    _on_entries: Closure<dyn FnMut(PerformanceObserverEntryList)>,
    _listeners: Option<[EventListener; 2]>,
}

impl PageWatch {
    pub fn new(host: &Host) -> Self {
        let on_entries = Closure::<dyn FnMut(_)>::new({
            let host = host.clone();
            move |list: PerformanceObserverEntryList| record(&host, list.get_entries())
        });
        let observer = PerformanceObserver::new(on_entries.as_ref().unchecked_ref()).unwrap_throw();
        let types = [RESOURCE, WORK, SHIFT].into_iter().filter(|name| is_reported(name));
        observer.observe(&PerformanceObserverInit::new(&types.map(JsValue::from).collect::<Array>()));
        Self { host: host.clone(), observer, _on_entries: on_entries, _listeners: listen(host) }
    }

    /// The browser may hold entries back until it is idle.
    pub fn flush(&self) {
        record(&self.host, self.observer.take_records());
    }
}

impl Drop for PageWatch {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}

/// A page that is hidden or closing may get no further task, so its reports are made at once.
fn listen(host: &Host) -> Option<[EventListener; 2]> {
    let (window, document) = (window()?, window()?.document()?);
    host.observe(now(), Fact::Hidden(document.hidden()));
    let tell = |fact: Box<dyn Fn() -> Fact>| {
        let host = host.clone();
        move |_: &_| {
            host.observe(now(), fact());
            host.step();
        }
    };
    Some([
        EventListener::new(
            &window,
            "visibilitychange",
            tell(Box::new(move || Fact::Hidden(document.hidden()))),
        ),
        EventListener::new(&window, "pagehide", tell(Box::new(|| Fact::Closing))),
    ])
}

/// What every entry has, and what a layout shift adds.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Entry {
    entry_type: String,
    start_time: Millis,
    value: f64,
    had_recent_input: bool,
}

fn record(host: &Host, entries: Array) {
    for object in entries {
        let entry: Entry = from_value(object.clone()).unwrap_or_default();
        let fact = match &*entry.entry_type {
            RESOURCE => Fact::Resource(from_value(object).unwrap_or_default()),
            WORK => Fact::LongFrame(from_value(object).unwrap_or_default()),
            SHIFT if !entry.had_recent_input => Fact::Shifted(entry.value),
            _ => continue,
        };
        host.observe(entry.start_time, fact);
    }
}
