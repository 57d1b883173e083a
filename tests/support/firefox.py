"""A real Firefox, driven over its Marionette protocol, that keeps to this machine."""

import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

import pytest

_PREFERENCES = {
    "marionette.port": 0,
    "app.update.enabled": False,
    "app.normandy.enabled": False,
    "browser.region.network.url": "",
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    # Whatever the settings above miss finds no host to call, and no proxy to call it through.
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
}


class Firefox:
    """A few WebDriver commands. Each one waits for the element that its XPath names."""

    def __init__(self, stream):
        self._stream = stream
        self._receive()
        self.command("NewSession")
        self.command("SetTimeouts", implicit=120_000)

    def command(self, name, /, **arguments):
        message = json.dumps([0, 1, f"WebDriver:{name}", arguments]).encode()
        self._stream.write(b"%d:%b" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert error is None, error
        return result.get("value") if isinstance(result, dict) else result

    def click(self, xpath):
        self.command("ElementClick", id=self._find(xpath))

    def type(self, xpath, text):
        self.command("ElementSendKeys", id=self._find(xpath), text=text)

    def read(self, xpath, name="textContent"):
        return self.command("GetElementProperty", id=self._find(xpath), name=name)

    def _find(self, xpath):
        (element,) = self.command("FindElement", using="xpath", value=xpath).values()
        return element

    def _receive(self):
        length = b""
        while (byte := self._stream.read(1)) != b":":
            assert byte, "Firefox closed the connection."
            length += byte
        return json.loads(self._stream.read(int(length)))


@contextmanager
def firefox(profile):
    """A headless Firefox with a new profile in the folder `profile`. Without one, a test skips."""
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None:
        pytest.skip("needs Firefox on PATH")
    profile.mkdir()
    lines = [f'user_pref("{name}", {json.dumps(value)});' for name, value in _PREFERENCES.items()]
    (profile / "user.js").write_text("\n".join(lines))
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    variables = {**os.environ, "HOME": str(profile), "MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1"}
    with subprocess.Popen(command, env=variables) as process:
        try:
            port = profile / "MarionetteActivePort"
            while not (port.exists() and port.read_text()):
                assert process.poll() is None, "Firefox did not start."
                time.sleep(0.1)
            address = ("127.0.0.1", int(port.read_text()))
            with socket.create_connection(address) as link, link.makefile("rwb") as stream:
                yield Firefox(stream)
        finally:
            process.terminate()
