"""`mailgm init` getting an OAuth token from an endpoint on loopback. The test plays the browser."""

import base64
import hashlib
import http.client
import os
import pty
import re
import subprocess
import sys
import termios
import tty
from contextlib import closing, contextmanager
from urllib.parse import parse_qsl, urlsplit

import pytest

from mailgm.config import load_config
from tests.host.test_doctor import provider
from tests.host.test_init import WHO, loopback_options
from tests.post.servers import HOST, PASSWORD, token_endpoint

GRANT = {"access_token": PASSWORD, "refresh_token": "refresh-9", "token_type": "Bearer"}
MICROSOFT = "--provider", "microsoft", *WHO, "--title", "Zine", "--timezone", "UTC", "--no-check"


class Init:
    """A running `mailgm init`, and the file that its answers are written to."""

    def __init__(self, process, answers):
        self.process, self.answers, self.said = process, answers, ""

    def read_until(self, words):
        start = len(self.said)
        while words not in self.said[start:]:
            more = os.read(self.process.stdout.fileno(), 1)
            assert more, self.said
            self.said += more.decode()
        return self.said[start:]

    def sign_in_page(self):
        """The query of the next sign-in address that it shows."""
        url = re.search(r"https?://\S+response_type\S+", self.read_until("or a refresh token: "))[0]
        return dict(parse_qsl(urlsplit(url).query))

    def type(self, line):
        self.answers.write(f"{line}\n".encode())
        self.answers.flush()

    def finish(self):
        self.said += self.process.stdout.read().decode()
        assert self.process.wait() == 0, self.said


@contextmanager
def running(path, endpoint, *options, terminal=False):
    command = [sys.executable, "-m", "mailgm", "--config", path, "init", "--client-id", "client-1", *options]
    command += ["--show-address", "no", "--token-url", endpoint.url, "--authorize-url", f"{endpoint.url}/page"]
    if terminal:
        ours, theirs = pty.openpty()
    else:
        theirs, ours = os.pipe()
    streams = {"stdin": theirs, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with os.fdopen(ours, "wb") as answers, subprocess.Popen(map(str, command), **streams) as process:
        os.close(theirs)
        try:
            yield Init(process, answers)
        finally:
            process.kill()


def visit(page, query):
    with closing(http.client.HTTPConnection(HOST, urlsplit(page["redirect_uri"]).port)) as browser:
        browser.request("GET", f"/?{query}")
        return browser.getresponse().status


@pytest.fixture
def path(tmp_path):
    return tmp_path / "mailgm.toml"


def test_a_browser_on_this_machine_brings_the_code(path):
    with token_endpoint(GRANT) as endpoint, running(path, endpoint, *MICROSOFT, terminal=True) as init:
        init.read_until("separate relay")
        init.type("")
        page = init.sign_in_page()
        assert visit(page, "code=stray&state=other") == 404
        assert visit(page, f"code=code-1&state={page['state']}") == 200
        init.finish()
    (request,) = endpoint.requests
    digest = hashlib.sha256(request.pop("code_verifier").encode()).digest()
    assert page["code_challenge"] == base64.urlsafe_b64encode(digest).decode().rstrip("=")
    assert page["code_challenge_method"] == "S256" and "offline_access" in page["scope"]
    expected = {"grant_type": "authorization_code", "code": "code-1", "client_id": "client-1"}
    assert request == expected | {"redirect_uri": page["redirect_uri"]}
    config = load_config(path)
    assert (config.imap.oauth.refresh_token, config.imap.trusted_server) == ("refresh-9", "microsoft")
    assert "refresh-9" not in init.said + path.read_text()


def test_a_long_address_can_be_pasted_at_a_terminal(path):
    code = "c" * 6000
    options = *MICROSOFT, "--send-by", "account"
    with token_endpoint(GRANT) as endpoint, running(path, endpoint, *options, terminal=True) as init:
        page = init.sign_in_page()
        # A terminal that was still collecting lines would cut the address short, and show it.
        local_modes = termios.tcgetattr(init.answers)[tty.LFLAG]
        assert not local_modes & (termios.ICANON | termios.ECHO)
        init.type(f"{page['redirect_uri']}/?code={code}&state={page['state']}#")
        init.finish()
    assert endpoint.requests[0]["code"] == code


@pytest.mark.trial
def test_each_failure_is_explained_and_asked_again(path):
    wrong_account = GRANT | {"access_token": "other", "refresh_token": "refresh-other"}
    answers = (400, {"error": "invalid_grant"}), {"access_token": "one"}, wrong_account
    with token_endpoint(*answers) as endpoint, provider() as (imap, smtp):
        options = loopback_options(path, imap, smtp)
        with running(path, endpoint, *options) as init:
            for query in "code=a&state=old", "error=access_denied&state={}", *["code=a&state={}"] * 3:
                page = init.sign_in_page()
                init.type(f"{page['redirect_uri']}/?{query.format(page['state'])}")
            page = init.sign_in_page()
            endpoint.answers[:] = [GRANT]
            visit(page, f"code=a&state={page['state']}")
            init.type("")
            init.finish()
    for words in "another attempt", "access_denied", "invalid_grant", "no refresh token", "was refused", "It works":
        assert words in init.said
    assert load_config(path).outgoing.oauth.refresh_token == "refresh-9"
