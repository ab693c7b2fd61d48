"""Finding and fetching weights, from a mock of the hub on loopback."""

import hashlib
import os
import shutil
import socket
import ssl
import subprocess
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest
from material import photo, save
from toy_faces import scene

from perceptron_cli.faces.finder import YUNET
from perceptron_cli.layers import hub
from perceptron_cli.layers.faces import SFACE
from perceptron_cli.layers.hub import HubFile
from perceptron_cli.layers.opencv import NetworkPool
from perceptron_cli.layers.weights import NoWeights, load_verified, verified_path
from perceptron_cli.listener import SILENT

CONTENT = bytes(range(256)) * 400
DAMAGED = b"!" + CONTENT[1:]
FILE = HubFile(
    repository="someone/tiny",
    revision="0123abcd",
    name="tiny.onnx",
    sha256=hashlib.sha256(CONTENT).hexdigest(),
    size=len(CONTENT),
    purpose="a test",
)
URL_PATH = "/someone/tiny/resolve/0123abcd/tiny.onnx"
IN_CACHE = "models--someone--tiny/snapshots/0123abcd/tiny.onnx"


class Handler(BaseHTTPRequestHandler):
    """Answers each request with the method that is next in `server.script`. The last repeats."""

    def do_GET(self):
        self.server.requests.append((self.path, dict(self.headers)))
        script = self.server.script
        getattr(self, script.pop(0) if len(script) > 1 else script[0])()

    def log_message(self, *_):
        pass

    def answer(self, status, body=b"", headers=None):
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | (headers or {})).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def whole(self):
        self.answer(200, CONTENT)

    def damaged(self):
        self.answer(200, DAMAGED)

    def cut_off(self):
        self.answer(200, CONTENT[:1000], {"Content-Length": len(CONTENT)})

    def slow(self):
        self.cut_off()
        for part in np.array_split(np.frombuffer(CONTENT[1000:], np.uint8), 8):
            time.sleep(hub.PATIENCE_SECONDS / 5)
            self.wfile.write(part.tobytes())

    def redirect(self):
        self.answer(302, headers={"Location": "/storage/tiny"})

    def busy(self):
        self.answer(429, headers={"Retry-After": 300})

    def forbidden(self):
        self.answer(403)

    def closed(self):
        pass

    def silent(self):
        self.server.ended.wait()

    def stalled(self):
        self.cut_off()
        self.silent()


@contextmanager
def serving(tls=None):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.url = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        server.script = ["whole"]
        server.requests = []
        server.ended = threading.Event()
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.ended.set()
            server.shutdown()


@pytest.fixture(autouse=True)
def server(monkeypatch):
    """The mock hub, with an empty cache and none of the user's settings."""
    for name in list(os.environ):
        if name.startswith(("HF_", "HUGGINGFACE_")) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.delenv("PERCEPTRON_WEIGHTS", raising=False)
    monkeypatch.setenv("HF_HUB_CACHE", "cache")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with serving() as server:
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        yield server


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(hub, "PATIENCE_SECONDS", 1)


def cached_contents():
    return [path.read_bytes() for path in Path("cache").rglob("*") if path.is_file()]


def write(path, content):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(content)
    return Path(path)


def cache_as_hugging_face_does(content):
    blob = write(f"cache/models--someone--tiny/blobs/{FILE.sha256}", content)
    link = Path("cache", IN_CACHE)
    link.parent.mkdir(parents=True)
    link.symlink_to(f"../../blobs/{blob.name}")


def test_only_the_file_is_asked_for_once_and_nothing_is_told(server, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "invented")
    server.script = ["redirect", "whole"]
    for _ in range(2):
        assert verified_path(FILE, SILENT).read_bytes() == CONTENT
    assert [path for path, _ in server.requests] == [URL_PATH, "/storage/tiny"]
    for _, headers in server.requests:
        assert set(headers) == {"Host", "User-Agent", "Accept-Encoding", "Connection"}
        assert headers["User-Agent"] == "perceptron"


@pytest.mark.parametrize(
    ("behaviour", "cause"),
    [
        ("closed", "the connection was closed"),
        ("silent", "the server was silent"),
        ("stalled", "the server was silent"),
        ("busy", "429 Too Many Requests"),
        ("forbidden", "403 Forbidden"),
        ("damaged", "wrong SHA-256"),
        ("cut_off", "ended after 1,000 of 102,400 bytes"),
    ],
)
def test_a_failure_is_quick_names_its_cause_and_leaves_nothing(server, impatient, behaviour, cause):
    server.script = ["redirect", behaviour]
    began = time.monotonic()
    with pytest.raises(NoWeights, match=cause):
        verified_path(FILE, SILENT)
    assert time.monotonic() - began < 5
    assert cached_contents() == []


def test_a_name_lookup_that_hangs_is_given_up(server, impatient, monkeypatch):
    def hang(*_):
        server.ended.wait()
        return []

    monkeypatch.setattr(socket, "getaddrinfo", hang)
    with pytest.raises(NoWeights, match="silent"):
        verified_path(FILE, SILENT)


def test_a_slow_download_goes_on_while_it_makes_progress(server, impatient):
    server.script = ["slow"]
    assert verified_path(FILE, SILENT).read_bytes() == CONTENT


@pytest.mark.parametrize("behaviour", ["damaged", "cut_off"])
def test_a_bad_download_is_fetched_again(server, behaviour):
    server.script = [behaviour, "whole"]
    verified_path(FILE, SILENT)
    assert cached_contents() == [CONTENT]


