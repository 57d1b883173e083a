"""A server's address, kept apart from the secrets that open it."""

import json
import os
import re
from base64 import b64encode
from dataclasses import dataclass, field
from urllib.parse import SplitResult, parse_qsl, quote, unquote, urlencode, urlsplit
from urllib.request import getproxies, proxy_bypass

from minddial.environments import InputError

from ..protocol import ModelSpec
from ..settings import HIDDEN, VARIABLE

OPENAI_URL = "https://api.openai.com/v1"
_PUBLIC_PARAMETERS = ("api-version",)
# OpenAI echoes a wrong key with its middle starred out.
_KEY_LIKE = re.compile(r"\bsk-[\w*-]{6,}")
# A shorter key is a stand-in such as "ollama" or "anything", which a model may well say.
_REAL_KEY_LENGTH = 12
_SHORT_SECRET = 6
_VARIABLE_NAME = re.compile(r"[A-Z][A-Z0-9_]{0,31}")


@dataclass(frozen=True)
class Endpoint:
    """Where and how to call a server. Only the first three fields may be shown or stored."""

    address: str
    key_variable: str
    address_source: str = "OPENAI_BASE_URL or base_url="
    """What a user should check when the server cannot be reached."""
    url: str = field(default="", repr=False)
    query: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    headers: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    proxy: str | None = field(default=None, repr=False)
    secrets: tuple[str, ...] = field(default=(), repr=False)

    @property
    def is_openai(self) -> bool:
        return _is_openai(self.url)

    def redact(self, message: str) -> str:
        """A server's or a library's message, with every secret hidden."""
        for secret in self.secrets:
            # A very short secret is hidden only where it stands alone, to keep the rest legible.
            edge = r"\b" if len(secret) < _SHORT_SECRET and secret.isalnum() else ""
            message = re.sub(edge + re.escape(secret) + edge, HIDDEN, message)
        return _KEY_LIKE.sub(HIDDEN, message)

    def redact_reply(self, text: str) -> str:
        """A model's words, changed only if they hold a real key."""
        for secret in self.secrets:
            if len(secret) >= _REAL_KEY_LENGTH:
                text = text.replace(secret, HIDDEN)
        return text


def public_address(spec: ModelSpec) -> str | None:
    """The base URL without credentials, or None for OpenAI's own server. It needs no key."""
    url = _locate(spec)
    address = None if url is None else _public(url, spec)
    return None if address == OPENAI_URL else address


def find_endpoint(spec: ModelSpec) -> Endpoint:
    """Where and how to call, from the spec and the environment."""
    url = _locate(spec) or urlsplit(OPENAI_URL)
    key = _key(spec, required=_is_openai(url.geturl()) and not spec.headers)
    query = tuple(parse_qsl(url.query, keep_blank_values=True))
    secrets = {key, *(value for name, value in query if name not in _PUBLIC_PARAMETERS)}
    headers = {"authorization": f"Bearer {key}"} if key else {}
    if url.username or url.password:
        user, password = unquote(url.username or ""), unquote(url.password or "")
        login = b64encode(f"{user}:{password}".encode()).decode()
        headers = {"authorization": f"Basic {login}"}
        secrets |= {login, password or user}
    ambient = _ambient_headers() if _is_default_provider(spec, url) else {}
    own = _own_headers(spec)
    # "Bearer KEY" may be repeated without its first word.
    values = (value.rpartition(" ")[2] for value in (*ambient.values(), *own.values()))
    secrets |= {value for value in values if len(value) >= _SHORT_SECRET}
    secrets |= {quote(secret, safe="") for secret in secrets}
    variable, proxy = _proxy(url)
    return Endpoint(
        address=_public(url, spec),
        key_variable=spec.api_key_env or "OPENAI_API_KEY",
        address_source=f"the proxy in {variable}" if proxy else Endpoint.address_source,
        url=_bare(url),
        query=query,
        headers=tuple((ambient | headers | own).items()),
        proxy=proxy,
        secrets=tuple(sorted(secrets - {""}, key=lambda secret: (-len(secret), secret))),
    )


