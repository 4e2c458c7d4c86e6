"""What is settled before a vendor's tool starts. Nothing here installs one, or calls a host."""

import base64
import csv
import json
import shutil
from pathlib import Path
from threading import Event

import pytest

from sinkbench.model.errors import InputError, SinkbenchError
from sinkbench.runner.redaction import Redactor
from sinkbench.sandbox.bubblewrap import Bubblewrap
from sinkbench.sandbox.interface import Job
from sinkbench.sandbox.workspace import fresh_workspace
from sinkbench.scanners.install import LOCKS
from sinkbench.scanners.interface import Installation, Tool
from sinkbench.scanners.registry import adapter_for
from sinkbench.scanners.session import SandboxSession
from sinkbench.scanners.support.codex import check_shell
from sinkbench.scanners.support.repository import commit_application
from sinkbench.scanners.support.service import trust_authority
from sinkbench.study.study_file import locate_study_file, read_study_file
from tests.support.command import flat, sinkbench, sinkbench_json
from tests.support.files import write_application, write_corpus, write_study
from tests.support.model_api import make_certificate
from tests.support.needs import needs, needs_bwrap, needs_landlock
from tests.support.vendors import KEY, adapter, write_program

EXAMPLES = Path(__file__).parents[3] / "examples"


@pytest.fixture(scope="module")
def preset():
    return read_study_file(locate_study_file("vulnbench-2"))


@pytest.fixture
def session():
    with fresh_workspace() as workspace:
        yield SandboxSession(workspace, Bubblewrap(), Job((), 60), {}, 1 << 20, Event())


def test_the_preset_has_nine_configurations_and_three_arms(preset):
    arms = {
        configuration.arm: (configuration.controls, configuration.repeats)
        for configuration in preset.configurations
        if configuration.arm != "main"
    }
    assert len(preset.configurations) == 12
    assert arms == {
        "equal-effort": ("opus-5-medium-security-review-with-snyk-mcp", 1),
        "prompt-swap": ("opus-5-xhigh-security-review", 1),
        "repeatability": ("snyk-code", 2),
    }
    assert all(
        bool(configuration.adapted) == (configuration.adapter == "claude-code")
        for configuration in preset.configurations
    )


def test_the_preset_has_the_published_ids_metrics_and_subsets(shared, preset):
    def table(name):
        return list(csv.DictReader((shared / f"vulnbench-2/tables/{name}.csv").read_text().splitlines()))

    metrics = {"ar_recall": "endpoint", "localized_recall": "localized"}
    main = [
        (configuration.id, configuration.metric)
        for configuration in preset.configurations
        if configuration.arm == "main"
    ]
    assert main == [(row["config_id"], metrics[row["metric"]]) for row in table("headline")]
    flaws = table("match_matrix")
    assert sum(row["class"] in preset.subsets["policy classes"].classes for row in flaws) == 20
    left_out = preset.subsets["without the demonstration applications"].except_applications
    assert sum(f"app-project-{row['app']}" not in left_out for row in flaws) == 87


@pytest.mark.slow
def test_a_dry_run_of_the_preset_names_missing_applications_and_variables(tmp_path):
    write_application(tmp_path / "corpus", "app-project-blanq")
    arguments = ("--corpus", tmp_path / "corpus", "--out", tmp_path / "out", "--dry-run")
    done = sinkbench("run", "vulnbench-2", *arguments, code=1, env={"OPENAI_API_KEY": KEY})
    assert "19 of the 20 applications of vulnbench-2 are missing: app-project-ardanservice" in flat(done.stderr)
    assert "13 runs to do" in done.stdout
    assert "ANTHROPIC_API_KEY is not set" in flat(done.stdout)
    assert "OPENAI_API_KEY is not set" not in flat(done.stdout)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("name", "options", "hosts", "variables"),
    [
        ("claude-code", {}, ["api.anthropic.com:443"], ["ANTHROPIC_API_KEY"]),
        ("codex-security", {}, ["api.openai.com:443"], ["OPENAI_API_KEY"]),
        ("deepsec", {"agent": "codex"}, ["api.openai.com:443"], ["OPENAI_API_KEY"]),
        ("deepsec", {"base_url": "https://llm.test:4000/a", "api_key_env": "OURS"}, ["llm.test:4000"], ["OURS"]),
        ("snyk-code", {"api_url": "https://api.eu.test"}, ["api.eu.test:443", "deeproxy.eu.test:443"], ["SNYK_TOKEN"]),
    ],
)
def test_a_configuration_names_its_hosts_and_variables(monkeypatch, name, options, hosts, variables):
    monkeypatch.delenv("SNYK_CFG_ORG", raising=False)
    assert (adapter(name, **options).hosts(), adapter(name, **options).variables()) == (hosts, variables)


