"""Downloads, from a loopback server."""

import gzip
import hashlib
import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from minddial.environments import InputError, MindDialError, read_json_lines
from minddial.environments.corpus import Download
from minddial.orchestration.corpora import fetch as module
from minddial.orchestration.corpora.fetch import cache_folder, fetch
from support.server import dead_url

DATA = b'{"words": "a made-up corpus"}\n' * 9000


def zipped(name, data):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, data)
    return buffer.getvalue()


ZIP = zipped("inner/games.jsonl", DATA)


class Handler(BaseHTTPRequestHandler):
    """The first part of the path says how to behave."""

    def do_GET(self):
        self.server.paths.append(self.path)
        manner = self.path.split("/")[1]
        if manner == "silent":
            self.rfile.read()
            return
        body = {"wrong": b"<html>Sign in</html>", "packed": gzip.compress(DATA), "zip": ZIP}.get(
            manner, DATA
        )
        self.send_response({"missing": 404, "moved": 302, "loop": 302}.get(manner, 200))
        self.send_header("Location", "/loop/a.json" if manner == "loop" else "/good/a.json")
        if manner == "packed":
            self.send_header("Content-Encoding", "gzip")
        if manner != "unsized":
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:1000] if manner == "cut" else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.paths = []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def official(base, name="a.json"):
    return Download(name, f"{base}/{name}", hashlib.sha256(DATA).hexdigest())


def quietly(*_):
    pass


@pytest.mark.parametrize(
    ("manner", "total"),
    [("good", len(DATA)), ("moved", len(DATA)), ("unsized", None), ("packed", None)],
)
def test_a_file_is_fetched_with_progress(manner, total, server, tmp_path):
    heard, folder = [], tmp_path / "new" / "folder"
    paths = fetch([official(f"{server.url}/{manner}")], folder, None, lambda *a: heard.append(a))
    assert paths == list(folder.iterdir()) == [folder / "a.json"]
    assert paths[0].read_bytes() == DATA
    assert (heard[0], heard[-1]) == (("a.json", 0, total), ("a.json", len(DATA), total))


def test_only_files_that_are_not_right_are_fetched(server, tmp_path):
    (tmp_path / "a.json").write_bytes(DATA)
    (tmp_path / "b.json").write_bytes(DATA[:-1])
    downloads = [official(f"{server.url}/good", name) for name in ("a.json", "b.json")]
    assert [path.read_bytes() for path in fetch(downloads, tmp_path, None, quietly)] == [DATA] * 2
    assert server.paths == ["/good/b.json"]


@pytest.mark.parametrize("end", ["", "/"])
def test_a_mirror_replaces_each_address(end, server, tmp_path):
    download = official(f"{server.url}/missing", "task/a b.json")
    fetch([download], tmp_path, f"{server.url}/good{end}", quietly)
    assert server.paths == ["/good/task/a%20b.json"]
    assert (tmp_path / "task" / "a b.json").read_bytes() == DATA


@pytest.mark.parametrize(
    ("manner", "cause"),
    [("missing", "status 404"), ("wrong", "checksum"), ("cut", "broke off"), ("loop", "redirects")],
)
def test_a_failed_download_names_its_cause_and_changes_nothing(manner, cause, server, tmp_path):
    (tmp_path / "a.json").write_text("mine")
    with pytest.raises(MindDialError, match=f"a.json from {server.url}.*{cause}"):
        fetch([official(f"{server.url}/{manner}")], tmp_path, None, quietly)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize("manner", ["good", "unsized", "packed"])
def test_a_file_over_the_size_limit_is_refused(manner, server, tmp_path, monkeypatch):
    monkeypatch.setattr(module, "MAX_BYTES", len(DATA) - 1)
    with pytest.raises(MindDialError, match="over the limit"):
        fetch([official(f"{server.url}/{manner}")], tmp_path, None, quietly)
    assert list(tmp_path.iterdir()) == []


def test_a_silent_server_is_timed_out(server, tmp_path, monkeypatch):
    monkeypatch.setattr(module, "SILENCE_SECONDS", 0.1)
    with pytest.raises(MindDialError, match="silent"):
        fetch([official(f"{server.url}/silent")], tmp_path, None, quietly)


def test_a_dead_mirror_is_named_without_its_login(tmp_path):
    url = dead_url()
    with pytest.raises(MindDialError, match=f"{url}/a.json: no connection") as caught:
        fetch([official(url)], tmp_path, url.replace("//", "//me:secret@") + "?t=secret", quietly)
    assert "secret" not in str(caught.value)


def test_an_interrupted_download_leaves_nothing(server, tmp_path):
    def interrupt(name, done, total):
        if done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fetch([official(f"{server.url}/good")], tmp_path, None, interrupt)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("name", "mirror", "message"),
    [("a.json", "my-mirror", "not a URL"), ("../a.json", None, "plain file name")],
)
def test_bad_input_is_refused_before_any_request(name, mirror, message, server, tmp_path):
    with pytest.raises(InputError, match=message):
        fetch([official(server.url, name)], tmp_path / "data", mirror, quietly)
    assert server.paths == []


def test_a_folder_that_cannot_be_written_is_explained(server, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(MindDialError, match=r"Cannot write.*another folder"):
        fetch([official(server.url)], tmp_path / "file", None, quietly)


def test_the_cache_folder_follows_the_variable_or_else_the_system(monkeypatch, tmp_path):
    monkeypatch.setenv("MINDDIAL_CACHE", str(tmp_path / "mine"))
    assert cache_folder() == tmp_path / "mine"
    monkeypatch.setenv("MINDDIAL_CACHE", "")
    assert cache_folder().is_absolute() and "minddial" in cache_folder().parts


def archived(server, member):
    return Download("a.zip", f"{server.url}/zip/a.zip", hashlib.sha256(ZIP).hexdigest(), member)


def test_a_file_in_an_archive_is_unpacked_and_mended_without_a_second_download(server, tmp_path):
    for _ in range(2):
        (path,) = fetch([archived(server, "inner/games.jsonl")], tmp_path, None, quietly)
        assert (path, path.read_bytes()) == (tmp_path / "games.jsonl", DATA)
        path.write_text("spoiled")
    assert server.paths == ["/zip/a.zip"]


@pytest.mark.parametrize(
    ("member", "cause"), [("other", "other in it"), ("inner/games.jsonl", "is over")]
)
def test_a_missing_or_huge_member_is_refused(member, cause, server, tmp_path, monkeypatch):
    monkeypatch.setattr(module, "MAX_BYTES", len(DATA) - 1)
    with pytest.raises(MindDialError, match=cause):
        fetch([archived(server, member)], tmp_path, None, quietly)
    assert [path.name for path in tmp_path.iterdir()] == ["a.zip"]


def test_a_file_with_no_checksum_is_kept_only_if_the_task_can_read_it(server, tmp_path):
    def get(manner):
        download = Download("a.jsonl", f"{server.url}/{manner}/a.jsonl", None)
        return fetch([download], tmp_path, None, quietly, lambda path: list(read_json_lines(path)))

    with pytest.raises(MindDialError, match="format"):
        get("wrong")
    assert list(tmp_path.iterdir()) == []
    assert get("good") == get("good") == [tmp_path / "a.jsonl"]
    assert server.paths == ["/wrong/a.jsonl", "/good/a.jsonl"]
