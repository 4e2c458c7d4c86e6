"""The `{usage}` file of a `command` scanner."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sinkbench.model.errors import InputError
from sinkbench.model.usage import Tokens, Usage
from sinkbench.scanners.support.usage_file import read_usage
from tests.support.files import finding, shell_scanner, writing
from tests.support.running import Harness

WHOLE = {"cost_usd": 0.25, "tokens": {"input": 100, "output": 20, "cache_read": 3, "cache_write": 4}}
FLAT = {"costUsd": "0.25", "input_tokens": 100, "output_tokens": 20.0, "cache_read_tokens": 3, "cache_write": 4}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("document", [WHOLE, {**FLAT, "model": "any", "seconds": 3}, [WHOLE]])
def test_usual_forms_give_the_same_usage(document, encoding):
    data = (json.dumps(document, indent=1) + "\n").replace("\n", "\r\n").encode(encoding)
    assert read_usage(data) == Usage(cost_usd=0.25, tokens=Tokens(100, 20, 3, 4))


@given(st.lists(st.tuples(st.none() | st.integers(0, 999), st.integers(0, 10**9)), min_size=1, max_size=6))
def test_lines_add_up_and_one_without_a_cost_leaves_it_unknown(requests):
    lines = "".join(json.dumps({"cost_usd": cost, "output": output}) + "\n" for cost, output in requests)
    costs, outputs = zip(*requests, strict=True)
    expected = Usage(cost_usd=None if None in costs else sum(costs), tokens=Tokens(output=sum(outputs)))
    assert read_usage(lines.encode()) == expected


def test_the_providers_own_names_count_where_they_have_one_meaning():
    chat = {"usage": {"prompt_tokens": 9, "completion_tokens": 2, "total_tokens": 11}}
    messages = {"input_tokens": 1, "output_tokens": 2, "cache_read_input_tokens": 3, "cache_creation_input_tokens": 4}
    assert read_usage(json.dumps([chat, messages]).encode()) == Usage(tokens=Tokens(10, 4, 3, 4))


def test_a_script_s_own_braces_stay(tmp_path):
    script = 'usage=own; printf \'[{"type": "xss", "file": "app.py", "line": 1, "message": "%s {message}"}]\' ${usage}'
    harness = Harness(tmp_path, ["alpha"])
    harness.run(shell_scanner("old", script + ' > "$1"'))
    (attempt,) = harness.attempts()
    assert (attempt.findings[0].message, attempt.notes) == ("own {message}", [])


def test_a_cost_alone_leaves_the_tokens_unknown():
    assert read_usage(b'{"cost_usd": 0}') == Usage(cost_usd=0)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "holds no JSON object"),
        ("0.25", "holds no JSON object"),
        ('{"cost_usd": -1}', "cost_usd"),
        ('{"cost_usd": NaN}', "cost_usd"),
        ('{"cost_usd": true}', "cost_usd"),
        ('{"input": 1.5}', "input"),
        ('{"prompt_tokens": 9, "cache_read": 5}', "may include the cached ones"),
        ('{"input_tokens": 9, "input_tokens_details": {"cached_tokens": 5}}', "unknown field 'input_tokens_details'"),
        ('{"cost": 1, "cost_usd": 2}', "gives its cost_usd twice"),
        ('{"input": 1, "ouput": 9}', "did you mean 'output'"),
        ('{"cost_usd": 1, "tokens": {"input": 1, "ouput": 9}}', "unknown field 'ouput'; did you mean 'output'"),
        ('{"dollars": 1}', "none of cost_usd, input"),
        ('{"cost_usd": 1}\n{"cost_usd": 0.', "line 2"),
    ],
)
def test_a_wrong_file_is_refused_with_its_cause(text, said):
    with pytest.raises(InputError) as refusal:
        read_usage(text.encode())
    assert said in str(refusal.value)


@pytest.mark.slow
def test_a_study_counts_what_a_scanner_says_it_spent(tmp_path):
    def scanner(name, usage, rest=None, **settings):
        script = (f"echo '{usage}' > \"$USAGE\"\n" if usage else "") + (rest or writing([finding()]))
        return shell_scanner(name, script, environment={"USAGE": "{usage}"}, retries=0, **settings)

    harness, whole = Harness(tmp_path, ["alpha"]), json.dumps(WHOLE)
    harness.run(
        scanner("paid", whole),
        scanner("crashed", whole, "exit 3"),
        scanner("stopped", whole, "sleep 60", timeout=2),
        scanner("free", whole, free=True),
        scanner("wrong", '{"cost_usd": "much"}'),
        scanner("silent", None),
        code=1,
    )
    attempts = {attempt.run.configuration: attempt for attempt in harness.attempts()}
    assert {name: (attempt.state, attempt.usage.cost_usd) for name, attempt in attempts.items()} == {
        **dict.fromkeys(("paid", "free"), ("complete", 0.25)),
        **dict.fromkeys(("crashed", "stopped"), ("failed", 0.25)),
        **dict.fromkeys(("wrong", "silent"), ("complete", None)),
    }
    assert "{usage} file was passed over, as it has a wrong value" in attempts["wrong"].notes[0]
    assert attempts["silent"].notes == ["it wrote no {usage} file"]
    assert attempts["paid"].usage.tokens == Tokens(100, 20, 3, 4)
    assert harness.results()["paid"]["known_cost_usd"] == 0.25