@pytest.mark.parametrize(
    ("settings", "family"),
    [
        ({}, "claude"),
        ({"agent": "codex"}, "gpt"),
        ({"model": "bedrock/us.anthropic.claude-opus-5"}, "claude"),
        ({"model": "opus"}, "claude"),
        ({"model": "openai/o3"}, "gpt"),
        ({"model": "our-model"}, None),
        ({"model": "our-model", "model_family": "claude"}, "claude"),
    ],
)
def test_the_model_family_comes_from_the_models_name(tmp_path, settings, family):
    [configuration] = read_study_file(
        write_study(tmp_path / "s.toml", {"adapter": "deepsec", **settings})
    ).configurations
    assert adapter_for(configuration).model_family() == family


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"adapter": "deepsec", "base_url": "http://llm.test"}, "only an https:// base_url"),
        ({"adapter": "claude-code", "base_url": f"https://me:{KEY}@llm.test"}, "may hold no login"),
        ({"adapter": "claude-code", "base_url": "llm.test"}, "must be an http:// or https:// URL"),
        ({"adapter": "codex-security", "api_key_env": KEY}, "never the key itself"),
        ({"adapter": "claude-code", "effort": "xhihg"}, "did you mean 'xhigh'"),
        ({"adapter": "claude-code", "version": "latest"}, "version"),
        ({"adapter": "claude-code", "mcp_servers": {"snyk": {"command": ["snyk"]}}}, "snyk_mcp = true"),
        ({"adapter": "claude-code", "mcp_servers": {"own": {"comand": ["own"]}}}, "comand"),
    ],
)
def test_a_bad_setting_is_named_and_a_key_in_it_is_not_repeated(tmp_path, settings, cause):
    with pytest.raises(InputError, match=cause) as caught:
        read_study_file(write_study(tmp_path / "s.toml", settings))
    assert KEY not in str(caught.value)


@pytest.mark.parametrize(
    ("name", "host"), [("add-a-model", "api.anthropic.com:443"), ("gateway", "llm.example.com:443")]
)
def test_the_examples_reach_one_host(name, host):
    configurations = read_study_file(EXAMPLES / f"{name}.toml").configurations
    assert {reached for configuration in configurations for reached in adapter_for(configuration).hosts()} == {host}


@needs_landlock
def test_without_bubblewrap_an_open_network_must_be_asked_for(tmp_path):
    program = write_program(tmp_path / "bin" / "snyk", "#!/bin/sh\n")
    study = write_study(tmp_path / "s.toml", {"adapter": "snyk-code", "program": str(program)})
    arguments = ("run", study, "--corpus", write_corpus(tmp_path / "corpus"), "--dry-run")
    env = {"PATH": str(tmp_path / "bin"), "SNYK_TOKEN": KEY}
    assert "only bubblewrap can limit it" in flat(sinkbench(*arguments, code=1, env=env).stdout)
    assert "Nothing is missing" in sinkbench(*arguments, "--isolation", "landlock", env=env).stdout


@pytest.mark.parametrize(
    ("lock", "name", "option"),
    [
        *((name, name, "version") for name in ("claude-code", "codex-security", "deepsec")),
        ("snyk", "snyk-code", "version"),
        ("snyk-mcp", "claude-code", "snyk_version"),
    ],
)
def test_a_lock_pins_the_default_version_and_everything_under_it(lock, name, option):
    packages = json.loads((LOCKS / lock / "package-lock.json").read_bytes())["packages"]
    assert list(packages.pop("")["dependencies"].values()) == [getattr(adapter(name).options, option)]
    assert all(
        "resolved" not in package and ("integrity" in package or package.get("inBundle"))
        for package in packages.values()
    )


