//! The text of a request's messages.

use serde_json::{Value, json};
use streamgauge::dialect::prompt_texts;

fn texts(request: Value) -> Vec<String> {
    prompt_texts(&request.to_string()).unwrap_or_default()
}

#[test]
fn every_request_shape_gives_its_messages() {
    let image = "data:image/png;base64,AAAA";
    let requests = [
        json!({ "messages": [{ "role": "system", "content": "Be brief" }, { "content": [{ "type": "text", "text": "Hé" }, { "type": "image_url", "image_url": { "url": image } }] }] }),
        json!({ "system": [{ "type": "text", "text": "Be brief" }], "messages": [{ "content": [{ "type": "image", "source": { "data": image } }, { "type": "text", "text": "Hé" }] }] }),
        json!({ "instructions": "Be brief", "input": [{ "role": "user", "content": [{ "type": "input_text", "text": "Hé" }] }] }),
        json!({ "instructions": "Be brief", "input": "Hé", "text": { "format": { "type": "text" } }, "prompt": { "id": "p1" } }),
        json!({ "systemInstruction": { "parts": [{ "text": "Be brief" }] }, "contents": [{ "parts": [{ "text": "Hé" }, { "inlineData": { "data": image } }] }] }),
        json!({ "system": "Be brief", "prompt": "Hé", "images": [image] }),
        json!({ "chat_history": [{ "role": "SYSTEM", "message": "Be brief" }], "message": "Hé" }),
        json!({ "messages": [{ "content": "Be brief", "parts": [{ "type": "text", "text": "Be brief" }] }, { "parts": [{ "type": "file", "url": image }, { "type": "text", "text": "Hé" }] }] }),
        json!({ "input": { "messages": [{ "type": "system", "content": "Be brief" }, { "type": "human", "content": "Hé" }] } }),
        json!({ "history": ["Be brief"], "inputs": {}, "query": "Hé" }),
    ];
    for request in requests {
        assert_eq!(texts(request.clone()), ["Be brief", "Hé"], "{request}");
    }
}

#[test]
fn tool_calls_and_results_are_text_too() {
    let (asked, told) = (json!({ "city": "Oslo" }), json!({ "celsius": 3 }));
    let (asked_text, told_text) = (asked.to_string(), told.to_string());
    let histories = [
        json!([{ "content": null, "tool_calls": [{ "function": { "arguments": asked_text } }] }, { "content": told_text }]),
        json!([{ "content": [{ "type": "tool_use", "input": asked }] }, { "content": [{ "type": "tool_result", "content": told_text }] }]),
        json!([{ "type": "function_call", "arguments": asked_text }, { "output": [{ "type": "input_text", "text": told_text }, { "type": "input_image", "image_url": "x" }] }]),
        json!([{ "parts": [{ "functionCall": { "args": asked } }] }, { "parts": [{ "functionResponse": { "response": told } }] }]),
        json!([{ "content": [{ "toolUse": { "input": asked } }] }, { "content": [{ "toolResult": { "content": [{ "json": told }] } }] }]),
        json!([{ "parts": [{ "type": "tool-weather", "input": asked, "output": told }] }]),
    ];
    for messages in histories {
        assert_eq!(
            texts(json!({ "messages": messages })).join("\n"),
            format!("{asked}\n{told}"),
            "{messages}"
        );
    }
}

#[test]
fn a_body_without_text_has_no_prompt() {
    for body in
        ["", "prompt=Hi", "[]", "\"Hi\"", "{}", r#"{"prompt":[1,2,3]}"#, r#"{"messages":[{"content":""}]}"#]
    {
        assert_eq!(prompt_texts(body), None, "{body}");
    }
}
