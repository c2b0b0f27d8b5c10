"""ADK's own server, and the same agents behind its two A2A executors."""

from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_jsonrpc_routes
from a2a.server.tasks import InMemoryTaskStore
from a2a.types import AgentCapabilities, AgentCard
from google.adk.a2a.converters.request_converter import convert_a2a_request_to_agent_run_request
from google.adk.a2a.executor.a2a_agent_executor import A2aAgentExecutor
from google.adk.a2a.executor.config import A2aAgentExecutorConfig
from google.adk.agents import LlmAgent, ParallelAgent
from google.adk.agents.run_config import StreamingMode
from google.adk.cli.fast_api import get_fast_api_app
from google.adk.cli.utils.base_agent_loader import BaseAgentLoader
from google.adk.models import BaseLlm, LlmResponse
from google.adk.runners import InMemoryRunner
from google.genai.types import Content, Part
from script import SCRIPT, timetable, words


def response(*parts, **fields):
    return LlmResponse(content=Content(role="model", parts=parts), **fields)


def whole(step, *parts):
    read, written = SCRIPT["usage"][step]
    usage = {"prompt_token_count": read, "candidates_token_count": written}
    return response(*parts, finish_reason="STOP", usage_metadata=usage)


class Model(BaseLlm):
    says: str = "answer"

    async def generate_content_async(self, llm_request, stream=False):
        question = llm_request.contents[-1].parts[0].text
        if question in ("tool", "stop"):
            async for word in words(SCRIPT["thought"]):
                yield response(Part(text=word, thought=True), partial=True)
            call = Part.from_function_call(name="timetable", args=SCRIPT["arguments"][question])
            yield whole("call", Part(text=SCRIPT["thought"], thought=True), call)
        else:
            async for word in words(SCRIPT[self.says], fail=question == "failure"):
                yield response(Part(text=word), partial=True)
            yield whole("answer", Part(text=SCRIPT[self.says]))


speakers = [LlmAgent(name=says, model=Model(model="scripted", says=says)) for says in ("answer", "otherAnswer")]
AGENTS = {
    "agent": LlmAgent(name="agent", model=Model(model="scripted"), tools=[timetable]),
    "parallel": ParallelAgent(name="parallel", sub_agents=speakers),
}


class Loader(BaseAgentLoader):
    def load_agent(self, name):
        return AGENTS[name]

    def list_agents(self):
        return list(AGENTS)


def streamed_request(*arguments):
    request = convert_a2a_request_to_agent_run_request(*arguments)
    request.run_config.streaming_mode = StreamingMode.SSE
    return request


app = get_fast_api_app(
    agents_dir=".", agent_loader=Loader(), web=False, auto_create_session=True, use_local_storage=False
)
card = AgentCard(name="ferry", capabilities=AgentCapabilities(streaming=True))
for name, agent in AGENTS.items():
    # The older executor streams in status messages, and the newer one in artifacts.
    for style, is_new in (("status", False), ("artifacts", True)):
        executor = A2aAgentExecutor(
            runner=InMemoryRunner(agent),
            config=A2aAgentExecutorConfig(request_converter=streamed_request),
            use_legacy=not is_new,
            force_new_version=is_new,
        )
        handler = DefaultRequestHandler(executor, InMemoryTaskStore(), card)
        app.routes.extend(create_jsonrpc_routes(handler, f"/a2a/{style}/{name}", enable_v0_3_compat=True))
