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
        if kind != ToolCall {
            out.memory.in_house_call &= new.is_empty();
        } else if text.is_empty() || (!out.memory.in_house_call && !new.is_empty()) {
            out.memory.in_house_call = true;
            out.tool_call();
        }
        out.plain(kind, new);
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
