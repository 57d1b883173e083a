import os
import signal

import pytest
from hypothesis import settings

from support.data import DATA, MISSING

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # TRL's trainers would send a usage report.

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")

# A script's background job starts with SIGINT ignored, and its children would inherit that.
# The tests that press Ctrl-C would then wait for a process that never hears them.
if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_terminal_summary(terminalreporter):
    skipped = terminalreporter.stats.get("skipped", [])
    if count := sum(MISSING in str(report.longrepr) for report in skipped):
        terminalreporter.write_line(
            f"NOT TESTED: {count} skipped because the public corpora are not in {DATA}. "
            "Set MINDDIAL_TEST_DATA to the folder that holds them.",
            yellow=True,
        )


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """No test writes to the checkout or the user's cache, or uses the user's key or server."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MINDDIAL_CACHE", str(tmp_path / "user-cache"))
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)


@pytest.fixture
def no_retry_waits(monkeypatch):
    """Retries of server calls follow at once, here and in subprocesses."""
    monkeypatch.setenv("MINDDIAL_RETRY_WAIT_SCALE", "0")
