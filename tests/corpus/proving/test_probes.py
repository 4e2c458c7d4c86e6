"""Probes every line of a program, runs it, and compares the lines that report with those that ran."""

import os
import subprocess
import sys

import pytest

from tests.support.needs import needs

pytest.importorskip("tree_sitter")
from sinkbench.corpus.proving.probes import with_probes

# A line that ends in `+` runs, one that ends in `-` does not, and one that ends in `?` can have no probe.
PYTHON = '''\
"""A docstring."""  # ?
from __future__ import annotations  # ?
import functools  # +
LIMIT = 3  # +


@functools.cache  # +
def size(  # +
    text,  # +
):
    """Stays first."""
    if not text:  # +
        return "none"  # -
    elif (count := len(text)) > LIMIT:  # +
        return "long"  # -
    else:  # +
        return max(  # +
            count,  # +
            1,
        )


def unused(text): return text  # -


def kind(value):
    try:
        match value:  # +
            case 1:  # -
                return "one"  # -
            case _:  # +
                return "é"  # +
    except ValueError:  # -
        pass


never = [
    lambda: 1,  # -
]
print(size("ab"), size.__doc__, kind(2), __doc__)  # +
'''
JAVASCRIPT = """\
"use strict"; // ?
const routes = {} // +
routes.show = (request) => { // +
  if (!request) // +
    return "none" // -
  else if (request.id > 3) { // +
    return "large" // -
  } else { // +
    return [request.id] // +
      .map((id) => id + 1) // +
  }
}
routes.other = {
  remove: (request) => request.id, // -
  async update(request) { // -
    return request // -
  },
}
function strict() { // +
  "use strict"
  try {
    return this === undefined // +
  } catch (error) { // -
    return error
  }
}
console.log(routes.show({ id: 1 }), strict())
"""
JAVA = """\
public class Program {
    static final int LIMIT = 3; // ?

    Program(int size) { // +
        super(); // +
    }

    @Deprecated // -
    static int unused() { // -
        return 0; // -
    }

    public static void main(String[] arguments) {
        new Program(1); // +
        Runnable never = () -> {
            System.out.println("never"); // -
        };
        if (arguments.length > LIMIT) // +
            return; // -
        else if (arguments.length == 0) { // +
            System.out.println( // +
                "none"); // +
        }
        switch (LIMIT) {
            case 1: // ?
                break; // -
            default:
                System.out.println("other"); // +
        }
    }
}
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "source", "program"),
    [
        pytest.param("program.py", PYTHON, sys.executable, id="python"),
        pytest.param("windows.py", PYTHON.replace("\n", "\r\n"), sys.executable, id="crlf"),
        pytest.param("program.js", JAVASCRIPT, "node", marks=needs("node"), id="javascript"),
        pytest.param("Program.java", JAVA, "java", marks=needs("java", "javac"), id="java"),
    ],
)
def test_exactly_the_lines_that_ran_report_and_the_program_does_the_same(tmp_path, file, source, program):
    def output(content):
        (tmp_path / file).write_bytes(content)
        variables = {"PATH": os.environ["PATH"], "LANG": "C.UTF-8"}
        return subprocess.run([program, file], cwd=tmp_path, env=variables, capture_output=True, check=True).stdout

    marks = {number: line[-1] for number, line in enumerate(source.splitlines(), 1) if line[-2:] in (" +", " -", " ?")}
    probed = with_probes(file, source.encode(), marks, str(tmp_path / "trace"), "0")
    assert output(probed.source) == output(source.encode())
    ran = {path.name for path in (tmp_path / "trace").iterdir()}
    seen = {line: "?" if line not in probed.names else "+" if probed.names[line] in ran else "-" for line in marks}
    assert seen == marks


def test_only_a_line_outside_every_function_counts_from_the_start():
    names = with_probes("program.py", PYTHON.encode(), [4, 7, 12], "/trace", "0").names
    assert names == {4: "0-4.once", 7: "0-7", 12: "0-12"}


def test_a_template_gets_no_probe():
    assert with_probes("page.html", b"<p>{{ text }}</p>\n", [1], "/trace", "0") == (b"<p>{{ text }}</p>\n", {})
