"""The step chat, which gives the prompt to generate from."""

from __future__ import annotations

import contextlib
import json
from typing import Any

from chat_template import _render
from load_tokenizer import _ids
from pinned import ROLES
from prepare_values import _plain


def _chat(
    row: dict[str, Any],
    tokenizer: Any,
    template: Any,
    made: list[str],
    messages: str | None = None,
    prompt: str | None = None,
    system: str | None = None,
    tools: str | None = None,
    roles: dict[str, str] | None = None,
) -> None:
    """A last turn of the assistant is the target, and is left out. So are the labels."""
    given = _plain(row.get(messages or prompt or ""))
    offered = _objects(_plain(row.get(tools or "")))
    opening = [{"role": "system", "content": row[system]}] if system and row.get(system) else []
    for name in made:
        row.pop(name, None)
    if given is None:
        return
    turns = [{"role": "user", "content": given}]
    with contextlib.suppress(*[ValueError] if prompt else []):
        parsed = _objects(given)
        is_chat = all(isinstance(own, dict) and {"role", "from"} & set(own) for own in parsed)
        turns = parsed if messages or (parsed and is_chat) else turns
    turns = [_message(own, roles or {}) for own in opening + turns]
    turns = turns[:-1] if messages and turns and turns[-1]["role"] == "assistant" else turns
    if not turns:
        raise ValueError("The conversation has no turn to answer. Add one.")
    row[made[0]] = _ids(tokenizer, _render(template, turns, offered or None))


def _objects(given: Any) -> list[Any]:
    """A list, where the list or each of its items may still be JSON text."""
    own = json.loads(given) if given and isinstance(given, str) else given or []
    items = own if isinstance(own, list) else [own]
    return [json.loads(item) if isinstance(item, str) else item for item in items]


def _message(given: Any, roles: dict[str, str]) -> dict[str, Any]:
    """A turn in the form that templates take, from OpenAI's or ShareGPT's."""
    own = {key: value for key, value in dict(given).items() if value is not None}
    name = str(own.get("role") or own.get("from"))
    role = roles.get(name) or ROLES.get(name.lower())
    if role is None:
        raise ValueError(f"A turn has the role {name!r}. Give it one of {list(ROLES)}.")
    own.pop("from", None)
    content = own["content"] if "content" in own else own.pop("value", None)
    calls = own.pop("tool_calls", None) or own.get("function_call")
    calls, content = (content, "") if name.lower() == "function_call" else (calls, content)
    if isinstance(content, list):
        content = [{"type": "text", "text": p} if isinstance(p, str) else p for p in content]
    own.update(role=role, content=content)
    for call in _objects(calls):
        call = call if "function" in call else {"type": "function", "function": call}
        function = {**call["function"], "arguments": call["function"].get("arguments", {})}
        own.setdefault("tool_calls", []).append({**call, "function": function})
    if content is None and not calls:
        raise ValueError(f"A turn of {name!r} has no content. Add it.")
    keys = [key for key in ("reasoning_content", "thinking", "reasoning") if key in own]
    if keys:
        own.update(reasoning_content=own[keys[0]], thinking=own.get("thinking", own[keys[0]]))
    return own
