"""A lost bracket in the object around the events costs no event, and is reported."""

import pytest

EVENTS = '{"ph":"X","ts":1,"dur":2},{"ph":"X","ts":5,"dur":2}'


@pytest.mark.parametrize(
    ("head", "offset"),
    [('{"traceEvents":', 15), ('{"info":{"rank":0,"traceEvents":[', 1)],
    ids=["list not opened", "value not closed"],
)
def test_lost_bracket(warpline, head, offset):
    summary = warpline.summary("-", input=head + EVENTS + "]}")
    assert summary["slices"] == 2
    warnings = [(one["cause"], one["count"], one["offset"]) for one in summary["warnings"]]
    assert warnings == [("stray_text", 1, offset)]
