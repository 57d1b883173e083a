"""A stock AgentChat `AssistantAgent` in a seat.

    pip install "autogen-ext[openai]==0.7.5"
    minddial play casino --seat py:examples/assistant_seat.py:assistant

It uses OPENAI_API_KEY and OPENAI_BASE_URL, and the model that ASSISTANT_MODEL names.
"""

import os

from autogen_agentchat.agents import AssistantAgent
from autogen_ext.models.openai import OpenAIChatCompletionClient


def assistant(view):
    """Called once for each game, with all that the seat may know."""
    client = OpenAIChatCompletionClient(
        model=os.environ.get("ASSISTANT_MODEL", "gpt-4o"),
        # AutoGen refuses a model name that it does not know, unless it is told this much.
        model_info={
            "family": "unknown",
            "vision": False,
            "function_calling": False,
            "json_output": False,
            "structured_output": False,
        },
    )
    return AssistantAgent(
        view.name,
        client,
        system_message="You play a dialogue game. Be brief, and follow the referee's rules.",
    )
