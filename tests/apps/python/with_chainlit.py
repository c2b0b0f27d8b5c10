import chainlit
from model import pieces


@chainlit.on_message
async def on_message(question):
    message = chainlit.Message("")
    step = chainlit.Step("Reasoning", default_open=True)
    async for thought, answer in pieces(question.content):
        await (step.stream_token(thought) if thought else message.stream_token(answer))
    await message.send()
