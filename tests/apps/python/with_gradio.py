import gradio as gr
from model import drafts


async def reply(question, _history):
    async for thought, answer in drafts(question):
        messages = [gr.ChatMessage(thought, metadata={"title": "Reasoning"}), gr.ChatMessage(answer)]
        yield [message for message in messages if message.content]


demo = gr.ChatInterface(reply)
# The lines from docs/install.md go here.
