"""Working with a recruiting site: who a visitor is, and where they are sent at the end."""

import hashlib
import re
from urllib.parse import quote

from minddial.environments import InputError

from ..web.pages import Click
from .folder import Participant

_RECRUIT = re.compile(r"[A-Za-z0-9][\w.@+=-]{0,127}", re.ASCII)
_PARAMETER = re.compile(r"[\w.-]{1,60}", re.ASCII)
_ORIGIN = re.compile(r"https?://(\*\.)?[a-z0-9][a-z0-9.-]*(:\d{1,5})?/?", re.ASCII | re.IGNORECASE)
_ADDRESS = re.compile(r"https?://[\w-][\w.-]*(:\d{1,5})?([/?#]\S*)?", re.IGNORECASE)


def check_recruiting(parameter: str | None, url: str | None, origins: list[str]) -> None:
    """Raises `InputError` for a bad `participant_parameter`, `completion_url` or frame origin."""
    if parameter and not _PARAMETER.fullmatch(parameter):
        raise InputError(
            f"participant_parameter cannot be {parameter!r:.60}. Give only the name that stands "
            'before the = in the link, like "PROLIFIC_PID".'
        )
    if url and not _ADDRESS.fullmatch(url):
        raise InputError(f"completion_url cannot be {url!r:.60}. Give a whole https:// address.")
    for placeholder in re.findall(r"\{[^}]*\}", url or ""):
        if placeholder != "{code}" and not (placeholder == "{recruit}" and parameter):
            raise InputError(
                f"completion_url cannot hold {placeholder:.60}. It may hold {{code}}, and with "
                "a participant_parameter also {recruit}."
            )
    for origin in origins:
        if not _ORIGIN.fullmatch(origin):
            raise InputError(
                f"frame_origins cannot hold {origin!r:.60}. Give a site without a path, like "
                '"https://worker.mturk.com" or "https://*.qualtrics.com".'
            )


def invitation(address: str, parameter: str) -> str:
    """Tells the researcher which link to hand out."""
    needs = f"\nEach link must end in ?{parameter}= and that person's id, or it admits nobody."
    return f"Participants open: {address}{needs if parameter else ''}"


def identify(click: Click, by_link: bool) -> str | None:
    """The `key_hash` of the participant who clicked, or None if the link names no recruit.

    A placeholder that the recruiting site left unfilled, like `{{%PID%}}`, names nobody. If it
    did, everybody who followed that link would be one participant.
    """
    if by_link and not _RECRUIT.fullmatch(click.recruit):
        return None
    key = f"recruit {click.recruit}" if by_link else click.key
    return hashlib.sha256(key.encode()).hexdigest()


def completion_address(url: str, participant: Participant) -> str:
    address = url.replace("{code}", quote(participant.code, safe=""))
    return address.replace("{recruit}", quote(participant.recruit, safe=""))
