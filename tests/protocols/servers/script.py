"""What the scripted model says. The question names the scenario: `tool`, `failure`, `stop` or `parallel`."""

import asyncio
import json
import re
from pathlib import Path

SCRIPT = json.loads((Path(__file__).parent.parent / "script.json").read_text())


async def words(text, fail=False):
    for index, word in enumerate(re.findall(r"\s*\S+", text)):
        if fail and index == SCRIPT["wordsBeforeFailure"]:
            raise RuntimeError("The model is overloaded.")
        await asyncio.sleep(SCRIPT["gapMs"] / 1000)
        yield word


async def timetable(pier: str) -> str:
    """Looks up when the ferry leaves."""
    is_to_be_stopped = pier == SCRIPT["arguments"]["stop"]["pier"]
    await asyncio.sleep(3600 if is_to_be_stopped else SCRIPT["toolMs"] / 1000)
    return "07:00"
