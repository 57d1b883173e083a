"""A server's address, kept apart from the secrets that open it."""

import os
import re
from base64 import b64encode
from dataclasses import dataclass, field
from urllib.parse import SplitResult, parse_qsl, quote, unquote, urlencode, urlsplit

from minddial.environments import InputError

from ..protocol import ModelSpec

OPENAI_URL = "https://api.openai.com/v1"
_HIDDEN = "[hidden]"
_PUBLIC_PARAMETERS = ("api-version",)
# OpenAI echoes a wrong key with its middle starred out.
_KEY_LIKE = re.compile(r"\bsk-[\w*-]{6,}")
# A shorter key is a stand-in such as "ollama" or "anything", which a model may well say.
_REAL_KEY_LENGTH = 12


@dataclass(frozen=True)
class Endpoint:
    """Only `address` may be shown or stored."""

    address: str
    key_variable: str
    url: str = field(repr=False)
    query: tuple[tuple[str, str], ...] = field(repr=False)
    authorization: str | None = field(repr=False)
    secrets: tuple[str, ...] = field(repr=False)

    @property
    def is_openai(self) -> bool:
        return _is_openai(self.url)

    def redact(self, message: str) -> str:
        """A server's or a library's message, with every secret hidden."""
        for secret in self.secrets:
            # A very short secret is hidden only where it stands alone, to keep the rest legible.
            edge = r"\b" if len(secret) < 6 and secret.isalnum() else ""
            message = re.sub(edge + re.escape(secret) + edge, _HIDDEN, message)
        return _KEY_LIKE.sub(_HIDDEN, message)

    def redact_reply(self, text: str) -> str:
        """A model's words, changed only if they hold a real key."""
        for secret in self.secrets:
            if len(secret) >= _REAL_KEY_LENGTH:
                text = text.replace(secret, _HIDDEN)
        return text


def public_address(spec: ModelSpec) -> str | None:
    """The base URL without credentials, or None for OpenAI's own server. It needs no key."""
    url = _locate(spec)
    address = None if url is None else _public(url, spec)
    return None if address == OPENAI_URL else address


def find_endpoint(spec: ModelSpec) -> Endpoint:
    """Where and how to call, from the spec and the environment."""
    url = _locate(spec) or urlsplit(OPENAI_URL)
    key = _key(spec, required=_is_openai(url.geturl()))
    query = tuple(parse_qsl(url.query, keep_blank_values=True))
    secrets = {key, *(value for name, value in query if name not in _PUBLIC_PARAMETERS)}
    authorization = f"Bearer {key}" if key else None
    if url.username or url.password:
        user, password = unquote(url.username or ""), unquote(url.password or "")
        login = b64encode(f"{user}:{password}".encode()).decode()
        authorization = f"Basic {login}"
        secrets |= {login, password or user}
    secrets |= {quote(secret, safe="") for secret in secrets}
    return Endpoint(
        address=_public(url, spec),
        key_variable=spec.api_key_env or "OPENAI_API_KEY",
        url=_bare(url),
        query=query,
        authorization=authorization,
        secrets=tuple(sorted(secrets - {""}, key=lambda secret: (-len(secret), secret))),
    )


def _locate(spec: ModelSpec) -> SplitResult | None:
    ambient = os.environ.get("OPENAI_BASE_URL", "").strip()
    if spec.base_url is None:
        return _parse(ambient, "OPENAI_BASE_URL") if ambient else None
    url = _parse(spec.base_url.strip(), "base_url")
    try:
        full = _parse(ambient, "OPENAI_BASE_URL")
    except InputError:
        return url
    # A stored spec has lost its credentials, which the variable may still hold.
    return full if _public(full, spec) == spec.base_url else url


def _parse(text: str, source: str) -> SplitResult:
    try:
        url = urlsplit(text)
        valid = url.scheme in ("http", "https") and url.hostname and url.port != 0
    except ValueError:
        valid = False
    # An "@" past the host means a password with a bare "/", "?" or "#", which we would show.
    if not valid or re.search(r"[\s\x00-\x1f]", text) or text.count("@") != url.netloc.count("@"):
        # The text is not quoted, since it may hold a key.
        raise InputError(
            f"{source} is not a server's URL. Write it like http://localhost:8000/v1, "
            "with http:// or https:// in front."
        )
    return url


def _bare(url: SplitResult) -> str:
    path = url.path.rstrip("/").removesuffix("/chat/completions")
    return f"{url.scheme}://{url.netloc.rpartition('@')[2].lower()}{path}"


def _public(url: SplitResult, spec: ModelSpec) -> str:
    query = urlencode([pair for pair in parse_qsl(url.query) if pair[0] in _PUBLIC_PARAMETERS])
    address = _bare(url) + (f"?{query}" if query else "")
    key = os.environ.get(spec.api_key_env or "OPENAI_API_KEY", "").strip()
    return address.replace(key, _HIDDEN) if len(key) >= _REAL_KEY_LENGTH else address


def _is_openai(url: str) -> bool:
    return f".{urlsplit(url).hostname}".endswith(".api.openai.com")


def _key(spec: ModelSpec, required: bool) -> str:
    variable = spec.api_key_env or "OPENAI_API_KEY"
    key = os.environ.get(variable, "").strip()
    if not key and spec.api_key_env:
        # People paste the key itself here, so only what looks like a name is repeated.
        named = f" ({variable})" if re.fullmatch(r"[A-Z][A-Z0-9_]{0,31}", variable) else ""
        raise InputError(
            f"The variable that api_key_env names{named} is not set. Put the key in an "
            "environment variable, and give api_key_env the variable's name."
        )
    if not key and required:
        raise InputError(
            f"openai:{spec.name} needs a key. Set OPENAI_API_KEY, or name a server of your own "
            "with OPENAI_BASE_URL or base_url=."
        )
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"{variable} holds a character that no key has. Copy the key again.")
    return key