def _is_default_provider(spec: ModelSpec, url: SplitResult) -> bool:
    """Tells whether the OPENAI_... variables were meant for this seat's server."""
    if spec.base_url is None:
        return True
    default = os.environ.get("OPENAI_BASE_URL", "").strip() or OPENAI_URL
    return spec.api_key_env is None and _bare(url) == _bare(urlsplit(default))


def _ambient_headers() -> dict[str, str]:
    """Reads the variables from which OpenAI's own library takes headers."""
    lines = os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()
    pairs = [
        ("openai-organization", os.environ.get("OPENAI_ORG_ID", "")),
        ("openai-project", os.environ.get("OPENAI_PROJECT_ID", "")),
        *(line.partition(":")[::2] for line in lines),
    ]
    source = "OPENAI_CUSTOM_HEADERS, OPENAI_ORG_ID or OPENAI_PROJECT_ID"
    return dict(_header(name, value, source) for name, value in pairs if value.strip())


def _own_headers(spec: ModelSpec) -> dict[str, str]:
    def value_of(found: re.Match[str]) -> str:
        if not os.environ.get(found[1], "").strip():
            named = f" (${found[1]})" if _VARIABLE_NAME.fullmatch(found[1]) else ""
            raise InputError(f"A variable that headers= names{named} is not set. Set it.")
        return os.environ[found[1]].strip()

    written = json.loads(spec.headers or "{}")
    if HIDDEN in written.values():
        raise InputError(
            "The values in headers= were not stored, since they may be secret. Give the seat spec "
            'again, or name a variable, which can be stored: headers={"api-key": "$MY_KEY"}.'
        )
    return dict(
        _header(name, VARIABLE.sub(value_of, str(value)), "headers=")
        for name, value in written.items()
    )


def _header(name: str, value: str, source: str) -> tuple[str, str]:
    name, value = name.strip().lower(), value.strip()
    if not (re.fullmatch(r"[a-z0-9_.-]+", name) and value.isascii() and value.isprintable()):
        raise InputError(f"{source} holds a character that no HTTP header may have. Remove it.")
    return name, value


def _proxy(url: SplitResult) -> tuple[str, str | None]:
    """Returns the variable that names a proxy for this server, and that proxy if there is one."""
    # A proxy cannot reach this machine's own servers.
    if url.hostname in ("localhost", "127.0.0.1", "::1"):
        return "", None
    proxies = getproxies()
    scheme = url.scheme if url.scheme in proxies else "all"
    if scheme not in proxies or proxy_bypass(url.netloc.rpartition("@")[2]):
        return "", None
    variable, proxy = f"{scheme.upper()}_PROXY", proxies[scheme]
    proxy = proxy if "://" in proxy else f"http://{proxy}"
    if proxy.lower().startswith("socks"):
        raise InputError(
            f"{variable} names a SOCKS proxy, and MindDial can use only an HTTP proxy. Name one "
            f"in {url.scheme.upper()}_PROXY, or add {url.hostname} to NO_PROXY."
        )
    return variable, _parse(proxy, variable).geturl()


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
    return address.replace(key, HIDDEN) if len(key) >= _REAL_KEY_LENGTH else address


def _is_openai(url: str) -> bool:
    return f".{urlsplit(url).hostname}".endswith(".api.openai.com")


def _key(spec: ModelSpec, required: bool) -> str:
    variable = spec.api_key_env or "OPENAI_API_KEY"
    key = os.environ.get(variable, "").strip()
    if not key and spec.api_key_env:
        # People paste the key itself here, so only what looks like a name is repeated.
        named = f" ({variable})" if _VARIABLE_NAME.fullmatch(variable) else ""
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
