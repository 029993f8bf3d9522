"""Renders a chat template as transformers does."""

from __future__ import annotations

import itertools
import json
import re
from datetime import datetime, timezone
from typing import Any

from jinja2 import TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment


def _compiled(source: str, variables: dict[str, Any], now: int) -> Any:
    def raise_exception(message: str) -> None:
        raise TemplateError(message)

    environment = ImmutableSandboxedEnvironment(
        trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
    )
    environment.filters["tojson"] = lambda value, ensure_ascii=False, **options: json.dumps(
        value, ensure_ascii=ensure_ascii, **options
    )
    functions = {
        "raise_exception": raise_exception,
        "strftime_now": datetime.fromtimestamp(now, timezone.utc).strftime,
    }
    # A generation block only marks what is trained on.
    source = re.sub(r"(\{%[-+]?\s*)(end)?generation(?=\s*[-+]?%\})", r"\1\2with", source)
    return environment.from_string(source, {**functions, **variables})


def _render(template: Any, messages: list[Any], tools: Any) -> str:
    """Templates differ in the form that they take, so the first that prints every turn is used."""

    def text_of(own: list[Any], content: Any, arguments: Any) -> str:
        turns = [_in_form(message, content, arguments) for message in own]
        return str(template.render(messages=turns, tools=tools, add_generation_prompt=True))

    stand_ins = [_stand_in(message, f"qzj{at}jzq") for at, message in enumerate(messages)]
    needed = [f"qzj{at}jzq" for at, own in enumerate(messages) if own["role"] != "system"]
    needed = [word for word in needed if word in str(stand_ins)]
    has_null = any(message["content"] is None for message in messages)
    failure: Any = "it leaves out a turn"
    for form in itertools.product([None, "text", "parts"], [None, "object", "text"]):
        try:
            text = text_of(stand_ins, *form)
            is_garbled = re.search(r"""['"]text['"]: ?['"]qzj\d|\\"qzj\d""", text)
            if has_null and text.count("None") > text_of(stand_ins, "text", form[1]).count("None"):
                continue
            if not is_garbled and all(word in text for word in needed):
                return text_of(messages, *form)
        except (TemplateError, TypeError, ValueError) as error:
            failure = error
    raise ValueError(f"The chat template does not take this conversation: {failure}.")


def _with_arguments(message: dict[str, Any], change: Any) -> dict[str, Any]:
    calls = [
        {**own, "function": {**own["function"], "arguments": change(own["function"]["arguments"])}}
        for own in message.get("tool_calls", [])
    ]
    return {**message, "tool_calls": calls} if calls else dict(message)


def _stand_in(message: dict[str, Any], word: str) -> dict[str, Any]:
    """A message of the same shape, in which each text is `word`."""
    own = _with_arguments(
        message, lambda given: json.dumps({"x": word}) if isinstance(given, str) else {"x": word}
    )
    content = message["content"]
    if _is_parts(content):
        own["content"] = [{**part, "text": word} for part in content]
    elif content:
        own["content"] = word if isinstance(content, str) else {"x": word}
    return own


def _is_parts(content: Any) -> bool:
    return isinstance(content, list) and all(
        isinstance(part, dict) and part.get("type") == "text" for part in content
    )


def _in_form(message: dict[str, Any], content: Any, arguments: Any) -> dict[str, Any]:
    def changed(given: Any) -> Any:
        if isinstance(given, str):
            return json.loads(given or "{}") if arguments == "object" else given
        return json.dumps(given, ensure_ascii=False) if arguments == "text" else given

    own = _with_arguments(message, changed)
    text: Any = message["content"] or ""
    if content:
        text = "".join(part["text"] for part in text) if _is_parts(text) else text
        text = text if isinstance(text, str) else json.dumps(text, ensure_ascii=False)
        own["content"] = text if content == "text" else [{"type": "text", "text": text}]
    return own
