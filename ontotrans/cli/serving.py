"""What the commands that open the page share."""

import argparse
import contextlib
import getpass
import sys
import threading
import webbrowser
from collections.abc import Iterable

from ontotrans.cli.options import add_target_option
from ontotrans.cli.reporting import print_summary
from ontotrans.page.messages import Calls


def add_page_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_target_option(parser)
    add("--port", type=int, default=0, help="on 127.0.0.1; default: a free one")
    add("--no-browser", action="store_true", help="only print the page's address")


def name_or_login(name: str | None) -> str:
    with contextlib.suppress(KeyError, OSError):  # a container's user may have no name
        return " ".join((name or "").split()) or getpass.getuser()
    return "anonymous"


def serve(calls: Calls, port: int, open_browser: bool, notices: Iterable[str], what: str) -> None:
    from ontotrans.page.server import PageServer

    server = PageServer(calls, port)
    print_summary(notices, [f"{what} Open this address, and press Ctrl-C here when you are done."])
    print(server.url, flush=True)
    if open_browser:
        # A text browser would not return until it is closed.
        threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
    with contextlib.suppress(KeyboardInterrupt):
        server.serve()
    print("Stopped. All that the page showed as saved is on disk.", file=sys.stderr)
