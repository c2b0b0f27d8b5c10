use js_sys::Promise;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortSignal, Request, RequestInit, Response, Window};

wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

pub const ANSWER: &str = "Grüße aus 東京, where the sky is as blue as it is anywhere else.";

pub fn window() -> Window {
    web_sys::window().unwrap()
}

pub fn now() -> f64 {
    window().performance().unwrap().now()
}

pub async fn sleep(ms: i32) {
    let mut wake =
        |resolve, _| _ = window().set_timeout_with_callback_and_timeout_and_arguments_0(&resolve, ms);
    JsFuture::from(Promise::new(&mut wake)).await.unwrap();
}

pub fn url(path: &str) -> String {
    [option_env!("MODEL_ORIGIN").unwrap_or("MODEL_ORIGIN is not set"), path].concat()
}

pub fn post_with(path: &str, signal: Option<&AbortSignal>) -> Request {
    let init = RequestInit::new();
    init.set_method("POST");
    init.set_body(&r#"{"model":"asked-for","messages":[{"role":"user","content":"Say hello"}]}"#.into());
    init.set_signal(signal);
    Request::new_with_str_and_init(&url(path), &init).unwrap()
}

pub fn post(path: &str) -> Request {
    post_with(path, None)
}

/// Waits until the server has seen the connection of the request to `path` close.
pub async fn hung_up(path: &str) {
    let asked = window().fetch_with_str(&url(&format!("/hung-up?path={path}")));
    assert_eq!(Response::from(JsFuture::from(asked).await.unwrap()).status(), 200);
}

/// Has the npm package measure this page's next turn. The promise gives its report.
pub async fn measure_with_package() -> Promise {
    let start = js_sys::Function::new_with_args(
        "dist",
        "return Promise.all([import(dist + 'index.js'), import(dist + 'recorder.js')]).then(async ([library]) => {
            // This loads the engine.
            await library.start({ tokenizer: 'estimate' }).end();
            const { promise, resolve } = Promise.withResolvers();
            promise.then(library.observe(resolve, { tokenizer: 'estimate', match: '/answer' }));
            library.startTurn();
            return [promise];
        })",
    );
    let started = Promise::from(start.call1(&window(), &url("/dist/").into()).unwrap());
    js_sys::Array::from(&JsFuture::from(started).await.unwrap()).get(0).into()
}
