//! Records the frames in which one element's text changes, or the user does something.

use super::element_text::ElementText;
use super::globals::{called_back, now};
use super::host::Host;
use crate::session::Fact;
use crate::units::Millis;
use futures_channel::mpsc::{UnboundedReceiver, UnboundedSender, unbounded};
use futures_util::{FutureExt, StreamExt};
use gloo_events::{EventListener, EventListenerOptions};
use std::cell::Cell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{
    Element, Event, MessageChannel, MutationObserver, MutationObserverInit, ResizeObserver, Window,
};

/// The page may start a long task between the paint and our message. That is no part of the frame.
const LONGEST_PAINT: Millis = Millis(40.0);

pub struct ScreenWatch {
    frames: UnboundedSender<()>,
    observer: MutationObserver,
    _on_mutation: Closure<dyn FnMut()>,
    _listeners: [EventListener; 5],
}

impl ScreenWatch {
    pub fn new(host: &Host, element: &Element) -> Self {
        let window = web_sys::window().unwrap_throw();
        let (frames, requests) = unbounded();
        let input_at = Rc::new(Cell::new(None));

        let listeners = ["keydown", "pointerdown", "wheel", "touchmove", "scroll"].map(|name| {
            let (host, frames, input_at) = (host.clone(), frames.clone(), input_at.clone());
            let options = EventListenerOptions::run_in_capture_phase();
            EventListener::new_with_options(&window, name, options, move |event: &Event| {
                let at = Millis(event.time_stamp());
                match name {
                    "keydown" | "pointerdown" => input_at.set(input_at.get().or(Some(at))),
                    "wheel" | "touchmove" => host.observe(at, Fact::Scrolled),
                    _ => {}
                }
                _ = frames.unbounded_send(());
            })
        });
        let on_mutation = Closure::<dyn FnMut()>::new({
            let frames = frames.clone();
            move || _ = frames.unbounded_send(())
        });
        let observer = MutationObserver::new(on_mutation.as_ref().unchecked_ref()).unwrap_throw();
        let kinds = MutationObserverInit::new();
        kinds.set_subtree(true);
        kinds.set_child_list(true);
        kinds.set_character_data(true);
        observer.observe_with_options(element, &kinds).unwrap_throw();

        spawn_local(record_frames(host.clone(), window, ElementText::new(element), input_at, requests));
        Self { frames, observer, _on_mutation: on_mutation, _listeners: listeners }
    }

    pub fn request_frame(&self) {
        _ = self.frames.unbounded_send(());
    }
}

impl Drop for ScreenWatch {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}

async fn record_frames(
    host: Host,
    window: Window,
    mut text: ElementText,
    input_at: Rc<Cell<Option<Millis>>>,
    mut requests: UnboundedReceiver<()>,
) {
    let (mut wants_next, mut has_shown) = (false, false);
    while wants_next || requests.next().await.is_some() {
        after_layout(&window).await;
        while let Some(Some(())) = requests.next().now_or_never() {}
        let mut at = now();
        if let Some(input_at) = input_at.take() {
            host.observe(at, Fact::Responded(input_at));
        }
        let changes = text.read(&window);
        // Text that has changed may well change in the next frame's callbacks, and hidden text may fade in.
        wants_next = (!changes.is_empty() || text.is_waiting) && !host.is_idle();
        if !has_shown && changes.iter().any(|change| change.is_in_view) {
            has_shown = true;
            after_paint().await;
            at = now().min(at + LONGEST_PAINT);
        }
        if !changes.is_empty() {
            host.observe(at, Fact::Frame(changes));
        }
    }
}

/// A resize observer first reports after every frame callback and after layout, so it sees what will be painted.
async fn after_layout(window: &Window) {
    // Observing starts inside a frame callback, since starting in the page's own resize callback raises an error.
    called_back(|callback| _ = window.request_animation_frame(callback)).await;
    let Some(root) = window.document().and_then(|document| document.document_element()) else { return };
    let mut observer = None;
    called_back(|callback| observer.insert(ResizeObserver::new(callback).unwrap_throw()).observe(&root))
        .await;
    observer.iter().for_each(ResizeObserver::disconnect);
}

async fn after_paint() {
    let channel = MessageChannel::new().unwrap_throw();
    called_back(|callback| {
        channel.port1().set_onmessage(Some(callback));
        _ = channel.port2().post_message(&JsValue::NULL);
    })
    .await;
    channel.port1().close();
}
