import os

from model import drafts
from nicegui import app, ui

# The lines from docs/install.md go here.


def page():
    conversation = ui.column()

    async def ask(event):
        question = event.sender.value
        event.sender.set_value("")
        with conversation:
            ui.chat_message(question, sent=True)
            with ui.chat_message():
                markdown = ui.markdown()
        async for _, answer in drafts(question):
            markdown.set_content(answer)

    with ui.footer():
        ui.input("Question").on("keydown.enter", ask)


ui.run(page, host="127.0.0.1", port=int(os.environ["PORT"]), show=False, reload=False)
