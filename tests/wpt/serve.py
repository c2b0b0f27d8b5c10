"""Serves a checkout of the Web Platform Tests on loopback: serve.py CHECKOUT DIST PORT OTHER_PORT."""

import html
import logging
import re
import sys
import uuid
from pathlib import Path

from wptserve import handlers, stash
from wptserve.config import ConfigBuilder
from wptserve.router import any_method
from wptserve.server import WebTestHttpd

# The real report script draws the results. This one leaves them for the runner.
REPORT = "window.subtests = new Promise((done) => add_completion_callback(done)); setup({ output: false });"
IN_WINDOW = "self.GLOBAL = { isWindow: () => true, isWorker: () => false, isShadowRealm: () => false };"


@handlers.handler
def report_script(request, response):
    return [("Content-Type", "text/javascript")], REPORT


@handlers.handler
def page_of_script(request, response):
    """The page around a test that is only a script, with the helpers that its META lines name."""
    test = request.url_parts.path.removesuffix(".html") + ".js"
    source = Path(request.doc_root + test).read_text(encoding="utf-8")
    helpers = re.findall(r"^// META: script=(\S+)", source, re.MULTILINE)
    scripts = ["/resources/testharness.js", "/resources/testharnessreport.js", *helpers, test]
    tags = "".join(f'<script src="{html.escape(script)}"></script>' for script in scripts)
    return [("Content-Type", "text/html")], f"<!doctype html><meta charset=utf-8><script>{IN_WINDOW}</script><body>{tags}"


def main(checkout, dist, *ports):
    # Some handlers import their neighbours by their path from the checkout's root.
    sys.path.insert(0, checkout)
    routes = [
        ("GET", "/dist/*", handlers.FileHandler(dist, "/dist/")),
        ("GET", "/resources/testharnessreport.js", report_script),
        ("GET", "*.any.html", page_of_script),
        ("GET", "*.window.html", page_of_script),
        (any_method, "*.py", handlers.python_script_handler),
        (any_method, "*.asis", handlers.as_is_handler),
        (any_method, "*", handlers.file_handler),
    ]
    builder = ConfigBuilder(
        logging.getLogger(),
        subdomains={"www", "www1", "www2", "天気の良い日", "élève"},
        not_subdomains={"nonexistent"},
        browser_host="web-platform.test",
        alternate_hosts={"alt": "not-web-platform.test"},
        doc_root=checkout,
        ports={"http": [int(port) for port in ports]},
    )
    logging.disable()
    with builder as config, stash.StashServer(("127.0.0.1", 0), authkey=str(uuid.uuid4())):
        # Helpers name these ports even in tests that never use them. The browser is kept from reaching them.
        config.ports.update({scheme: [1, 1] for scheme in ("https", "h2", "ws", "wss")})
        for port in ports:
            WebTestHttpd("127.0.0.1", int(port), doc_root=checkout, routes=routes, config=config).start()
        print("ready", flush=True)
        sys.stdin.read()


if __name__ == "__main__":
    main(*sys.argv[1:])
