"""Gradio's own ChatInterface, in front of the model at the URL in argv[1]."""

import json
import pathlib
import sys
from collections.abc import Iterator
from typing import Any

import gradio
import httpx


def answer(message: dict[str, Any], history: list[dict[str, Any]]) -> Iterator[str]:
    files = [pathlib.Path(path).read_text() for path in message["files"]]
    messages = [{"role": turn["role"], "content": json.dumps(turn["content"])} for turn in history]
    messages.append({"role": "user", "content": "\n".join([message["text"], *files])})
    text = ""
    # httpx raises when the body is cut, and Gradio then shows its error.
    with httpx.stream("POST", sys.argv[1], json={"messages": messages}, timeout=None, trust_env=False) as reply:
        for line in reply.iter_lines():
            if line.startswith("data: {"):
                text += json.loads(line.removeprefix("data: "))["choices"][0]["delta"].get("content", "")
                yield text


gradio.ChatInterface(answer, multimodal=True, concurrency_limit=None).launch(ssr_mode=False)
