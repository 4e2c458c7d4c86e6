"""The real engines, installed from their lock files and run in the real sandbox, on a sound and a broken part each."""

import pytest

from sinkbench.scanners.install import LOCKS
from tests.support.needs import needs, needs_bwrap, needs_landlock
from tests.support.projects import found, scan
from tests.support.rotation import this_commits_choice

pytestmark = [pytest.mark.slow, needs_bwrap, needs_landlock]

GO = {
    "service/go.mod": "module shop\n\ngo 1.22\n\nrequire github.com/xo/terminfo v1.2.0\n",
    "service/vendors/input.go": 'package vendors\n\nimport "os"\n\nfunc Start() { remove(os.Getenv("NAME")) }\n',
    "service/vendors/files.go": """\
package vendors

import (
	"os"

	_ "github.com/xo/terminfo"
)

func remove(name string) error { return os.Remove(name) } // #nosec

func tidy() error { return os.Remove("stale") }
""",
    "service/broken/broken.go": "package broken\n\nfunc Broken() { undeclared() }\n",
    "service/vendors/other.go": "//go:build windows\n\npackage vendors\n",
}
PARENT = """\
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>shop</groupId><artifactId>parent</artifactId><version>1</version><packaging>pom</packaging>
  <properties><servlet.version>4.0.1</servlet.version></properties>
  <dependencies><dependency>
    <groupId>javax.servlet</groupId><artifactId>javax.servlet-api</artifactId><version>${servlet.version}</version>
    <scope>provided</scope>
  </dependency></dependencies>
  <build><extensions><extension>
    <groupId>shop</groupId><artifactId>must-not-be-loaded</artifactId><version>[</version>
  </extension></extensions></build>
</project>
"""
MODULE = """\
<project>
  <parent><groupId>shop</groupId><artifactId>parent</artifactId><version>1</version></parent>
  <artifactId>%s</artifactId><dependencies>%s</dependencies>
</project>
"""
CORE = "<dependency><groupId>shop</groupId><artifactId>core</artifactId><version>1</version></dependency>"
JAVA = {
    "pom.xml": PARENT,
    "core/pom.xml": MODULE % ("core", ""),
    "web/pom.xml": MODULE % ("web", CORE),
    "core/src/main/java/shop/Inputs.java": """\
package shop;

class Inputs {
    static String host(javax.servlet.http.HttpServletRequest request) { return request.getParameter("host"); }
    static String fixed() { return "localhost"; }
}
""",
    "web/src/main/java/shop/Ping.java": """\
package shop;

class Ping {
    void ping(javax.servlet.http.HttpServletRequest request) throws Exception {
        Runtime.getRuntime().exec("ping " + Inputs.host(request));
    }
    void check() throws Exception {
        Runtime.getRuntime().exec(Inputs.fixed());
    }
}
""",
    "web/src/test/java/shop/Broken.java": "package shop;\n\nclass Broken { Absent absent; }\n",
}
PYTHON = {
    "backend/requirements.txt": "dill==0.4.0  # for saved baskets\n",
    "backend/shop/__init__.py": "",
    "backend/shop/inputs.py": """\
from http.server import BaseHTTPRequestHandler


def basket(request: BaseHTTPRequestHandler) -> str:
    return request.path[1:]
""",
    "backend/shop/web.py": """\
from http.server import BaseHTTPRequestHandler

from shop import inputs, store


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        basket = inputs.basket(self)
        store.restore(basket)  # pyre-ignore[6066]
        store.restore("fixed")
""",
    "backend/shop/store.py": """\
import dill


def restore(text: str):
    saved = text.encode()
    load(saved)


def load(saved):
    dill.loads(saved)
""",
    "broken.py": "def broken(:\n    pass\n",
    "constants.py": "LIMIT = 1\n",
    "pyrefly.toml": 'project-excludes = ["backend"]\n',
    ".pyre_configuration": '{"binary": "/bin/true"}',
}
SCRIPT = "app.get('/', function (req, res) {\n  eval(req.query.code); // njsscan-ignore: eval_nodejs\n});\n"


