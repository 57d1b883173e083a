import pytest

from minddial.orchestration import evaluate
from support.tiny_model import save_tiny_model


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    return save_tiny_model(tmp_path_factory.mktemp("tiny"))


@pytest.fixture(scope="session")
def teacher(tmp_path_factory):
    """A run of twelve MutualFriend games between planners."""
    folder = tmp_path_factory.mktemp("runs") / "teacher"
    evaluate("mutualfriend", games=12, seed=1, out=folder)
    return folder


@pytest.fixture
def quick(tiny):
    """Settings under which both stages take a moment."""
    return {"model": tiny, "max_steps": 3, "batch_size": 2, "share": 50, "validation": 0}