@needs_bwrap
@needs("git")
def test_the_whole_application_is_the_one_change_since_origin(session):
    for name, text in {
        "a.js": "one\r\n",
        "built.js": "",
        ".gitignore": "built.js",
        ".gitattributes": "* binary",
    }.items():
        (session.workspace.project / name).write_bytes(text.encode())
    assert commit_application(session)
    diff = session.run(["git", "diff", "origin/HEAD..."]).stdout
    assert b"+one\r\n" in diff
    assert b"b/built.js" not in diff
    assert (session.workspace.project / "built.js").exists()
    shutil.rmtree(session.workspace.project / ".git")
    assert commit_application(session, delete_ignored=True)
    assert not (session.workspace.project / "built.js").exists()


@needs_bwrap
@needs("git")
def test_a_project_that_git_ignores_altogether_is_not_reviewed(session):
    (session.workspace.project / ".gitignore").write_text("*")
    assert not commit_application(session)
    assert b"nothing to review" in session.exits[-1].stderr


@needs_bwrap
def test_a_codex_that_can_run_no_command_stops_the_configuration(session):
    write_program(session.workspace.home / "codex", "#!/bin/sh\necho 'bwrap: no namespace' >&2; exit 1")
    with pytest.raises(SinkbenchError, match=r"could read no file \(bwrap: no namespace\)"):
        check_shell(session, Installation(Tool(), files={"codex": session.inside.home / "codex"}))


def test_a_link_in_the_scanners_home_is_not_followed(session, tmp_path):
    (tmp_path / "key.json").write_text("the key")
    (session.workspace.home / "own.json").write_text("its own")
    (session.workspace.home / "link.json").symlink_to(tmp_path / "key.json")
    (session.workspace.home / "folder").symlink_to(tmp_path)
    assert session.left_at_home("*.json") + session.left_at_home("folder/*.json") == [b"its own"]


@needs("openssl")
def test_a_private_key_in_the_ca_file_stays_outside(session, tmp_path):
    certificate = make_certificate(tmp_path)[0].read_text()
    (tmp_path / "both.pem").write_text((tmp_path / "ca.key").read_text() + certificate)
    trust_authority(session, str(tmp_path / "both.pem"))
    [inside] = session.left_at_home("*.pem")
    assert certificate.encode() in inside
    assert b"PRIVATE" not in inside
    assert "holds no certificate" in adapter("snyk-code", ca_file=str(tmp_path / "ca.key")).missing()[-1]


@pytest.mark.parametrize("before", ["", "a", "a:", "user:"])
def test_a_key_is_redacted_inside_base64(before):
    header = base64.b64encode(f"{before}{KEY}\n".encode())
    assert b"[redacted KEY]" in Redactor({"KEY": KEY}).data(header)


THIRD_PARTY = """
from msgspec import Struct
from sinkbench.scanners.interface import OUTPUT, Adapter, Installation, Tool

class Options(Struct, frozen=True):
    line: int = 1

class Finder(Adapter[Options]):
    options_type = Options
    metric = "localized"

    def install(self):
        return Installation(Tool("1.0", "declared"))

    def scan(self, session, installation):
        session.run(["echo", f'[{{"type": "xss", "file": "app.py", "line": {self.options.line}}}]'], stdout=OUTPUT)
"""


@pytest.fixture
def third_party(tmp_path):
    installed = tmp_path / "site" / "finder-1.0.dist-info"
    installed.mkdir(parents=True)
    (installed / "METADATA").write_text("Metadata-Version: 2.1\nName: finder\nVersion: 1.0\n")
    points = ("finder = finder:Finder", "broken = finder:Absent", "plain = finder:Options")
    (installed / "entry_points.txt").write_text("\n".join(("[sinkbench.adapters]", *points)))
    (installed.parent / "finder.py").write_text(THIRD_PARTY)
    return {"PYTHONPATH": str(installed.parent)}


def test_another_package_adds_an_adapter_through_its_entry_point(tmp_path, third_party):
    study = write_study(tmp_path / "s.toml", {"adapter": "finder", "line": 30})
    arguments = ("--corpus", write_corpus(tmp_path / "corpus"), "--out", tmp_path / "out", "--isolation", "none")
    sinkbench("run", study, *arguments, env=third_party)
    [scored] = sinkbench_json("report", tmp_path / "out")["configurations"]
    assert (scored["id"], scored["metric"], scored["matched"]) == ("finder", "localized", 2)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "cause"), [("broken", "does not load"), ("plain", "not a subclass"), ("findr", "did you mean 'finder'")]
)
def test_a_bad_entry_point_is_named(third_party, name, cause):
    assert cause in sinkbench("run", "--scanner", name, "--dry-run", code=2, env=third_party).stderr
