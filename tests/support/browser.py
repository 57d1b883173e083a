"""A real Chromium, driven by Playwright, that keeps to this machine."""

import os
import shutil
from contextlib import contextmanager

import pytest

_NAMES = ("chromium", "chromium-browser", "google-chrome")
_FLAGS = (
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    # Whatever the flags above miss finds no host to call.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
)


@contextmanager
def chromium():
    """A headless Playwright `Browser`. Without one the test is skipped, but in CI it fails.

    Playwright runs an event loop in this thread until the block ends, so `asyncio.run` cannot
    be called inside it.
    """
    named = os.environ.get("MINDDIAL_CHROMIUM")
    path = next(filter(None, map(shutil.which, [named] if named else _NAMES)), None)
    if path is None:
        problem = "needs Chromium: put it on PATH, or set MINDDIAL_CHROMIUM to its program"
        (pytest.fail if named or os.environ.get("CI") else pytest.skip)(problem)
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=list(_FLAGS))
        try:
            yield browser
        finally:
            browser.close()
