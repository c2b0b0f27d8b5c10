"""A LangChain agent, and a graph of two nodes that speak at once."""

import json

from langchain.agents import create_agent
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessageChunk
from langchain_core.outputs import ChatGenerationChunk
from langgraph.graph import START, MessagesState, StateGraph
from script import SCRIPT, timetable, words


def chunk(**fields):
    return ChatGenerationChunk(message=AIMessageChunk(**{"content": [], **fields}))


def last_chunk(step, reason):
    read, written = SCRIPT["usage"][step]
    usage = {"input_tokens": read, "output_tokens": written, "total_tokens": read + written}
    return chunk(usage_metadata=usage, response_metadata={"finish_reason": reason}, chunk_position="last")


class Model(BaseChatModel):
    says: str = "answer"
    _llm_type = "scripted"

    def bind_tools(self, tools, **options):
        return self

    def _generate(self, *arguments, **options):
        raise NotImplementedError("The scripted model only streams.")

    async def _astream(self, messages, *arguments, **options):
        question = messages[-1].text
        if question in ("tool", "stop"):
            async for word in words(SCRIPT["thought"]):
                yield chunk(content=[{"type": "reasoning", "reasoning": word, "index": 0}])
            yield chunk(tool_call_chunks=[{"id": "call_1", "name": "timetable", "args": "", "index": 1}])
            text = json.dumps(SCRIPT["arguments"][question], separators=(",", ":"))
            for piece in (text[:8], text[8:]):
                yield chunk(tool_call_chunks=[{"args": piece, "index": 1}])
            yield last_chunk("call", "tool_calls")
        else:
            async for word in words(SCRIPT[self.says], fail=question == "failure"):
                yield chunk(content=[{"type": "text", "text": word, "index": 0}])
            yield last_chunk("answer", "stop")


def speaker(says):
    async def node(state):
        return {"messages": [await Model(says=says).ainvoke(state["messages"])]}

    return node


def make_agent(checkpointer=None):
    return create_agent(Model(), [timetable], checkpointer=checkpointer)


def make_parallel(checkpointer=None):
    graph = StateGraph(MessagesState)
    for says in ("answer", "otherAnswer"):
        graph.add_node(says, speaker(says)).add_edge(START, says)
    return graph.compile(checkpointer=checkpointer)


agent, parallel = make_agent(), make_parallel()
