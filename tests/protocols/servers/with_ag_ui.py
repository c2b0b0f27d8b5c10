"""The same graphs behind AG-UI's adapter."""

from ag_ui_langgraph import LangGraphAgent, add_langgraph_fastapi_endpoint
from fastapi import FastAPI
from graph import make_agent, make_parallel
from langgraph.checkpoint.memory import InMemorySaver

app = FastAPI()
for name, make in (("agent", make_agent), ("parallel", make_parallel)):
    agent = LangGraphAgent(name=name, graph=make(InMemorySaver()), emit_raw_events=False)
    add_langgraph_fastapi_endpoint(app, agent, f"/{name}")
