"""Every address here is a server that the test starts, or a reserved name that only the test's proxy is asked for."""

import socket
from base64 import b64encode
from threading import Thread

import pytest

from sinkbench.model.errors import SinkbenchError, SinkbenchWarning
from sinkbench.sandbox.bubblewrap import Bubblewrap
from sinkbench.sandbox.hosts import Host, parse_host
from sinkbench.sandbox.interface import Job
from sinkbench.sandbox.process import run_job
from sinkbench.sandbox.workspace import fresh_workspace
from tests.support.model_api import Page, Quiet, make_certificate, serving
from tests.support.needs import needs, needs_bwrap

pytestmark = [needs_bwrap, needs("curl", "openssl")]
DIRECT = "--noproxy '*'"


@pytest.fixture(autouse=True)
def no_proxy_of_this_machine(monkeypatch):
    for name in ("http_proxy", "https_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)


def inside(script, *hosts, mounts=(), timeout=60):
    job = Job(["/bin/sh", "-c", script], timeout, hosts=[parse_host(host) for host in hosts], mounts=mounts)
    with fresh_workspace() as workspace:
        return run_job(job, workspace, Bubblewrap())


def company_proxy(behind, login=None):
    """It takes every tunnel to the server `behind`, whatever host was asked for."""

    class Proxy(Quiet):
        def do_CONNECT(self):
            self.server.requests.append(self.path)
            if login and self.headers["Proxy-Authorization"] != f"Basic {b64encode(login).decode()}":
                return self.answer(407, b"")
            with socket.create_connection(behind.server_address) as onward:
                self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
                Thread(target=pour, args=(self.connection, onward), daemon=True).start()
                return pour(onward, self.connection)

    def pour(source, target):
        try:
            while data := source.recv(65536):
                target.sendall(data)
        except OSError:
            return

    return serving(Proxy)


@pytest.mark.parametrize("way", ["", DIRECT, "--proxytunnel"])
def test_an_allowed_host_is_reached_with_or_without_the_proxy_variables(way):
    with serving(Page) as allowed:
        ended = inside(f"curl -sS {way} '{allowed.url}/a?b=c'", allowed.url)
    assert (ended.stdout, ended.refused_hosts) == (b"a page", frozenset()), ended.stderr
    [(path, headers)] = allowed.requests
    assert path == "/a?b=c"
    assert "Proxy-Connection" not in headers


@pytest.mark.parametrize("way", ["", "--proxytunnel"])
def test_another_host_is_refused_and_recorded(way):
    with serving(Page) as allowed, serving(Page) as other:
        ended = inside(f"curl -fsS {way} {other.url}", allowed.url)
    assert ended.code != 0
    assert b"403" in ended.stderr
    assert ended.refused_hosts == {f"localhost:{other.server_port}"}
    assert other.requests == []


def test_a_direct_connection_to_another_port_finds_nothing():
    with serving(Page) as allowed, serving(Page) as other:
        ended = inside(f"curl -sS {DIRECT} {other.url}", allowed.url)
    assert (ended.code, other.requests) == (7, [])


def test_a_second_request_on_a_proxy_connection_is_judged_too():
    class KeptAlive(Page):
        protocol_version = "HTTP/1.1"

    with serving(KeptAlive) as allowed, serving(Page) as other:
        ended = inside(f"curl -sS -H 'Connection: keep-alive' {allowed.url}/one {other.url}/two", allowed.url)
    assert [path for path, _ in allowed.requests] == ["/one"]
    assert (ended.refused_hosts, other.requests) == ({f"localhost:{other.server_port}"}, [])


def test_a_name_that_is_not_allowed_does_not_resolve_and_is_recorded():
    with serving(Page) as allowed:
        ended = inside(f"curl -sS {DIRECT} http://answers.test/", allowed.url)
    assert (ended.code, ended.refused_hosts) == (6, {"answers.test"})


def test_a_tls_greeting_for_another_name_is_refused_at_an_allowed_address(tmp_path):
    authority, context = make_certificate(tmp_path)
    with serving(Page, context) as allowed:
        port = allowed.server_port
        fronted = f"curl -sk {DIRECT} --resolve answers.test:{port}:127.0.0.1 https://answers.test:{port}/key"
        ended = inside(f"curl -sS --cacert {authority} {allowed.url}/api; {fronted}", allowed.url, mounts=[authority])
    assert (ended.stdout, ended.refused_hosts) == (b"a page", {"answers.test"})
    assert [path for path, _ in allowed.requests] == ["/api"]


@pytest.mark.parametrize("way", ["", DIRECT])
def test_a_named_host_on_port_443_is_reached_through_a_company_proxy(tmp_path, monkeypatch, way):
    authority, context = make_certificate(tmp_path, "gateway.test")
    with serving(Page, context) as gateway, company_proxy(gateway, b"ann:p@ss") as proxy:
        monkeypatch.setenv("HTTPS_PROXY", f"http://ann:p%40ss@127.0.0.1:{proxy.server_port}")
        script = f"curl -sS {way} --cacert {authority} https://gateway.test/; env >&2"
        ended = inside(script, "gateway.test", mounts=[authority])
    assert (ended.stdout, proxy.requests) == (b"a page", ["gateway.test:443"]), ended.stderr
    assert b"ann" not in ended.stderr


def test_a_host_given_by_address_is_reached_without_the_proxy_variables(monkeypatch):
    with serving(Page) as gateway, company_proxy(gateway) as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        ended = inside(f"curl -sS {DIRECT} http://192.0.2.10:4000/", "192.0.2.10:4000")
    assert (ended.stdout, proxy.requests) == (b"a page", ["192.0.2.10:4000"]), ended.stderr


def test_loopback_does_not_go_through_the_company_proxy(monkeypatch):
    with serving(Page) as allowed, company_proxy(allowed) as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        ended = inside(f"curl -sS {allowed.url}", allowed.url)
    assert (ended.stdout, proxy.requests) == (b"a page", [])


def test_a_proxy_that_refuses_is_named_as_the_cause(monkeypatch):
    with serving(Page) as gateway, company_proxy(gateway, b"ann:right") as proxy:
        monkeypatch.setenv("http_proxy", f"http://ann:wrong@127.0.0.1:{proxy.server_port}")
        with pytest.warns(SinkbenchWarning, match=r"gateway.test:80 cannot be reached: the proxy answered .*407"):
            ended = inside("curl -sS http://gateway.test/", "http://gateway.test")
    assert (ended.code != 0, gateway.requests) == (True, [])


def test_a_relayed_sandbox_is_as_closed_as_any_other(tmp_path):
    (tmp_path / "key").write_text("secret")
    script = f"id -u; grep -E 'CapEff|SigIgn' /proc/self/status; ls /proc/self/fd; cat {tmp_path / 'key'}"
    with serving(Page) as allowed:
        relayed, plain = inside(script, allowed.url), inside(script)
    assert relayed.stdout == plain.stdout
    assert relayed.stdout.startswith(b"1000\n")
    assert b"secret" not in relayed.stdout


def test_a_time_out_ends_a_run_that_holds_a_connection():
    class Silent(Quiet):
        def do_GET(self):
            self.server.closing.wait()

    with serving(Silent) as allowed:
        assert inside(f"curl -sS {allowed.url}", allowed.url, timeout=1).stopped == "timeout"


@pytest.mark.parametrize(
    ("text", "host"),
    [
        ("API.example.com", Host("api.example.com", 443)),
        ("http://gateway.test/v1", Host("gateway.test", 80)),
        ("192.0.2.10:4000", Host("192.0.2.10", 4000)),
    ],
)
def test_a_host_is_a_name_an_address_or_a_url(text, host):
    assert parse_host(text) == host


@pytest.mark.parametrize("text", ["", "*.example.com", "a,b", "[::1]:80", "example.com:http"])
def test_anything_else_is_not_a_host(text):
    with pytest.raises(SinkbenchError, match="is not a host"):
        parse_host(text)
