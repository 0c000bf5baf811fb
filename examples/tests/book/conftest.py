"""The built site, served under a sub-path to a browser that can reach no other host."""

import functools
import shutil
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import pytest

from examples.book import build
from examples.common.corpus import language_reference
from fruitfly import most_frequent

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
SUB_PATH = "some course/fly"


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    """A folder with a corpus, and pairs of its words with ratings that mean nothing."""
    folder, tokens = tmp_path_factory.mktemp("data"), language_reference()
    words = most_frequent(tokens, 200)
    (folder / "corpus.txt").write_text(" ".join(tokens), encoding="utf-8")
    pairs = [f"{words[k]} {words[-k]} {k % 7}\n" for k in range(1, 100)]
    (folder / "pairs.txt").write_text("".join(pairs), encoding="utf-8")
    return folder


@pytest.fixture(scope="session")
def site(tmp_path_factory, data):
    pytest.importorskip("examples.book.whole")
    if not shutil.which("npm"):
        pytest.skip("needs npm on PATH")
    folder = tmp_path_factory.mktemp("server") / SUB_PATH
    flags = ["--corpus", data / "corpus.txt", "--pairs", data / "pairs.txt", "--strict"]
    assert build.main([*map(str, [folder, *flags]), "--repository", "https://example.org/fly"]) == 0
    return folder


@pytest.fixture(scope="session")
def server(site):
    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, code="-", size="-"):
            server.requests.append(unquote(urlsplit(self.path).path))

        def log_message(self, *arguments):
            pass

    handler = functools.partial(Handler, directory=site.parents[1])
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.requests, server.address = [], f"http://127.0.0.1:{server.server_port}/{SUB_PATH}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not CHROMIUM:
        pytest.skip("needs Chromium on PATH")
    no_other_host = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM, args=[no_other_host])


@pytest.fixture
def page(browser, server):
    """A new reader's tab. It must ask for nothing but the site."""
    server.requests.clear()
    asked = []
    with browser.new_context() as context:
        context.set_default_timeout(240_000)
        context.on("request", lambda request: asked.append(unquote(request.url)))
        yield context.new_page()
    assert {urlsplit(url).hostname for url in asked} <= {"127.0.0.1", None}
    outside = {path for path in server.requests if not path.startswith(f"/{SUB_PATH}/")}
    assert outside <= {"/favicon.ico"}  # the browser's own guess, before Jupyter names its icon
