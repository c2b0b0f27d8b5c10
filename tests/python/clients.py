"""`streamgauge serve`, read by the providers' own Python clients."""

import json
import subprocess
import unittest
from pathlib import Path
from typing import Literal, Optional

import anthropic
import ollama
import openai
from google import genai
from pydantic import BaseModel, Field

CLI = Path(__file__).parents[2] / "dist" / "cli.js"
QUESTION = "Why is the sky blue?"
MESSAGES = [{"role": "user", "content": QUESTION}]


class Source(BaseModel):
    page: int = Field(ge=3)
    note: Optional[str]


class Plan(BaseModel):
    topic: Literal["science", "other"]
    sources: list[Source] = Field(min_length=2)


def setUpModule():
    global URL
    options = ["--ttft", "5", "--rate", "5000", "--tokens", "20", "--tool"]
    server = subprocess.Popen(["node", CLI, "serve", *options], stdout=subprocess.PIPE, text=True)
    unittest.addModuleCleanup(lambda: (server.terminate(), server.communicate()))
    URL = server.stdout.readline().strip()


class OpenAI(unittest.TestCase):
    def setUp(self):
        self.client = self.enterContext(openai.OpenAI(api_key="any", base_url=f"{URL}/v1"))

    def test_services(self):
        embedded = self.client.embeddings.create(model="text-embedding-3-small", input=[QUESTION, "Bread"])
        self.assertEqual([len(item.embedding) for item in embedded.data], [1536, 1536])
        self.assertIs(self.client.moderations.create(input=QUESTION).results[0].categories.self_harm, False)
        self.assertEqual(self.client.responses.input_tokens.count(model="any", input=QUESTION).input_tokens, 6)

    def test_schema(self):
        chat = self.client.chat.completions.parse(model="any", messages=MESSAGES, response_format=Plan)
        self.assertEqual(chat.choices[0].message.parsed.topic, "science")
        with self.client.responses.stream(model="any", input=QUESTION, text_format=Plan) as stream:
            self.assertEqual(stream.get_final_response().output_parsed.sources[1].page, 3)

    def test_tool_round(self):
        ask = dict(model="any", tools=[openai.pydantic_function_tool(Plan)])
        with self.client.chat.completions.stream(messages=MESSAGES, **ask) as stream:
            message = stream.get_final_completion().choices[0].message
        [call] = message.tool_calls
        self.assertIsInstance(call.function.parsed_arguments, Plan)
        result = {"role": "tool", "tool_call_id": call.id, "content": "Done"}
        answer = self.client.chat.completions.create(messages=[*MESSAGES, message, result], **ask)
        self.assertEqual((answer.choices[0].finish_reason, answer.usage.completion_tokens), ("stop", 20))

    def test_limit_and_ids(self):
        first, second = (self.client.responses.create(model="any", input=QUESTION, max_output_tokens=3) for _ in "12")
        self.assertEqual((first.status, first.usage.output_tokens), ("incomplete", 3))
        self.assertNotEqual(first.output[0].id, second.output[0].id)


class Anthropic(unittest.TestCase):
    def setUp(self):
        self.messages = self.enterContext(anthropic.Anthropic(api_key="any", base_url=URL)).messages

    def test_count_schema_and_limit(self):
        ask = dict(model="any", messages=MESSAGES)
        self.assertEqual(self.messages.count_tokens(**ask).input_tokens, 6)
        self.assertIsInstance(self.messages.parse(max_tokens=99, output_format=Plan, **ask).parsed_output, Plan)
        self.assertEqual(self.messages.create(max_tokens=3, **ask).stop_reason, "max_tokens")

    def test_tool_round(self):
        ask = dict(model="any", max_tokens=99, tools=[{"name": "plan", "input_schema": Plan.model_json_schema()}])
        with self.messages.stream(messages=MESSAGES, **ask) as stream:
            [call] = stream.get_final_message().content
        Plan.model_validate(call.input)
        called = {"role": "assistant", "content": [call]}
        result = {"role": "user", "content": [{"type": "tool_result", "tool_use_id": call.id, "content": "Done"}]}
        self.assertEqual(self.messages.create(messages=[*MESSAGES, called, result], **ask).stop_reason, "end_turn")


class Gemini(unittest.TestCase):
    def setUp(self):
        self.models = self.enterContext(genai.Client(api_key="any", http_options={"base_url": URL})).models

    def generate(self, **config):
        return self.models.generate_content(model="any", contents=QUESTION, config=config)

    def test_services_schema_and_limit(self):
        [embedding] = self.models.embed_content(model="gemini-embedding-001", contents=QUESTION).embeddings
        self.assertEqual(len(embedding.values), 3072)
        self.assertEqual(self.models.count_tokens(model="any", contents=QUESTION).total_tokens, 6)
        self.assertIsInstance(self.generate(response_mime_type="application/json", response_schema=Plan).parsed, Plan)
        self.assertEqual(self.generate(max_output_tokens=3).candidates[0].finish_reason, "MAX_TOKENS")

    def test_tool_round(self):
        calls = []

        def weather(city: str, days: int) -> str:
            """Gives the forecast."""
            calls.append((city, days))
            return "Sunny"

        self.assertEqual(self.generate(tools=[weather]).usage_metadata.candidates_token_count, 20)
        self.assertEqual(calls, [("Simulated text", 1)])


class Ollama(unittest.TestCase):
    def test_embeddings_schema_limit_and_tool_round(self):
        client = ollama.Client(host=URL)
        self.assertEqual(len(client.embed("nomic-embed-text", QUESTION).embeddings[0]), 768)
        Plan.model_validate(json.loads(client.chat("any", MESSAGES, format=Plan.model_json_schema()).message.content))
        self.assertEqual(client.generate("any", QUESTION, options={"num_predict": 3}).done_reason, "length")

        def weather(city: str) -> str:
            """Gives the forecast."""

        message = client.chat("any", MESSAGES, tools=[weather]).message
        self.assertEqual(message.tool_calls[0].function.arguments, {"city": "Simulated text"})
        result = {"role": "tool", "content": "Sunny"}
        self.assertEqual(client.chat("any", [*MESSAGES, message, result], tools=[weather]).eval_count, 20)


if __name__ == "__main__":
    unittest.main()