def test_a_file_that_hugging_face_cached_is_used(server):
    cache_as_hugging_face_does(CONTENT)
    assert verified_path(FILE, SILENT).read_bytes() == CONTENT
    assert server.requests == []


def test_a_damaged_file_in_the_cache_is_replaced_and_never_used():
    cache_as_hugging_face_does(DAMAGED)
    assert load_verified(FILE, Path.read_bytes, SILENT) == CONTENT
    assert cached_contents() == [CONTENT]


def test_offline_asks_for_nothing_and_keeps_no_damaged_file(server, monkeypatch):
    cache_as_hugging_face_does(DAMAGED)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with pytest.raises(NoWeights, match="HF_HUB_OFFLINE"):
        verified_path(FILE, SILENT)
    assert server.requests == []
    assert cached_contents() == []


def test_a_cache_that_cannot_be_written_is_named():
    write("cache", b"This file is in the way of the folder.")
    with pytest.raises(NoWeights, match="cache"):
        verified_path(FILE, SILENT)


@pytest.mark.parametrize(
    ("variable", "cache"),
    [
        ("HF_HUB_CACHE", "place"),
        ("HF_HOME", "place/hub"),
        ("XDG_CACHE_HOME", "place/huggingface/hub"),
        ("HOME", "place/.cache/huggingface/hub"),
    ],
)
def test_the_cache_is_where_hugging_face_keeps_it(monkeypatch, variable, cache):
    monkeypatch.delenv("HF_HUB_CACHE")
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    monkeypatch.setenv(variable, "place")
    assert verified_path(FILE, SILENT) == Path(cache, IN_CACHE)


def test_the_search_goes_from_the_variable_to_the_models_folder_to_the_cache(server, monkeypatch):
    monkeypatch.setenv("PERCEPTRON_WEIGHTS", "first")
    copies = [write(path, CONTENT) for path in ("first/tiny.onnx", "own/tiny.onnx")]
    copies.append(write(Path("cache", IN_CACHE), CONTENT))
    for copy in copies:
        assert load_verified(FILE, Path, SILENT, folder="own") == copy
        copy.unlink()
    assert server.requests == []
    assert load_verified(FILE, Path.read_bytes, SILENT, folder="own") == CONTENT


def test_a_wrong_file_in_the_users_folder_is_reported_and_kept(monkeypatch):
    monkeypatch.setenv("PERCEPTRON_WEIGHTS", "mine")
    wrong = write("mine/tiny.onnx", DAMAGED)
    with pytest.raises(NoWeights, match="holds other weights"):
        verified_path(FILE, SILENT)
    assert wrong.read_bytes() == DAMAGED


@pytest.mark.parametrize("variable", ["HTTP_PROXY", "ALL_PROXY"])
def test_a_proxy_is_used(server, monkeypatch, variable):
    monkeypatch.delenv("NO_PROXY")
    with serving() as proxy:
        monkeypatch.setenv(variable, proxy.url)
        verified_path(FILE, SILENT)
    assert [path for path, _ in proxy.requests] == [server.url + URL_PATH]
    assert server.requests == []


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl makes the certificate")
def test_a_certificate_is_trusted_only_once_ssl_cert_file_names_it(monkeypatch):
    command = (
        "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out certificate.pem "
        "-subj /CN=mock -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run(command.split(), check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain("certificate.pem", "key.pem")
    with serving(tls) as secure:
        monkeypatch.setenv("HF_ENDPOINT", secure.url)
        with pytest.raises(NoWeights, match="certificate is not trusted"):
            verified_path(FILE, SILENT)
        monkeypatch.setenv("SSL_CERT_FILE", "certificate.pem")
        assert verified_path(FILE, SILENT).read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("option", "code", "words"),
    [("", 0, "built-in layers"), ("--hidden pretrained", 2, "cannot be fetched")],
)
def test_store_survives_a_closed_connection(server, start, option, code, words):
    server.script = ["closed"]
    for number in range(12):
        channels = [photo(3 * number + channel, 80, 60) for channel in range(3)]
        save(f"album/{number % 2}/{number}.png", np.dstack(channels))
    process = start(f"store album -o w.npz {option}", text=True)
    _, err = process.communicate()
    assert process.returncode == code
    assert "the connection was closed" in err
    assert words in err
    assert Path("w.npz").exists() == (code == 0)


def test_the_face_models_are_fetched_at_their_pinned_revisions(cli, server):
    server.script = ["forbidden"]
    for person in range(2):
        scene(f"faces/{person}.png", [person])
    notes = cli("store faces -o w.npz").err
    assert all(words in notes for words in ("Going on", "few new photos", "PERCEPTRON_WEIGHTS"))
    cli.refuses("store faces --hidden faces -o w.npz", saying=["403", SFACE.name])
    assert [path for path, _ in server.requests] == [
        f"/{file.repository}/resolve/{file.revision}/{file.name}" for file in (YUNET, SFACE)
    ]


def test_a_network_is_built_from_the_fetched_file(server):
    pool = NetworkPool(FILE, build=np.ndarray.tobytes)
    pool.prepare(SILENT)
    with pool.borrowed() as network:
        assert (network, len(server.requests)) == (CONTENT, 1)


@pytest.mark.parametrize("inputs", ["faces", "album", "digits", "balloons", "letters"])
def test_the_samples_fetch_nothing_and_do_not_load_opencv(start, server, inputs):
    process = start(f"store samples/{inputs} -o w.npz", python=["-X", "importtime"], text=True)
    assert "cv2" not in process.communicate()[1]
    assert (process.returncode, server.requests) == (0, [])
