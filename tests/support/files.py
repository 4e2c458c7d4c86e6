"""Writes small keys, findings, corpora and study files."""

import json


def at(file, line, role=None):
    return {"file": file, "line": line, **({"type": role} if role else {})}


def flow(identifier, kind="xss", source=10, sink=30, file="app.py", **more):
    """A key's entry of three locations, so that the endpoint rule needs both ends."""
    locations = [at(file, source, "source"), at(file, (source + sink) // 2), at(file, sink, "sink")]
    flags = {"codeFlowMultiLine": "yes", "codeFlowCrossFile": "no"}
    return {"id": identifier, "type": kind, "filesRelated": locations, **flags, **more}


def finding(kind="xss", source=10, sink=30, file="app.py", **more):
    return {"type": kind, "filesRelated": [at(file, source, "source"), at(file, sink, "sink")], **more}


def write_json(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value, indent=1))
    return path


def write_application(corpus, name, vulnerabilities=None, language="python", **sections):
    """By default with an xss flow from line 10 to 30, and an ssrf flow from 50 to 70, in `app.py`."""
    folder = corpus / name
    flows = [flow(f"{name}-1"), flow(f"{name}-2", "ssrf", 50, 70)] if vulnerabilities is None else vulnerabilities
    write_json(folder / "findings-attacker-reachable.json", {"vulnerabilities": flows, **sections})
    write_json(folder / "fixture.json", {"schemaVersion": 1, "id": name, "languages": [language]})
    (folder / "project").mkdir(exist_ok=True)
    lines = [f"name = {name!r}", *(f"value_{number} = {number}" for number in range(2, 121))]
    (folder / "project" / "app.py").write_text("\n".join(lines) + "\n")
    return folder


def write_corpus(corpus, names=("alpha", "beta")):
    for name in names:
        write_application(corpus, name)
    return corpus


def _toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(name)} = {_toml(item)}" for name, item in value.items()) + "}"
    return "[" + ", ".join(map(_toml, value)) + "]" if isinstance(value, list) else json.dumps(value)


def write_study(path, *configurations, **top):
    lines = [f"{name} = {_toml(value)}" for name, value in top.items()]
    for configuration in configurations:
        lines += ["", "[[configurations]]", *(f"{name} = {_toml(value)}" for name, value in configuration.items())]
    path.write_text("\n".join(lines) + "\n")
    return path


def shell_scanner(identifier, script, **settings):
    """A `command` configuration. The script gets the output file as `$1`."""
    command = ["/bin/sh", "-c", script, "scanner", "{output}"]
    return {"id": identifier, "adapter": "command", "command": command, "retry_delay": 0, **settings}


def writing(findings):
    """A script that reports these findings."""
    return f"cat > \"$1\" <<'END'\n{json.dumps(findings)}\nEND\n"
