"""The paced model, as the Python apps ask it."""

from openai import AsyncOpenAI


async def pieces(question):
    """Pairs of a piece of reasoning and a piece of the answer, one of which is empty."""
    messages = [{"role": "user", "content": question}]
    stream = await AsyncOpenAI().chat.completions.create(model="test-model", messages=messages, stream=True)
    async for chunk in stream:
        delta = chunk.choices[0].delta
        pair = getattr(delta, "reasoning_content", ""), delta.content or ""
        if any(pair):
            yield pair


async def drafts(question):
    """The reasoning and the answer so far, after each piece."""
    thought = answer = ""
    async for more_thought, more_answer in pieces(question):
        thought += more_thought
        answer += more_answer
        yield thought, answer
