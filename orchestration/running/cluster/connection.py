"""Joining a Ray cluster, or starting one that keeps to this machine."""

import logging
import os
import secrets
import site
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from minddial.environments import MindDialError
from minddial.environments.errors import missing_extra

from ...records.secrets import without_keys

# Windows finds the home folder by the second.
_HOME_VARIABLES = ("HOME", "USERPROFILE")
_OBJECT_STORE_BYTES = 2**28
# Ray remembers its token for the life of a process, which outlasts a scratch home.
_TOKEN = secrets.token_hex(32)


def require_ray() -> None:
    if find_spec("ray") is None:
        raise missing_extra("ray", "The Ray engine")


@contextmanager
def connected(workers: int) -> Iterator[Mapping[str, str]]:
    """Uses this process's Ray, or else the one at RAY_ADDRESS, or else one of its own.

    Gives the environment variables that a worker must set for itself.
    """
    import ray

    if ray.is_initialized():
        yield {}
        return
    address = os.environ.get("RAY_ADDRESS", "").strip()
    joins = address not in ("", "local")
    with ExitStack() as stack:
        home = None if joins else Path(stack.enter_context(TemporaryDirectory(prefix="minddial-")))
        stack.callback(ray.shutdown)
        try:
            if home is None:
                with _environment({"RAY_USAGE_STATS_ENABLED": "0"}):
                    ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
            else:
                _start(workers, home)
        except Exception as error:
            cause = (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".")
            problem = (
                f"Cannot join the Ray cluster at {address} ({cause}). Check RAY_ADDRESS, or unset "
                "it to use this machine alone."
                if joins
                else f"Cannot start Ray ({cause}). Try again, or use the local engine."
            )
            raise MindDialError(without_keys(problem)) from None
        # Downloaded models and paths with `~` are under the real home.
        yield {} if joins else dict.fromkeys(_HOME_VARIABLES, str(Path.home()))


def _start(workers: int, home: Path) -> None:
    import ray
    from ray._private import ray_constants

    # Even with usage statistics off, Ray asks cloud metadata addresses unless it finds this file.
    (home / "ray_bootstrap_config.yaml").write_text("{}\n")
    threads = max(1, (os.cpu_count() or 1) // workers)
    variables = {
        **dict.fromkeys(_HOME_VARIABLES, str(home)),
        "PYTHONUSERBASE": site.getuserbase(),
        "RAY_USAGE_STATS_ENABLED": "0",
        # On any system, this keeps Ray on loopback and stops its search for an outside route.
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        "OMP_NUM_THREADS": os.environ.get("OMP_NUM_THREADS", str(threads)),
    }
    if not {"RAY_AUTH_TOKEN", "RAY_AUTH_TOKEN_PATH"} & os.environ.keys():
        variables["RAY_AUTH_TOKEN"] = _TOKEN
    # In this process, Ray read that variable when it was imported.
    spreads, ray_constants.ENABLE_RAY_CLUSTER = ray_constants.ENABLE_RAY_CLUSTER, False
    try:
        with _environment(variables):
            ray.init(
                "local",
                num_cpus=workers,
                # On finding a TPU, Ray would ask Google's metadata server about it.
                resources={"TPU": 0},
                object_store_memory=_OBJECT_STORE_BYTES,
                include_dashboard=False,
                logging_level=logging.ERROR,
                log_to_driver=False,
                _node_ip_address="127.0.0.1",
            )
    finally:
        ray_constants.ENABLE_RAY_CLUSTER = spreads


@contextmanager
def _environment(variables: Mapping[str, str]) -> Iterator[None]:
    before = {name: os.environ.get(name) for name in variables}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name, value in before.items():
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value
