import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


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
