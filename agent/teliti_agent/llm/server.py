"""A model behind an OpenAI-compatible server that takes llama.cpp's `grammar`."""

import httpx

from teliti_agent.llm.interface import Prompt, Vote, weigh
from teliti_verifiers.errors import CannotJudge

TIMEOUT_SECONDS = 120


class ServerModel:
    def __init__(self, url: str) -> None:
        try:
            address = httpx.URL(url)
        except httpx.InvalidURL as error:
            raise CannotJudge(f"The model's URL is not valid: {error}") from error
        # The name goes into reports, so it carries no password.
        self.name = str(address.copy_with(username=None, password=None))
        self._endpoint = url.rstrip("/").removesuffix("/v1") + "/v1/chat/completions"

    def vote(self, prompt: Prompt) -> Vote:
        request = {
            "messages": prompt.messages(),
            "grammar": prompt.grammar(),
            "temperature": 0,
            "max_tokens": 64,
            "logprobs": True,
            "top_logprobs": 20,
        }
        try:
            response = httpx.post(self._endpoint, json=request, timeout=TIMEOUT_SECONDS)
        except httpx.HTTPError as error:
            raise CannotJudge(f"The model server at {self.name} did not answer: {error}") from error
        if not response.is_success:
            raise CannotJudge(f"The model server at {self.name} answered with status {response.status_code}.")
        try:
            reply = response.json()
            choice = reply["choices"][0]
            written = [
                (step["token"], {rival["token"]: min(rival["logprob"], 0) for rival in [*step["top_logprobs"], step]})
                for step in choice["logprobs"]["content"]
            ]
            if written and choice["message"]["content"] in prompt.options:
                return Vote(weigh(prompt.options, written), int(reply["usage"]["total_tokens"]))
        except (ValueError, LookupError, TypeError) as error:
            raise CannotJudge(f"The model server at {self.name} sent no reply with token probabilities.") from error
        raise CannotJudge(f"The model server at {self.name} did not keep to the grammar.")

    def close(self) -> None:
        """The server keeps its own memory."""
