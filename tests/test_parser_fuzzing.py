"""A short seeded run of each parser fuzzer. `benchmarks.stress.parsers` runs them at length."""

import pytest

from tests.parser_fuzzer import run_target

INPUT_COUNTS = {
    "label": 2000,
    "label_edit": 25,
    "typed_value": 1000,
    "value_edit": 25,
    "inkml": 150,
    "lesson": 40,
}


@pytest.mark.parametrize(("target_name", "input_count"), INPUT_COUNTS.items())
def test_malformed_input_is_refused_with_a_reason_or_is_usable(target_name, input_count, tmp_path):
    outcomes = {run_target(target_name, seed, tmp_path) for seed in range(input_count)}
    assert outcomes == {True, False}
