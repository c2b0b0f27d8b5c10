//! House formats, as the user's `extract` or `start()` gives them.

use super::{Event, Extracted, Output};
use crate::report::OutputKind::{Answer, Reasoning, ToolCall};
use crate::report::ProviderTokens;

pub fn read(message: &Extracted, out: &mut Output) {
    out.emit(Event::Frame);
    for (kind, text) in
        [(Reasoning, &message.reasoning), (Answer, &message.answer), (ToolCall, &message.tool_call)]
    {
        let Some(text) = text else { continue };
        let new = if message.cumulative { out.unsent(kind, text) } else { text };
        if kind == ToolCall {
            read_call(new, text.is_empty(), out);
        } else if !new.is_empty() {
            out.memory.open_arguments = None;
            out.plain(kind, new);
        }
    }
    let (input, output) = (message.input_tokens, message.output_tokens);
    out.tokens(ProviderTokens { input, output, ..ProviderTokens::default() });
    if message.error {
        out.error();
    }
    if message.done {
        out.done();
    }
}

fn read_call(arguments: &str, announced: bool, out: &mut Output) {
    if announced || (out.memory.open_arguments.is_none() && !arguments.trim_ascii().is_empty()) {
        out.tool_call();
    }
    let was_open = out.memory.open_arguments.is_some();
    out.plain(ToolCall, arguments);
    if was_open && out.memory.open_arguments.is_none() {
        out.tool_wait();
    }
}