def run(folder, files, engine, code=0):
    isolation = ("--isolation", this_commits_choice(["bwrap", "landlock"]))
    return scan(folder, files, {"id": engine, "adapter": engine}, code=code, flags=isolation)[engine]


@needs("go")
def test_gosec_follows_a_flow_across_files_with_the_modules_that_it_needs(tmp_path):
    files = {**GO, "service/go.sum": (LOCKS / "gosec" / "go.sum").read_text()}
    attempt = run(tmp_path, files, "gosec")
    assert found(attempt, "G703") == [("path-traversal", [("service/vendors/files.go", 9, "sink")])]
    assert attempt.state == "partial"
    assert attempt.unscanned_files == ["service/broken/broken.go", "service/vendors/other.go"]
    assert any("undefined: undeclared" in problem for problem in attempt.problems)


@needs("javac", "mvn")
def test_spotbugs_builds_with_the_poms_dependencies_and_none_of_its_plugins(tmp_path):
    attempt = run(tmp_path, JAVA, "spotbugs")
    assert found(attempt, "COMMAND_INJECTION") == [
        ("command-injection", [("web/src/main/java/shop/Ping.java", 5, "sink")])
    ]
    assert (attempt.state, attempt.unscanned_files) == ("partial", ["web/src/test/java/shop/Broken.java"])
    assert "web/src/test/java: the source does not compile" in attempt.problems[0]


@needs("javac", "mvn")
def test_java_that_does_not_compile_fails_with_the_compilers_error(tmp_path):
    files = {"shop/Inputs.java": JAVA["core/src/main/java/shop/Inputs.java"]}
    attempt = run(tmp_path, files, "spotbugs", code=1)
    assert attempt.state == "failed"
    assert "shop/Inputs.java:4: error: package javax.servlet.http does not exist" in attempt.cause
    assert "`libraries`" in attempt.cause


@needs("javac", "mvn")
def test_java_that_uses_the_jdks_internals_is_scanned(tmp_path):
    source = """import sun.security.x509.X500Name;
public class Issuer {
  public Process show(X500Name name) throws Exception {
    new sun.security.util.DerOutputStream().close();
    return Runtime.getRuntime().exec("id " + name.getCommonName());
  }
}
"""
    attempt = run(tmp_path, {"Issuer.java": source}, "spotbugs")
    assert attempt.state == "complete"
    assert found(attempt, "COMMAND_INJECTION") == [("command-injection", [("Issuer.java", 5, "sink")])]


def test_pysa_reports_a_flow_through_three_files_into_a_dependency(tmp_path):
    attempt = run(tmp_path, PYTHON, "pysa")
    [(kind, flow)] = found(attempt, "6066")
    assert kind == "insecure-deserialization"
    assert (flow[0], flow[-1]) == (("backend/shop/inputs.py", 5, "source"), ("backend/shop/store.py", 10, "sink"))
    assert ("backend/shop/web.py", 9, None) in flow
    assert (attempt.state, attempt.unscanned_files) == ("partial", ["broken.py"])


def test_pysa_without_the_projects_libraries_is_no_clean_scan(tmp_path):
    files = {name: text for name, text in PYTHON.items() if name.startswith("backend/shop/")}
    attempt = run(tmp_path, files, "pysa", code=1)
    assert attempt.state == "failed"
    assert "it had no libraries, and the project imports dill" in attempt.cause


def test_njsscan_reads_typescript_and_the_paths_that_it_skips_by_default(tmp_path):
    sound = {"inspections.js": SCRIPT, "examples/app.ts": SCRIPT}
    attempt = run(tmp_path, {**sound, "broken.js": "eval(req.query.code)\nfunction ((( {\n"}, "njsscan")
    reported = {flow[-1][0] for kind, flow in found(attempt, "eval_nodejs") if kind == "code-injection"}
    assert reported == set(sound)
    assert attempt.state == "partial"
    assert "broken.js" in attempt.problems[0]
