//! One request and its response, as a session's observations.

use super::globals::{fetch, text_at};
use crate::meter::Ending;
use crate::report::Transport;
use crate::session::{ChannelFact, Headers, Opening, Settings};
use gloo_events::EventListener;
use js_sys::{Promise, TypeError, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    AbortController, AbortSignal, ReadableStreamDefaultReader, ReadableStreamReadResult, Request,
    RequestInit, Response,
};

#[derive(Debug)]
pub struct AbortOnDrop {
    controller: AbortController,
    _on_own_abort: EventListener,
}

impl Drop for AbortOnDrop {
    fn drop(&mut self) {
        self.controller.abort();
    }
}

pub fn opening(request: &Request, has_screen: bool) -> Opening {
    Opening {
        has_headers: request.headers().keys().into_iter().next().is_some(),
        is_in_action: has_screen,
        settings: Settings { has_screen, ..Settings::default() },
        ..Opening::new(Transport::Fetch, &request.method(), &request.url())
    }
}

/// Begins to read a copy of the request's body, where that may hold a prompt.
pub fn copy_body(request: &Request) -> Option<JsFuture> {
    let content_type = request.headers().get("content-type").ok()??;
    let is_text = content_type.contains("json") || content_type.contains("text");
    is_text.then(|| request.clone().and_then(|copy| copy.text()))?.ok().map(JsFuture::from)
}

pub async fn text_of(text: JsFuture) -> Option<String> {
    text.await.ok()?.as_string()
}

#[derive(Clone)]
pub struct Exchange {
    response: Promise,
    signal: AbortSignal,
}

impl Exchange {
    pub fn send(request: &Request) -> (Self, AbortOnDrop) {
        let controller = AbortController::new().unwrap_throw();
        let (signal, own_signal) = (controller.signal(), request.signal());
        // `AbortSignal.any` would do this, but Safari has it only from 17.4.
        let pass_on_abort = {
            let (controller, own_signal) = (controller.clone(), own_signal.clone());
            move || controller.abort_with_reason(&own_signal.reason())
        };
        if own_signal.aborted() {
            pass_on_abort();
        }
        let _on_own_abort = EventListener::once(&own_signal, "abort", move |_| pass_on_abort());
        let init = RequestInit::new();
        init.set_signal(Some(&signal));
        // Any option at all makes `fetch` forget these two.
        init.set_referrer(&request.referrer());
        init.set_referrer_policy(request.referrer_policy());
        (Self { response: fetch(request, &init), signal }, AbortOnDrop { controller, _on_own_abort })
    }

    pub async fn response(&self) -> Result<Response, JsValue> {
        Ok(JsFuture::from(self.response.clone()).await?.unchecked_into())
    }

    /// Tells of the response as it comes, to its end. The body of a refusal is left unread.
    pub async fn record(&self, tell: impl Fn(ChannelFact)) {
        let ending = match self.read(&tell).await {
            Ok(()) => Ending::Closed,
            // The signal alone would not tell, since an app that has seen a failure drops the request.
            Err(error) if error.is_instance_of::<TypeError>() || !self.signal.aborted() => Ending::Failed,
            Err(_) => match text_at(&self.signal.reason(), &["name"]).as_deref() {
                Some("TimeoutError") => Ending::TimedOut,
                _ => Ending::Aborted,
            },
        };
        tell(ChannelFact::Ended(ending));
    }

    async fn read(&self, tell: impl Fn(ChannelFact)) -> Result<(), JsValue> {
        let response = self.response().await?;
        tell(ChannelFact::Headers(headers_of(&response)));
        let Some(body) = response.body().filter(|_| response.ok()) else { return Ok(()) };
        let reader = ReadableStreamDefaultReader::new(&body)?;
        loop {
            let read: ReadableStreamReadResult = JsFuture::from(reader.read()).await?.unchecked_into();
            if read.get_done() == Some(true) {
                return Ok(());
            }
            tell(ChannelFact::Bytes(read.get_value().unchecked_into::<Uint8Array>().to_vec()));
        }
    }
}

fn headers_of(response: &Response) -> Headers {
    let header = |name| response.headers().get(name).ok().flatten();
    Headers {
        status: response.status(),
        content_type: header("content-type").unwrap_or_default(),
        content_length: header("content-length"),
        content_encoding: header("content-encoding"),
        is_stream: true,
        is_simulated: header("streamgauge-simulated").is_some(),
        server_timing: header("server-timing"),
        reader: None,
    }
}
