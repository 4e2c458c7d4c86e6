import pytest

from sinkbench.model.errors import InputError
from tests.formats.inputs import read


@pytest.mark.parametrize("count", [float("nan"), float("inf"), -1])
def test_a_token_count_that_is_no_amount_is_refused(count):
    with pytest.raises(InputError, match="inputTokens"):
        read({"type": "result", "is_error": False, "modelUsage": {"model": {"inputTokens": count}}})


def test_a_blank_file_is_no_location():
    reading = read([{"metadata": {"vulnSlug": "xss", "filePath": " ", "lineNumbers": [3]}}])
    assert reading.findings[0].locations == ()
    assert "passed over" in reading.notes[0]
