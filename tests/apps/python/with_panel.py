import panel as pn
from model import drafts

# The lines from docs/install.md go here.


async def reply(question):
    async for _, answer in drafts(question):
        if answer:
            yield answer


pn.chat.ChatInterface(callback=reply).servable()
