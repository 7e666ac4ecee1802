"""InkML in a device's coordinates opens on the page, and Mechboard's own files keep their scale."""

import numpy as np
import pytest

from recognizer import Stroke
from sketch.formats.inkml import InkGroup, read_inkml, write_inkml
from sketch.workbench.opening import read_file

CORNERS = np.array([[400.0, 300.0], [1000.0, 300.0], [1000.0, 600.0]])


def write_trace(path, points, channels="XY", attributes=""):
    trace_format = "".join(f'<channel name="{name}" {attributes}/>' for name in channels)
    trace = ", ".join(f"{x} {y}" for x, y in points)
    path.write_text(f"<ink><traceFormat>{trace_format}</traceFormat><trace>{trace}</trace></ink>")
    return path


def read_points(path):
    (stroke,) = read_file(path).lesson.pages[0].pending
    return stroke.xy


@pytest.mark.parametrize("scale", [0.01, 12, 400])
def test_device_coordinates_are_fitted_to_page(tmp_path, scale):
    points = read_points(write_trace(tmp_path / "ink.inkml", CORNERS * scale))
    assert points == pytest.approx(np.array([[288, 204], [1632, 204], [1632, 876]]))


def test_ink_off_page_is_centred_at_its_own_scale(tmp_path):
    assert read_points(write_trace(tmp_path / "ink.inkml", CORNERS + 9000)) == pytest.approx(
        np.add(CORNERS, (260, 90))
    )


def test_page_units_and_stated_units_are_unchanged(tmp_path):
    assert read_points(write_trace(tmp_path / "ink.inkml", CORNERS)) == pytest.approx(CORNERS)
    assert read_points(
        write_trace(tmp_path / "ink.inkml", CORNERS, attributes='units="in"')
    ) == pytest.approx(CORNERS * 144)


def test_file_written_by_mechboard_keeps_its_scale(tmp_path):
    write_inkml(tmp_path / "ink.inkml", [InkGroup((Stroke(CORNERS * 12),))])
    assert read_points(tmp_path / "ink.inkml") == pytest.approx(CORNERS * 12)


@pytest.mark.parametrize("channels", ["XYF", "XYT", "XYTF"])
def test_declared_channel_without_values_is_skipped(tmp_path, channels):
    (stroke,) = read_inkml(write_trace(tmp_path / "ink.inkml", CORNERS, channels))[0].strokes
    assert (stroke.xy.tolist(), stroke.t_ms) == (CORNERS.tolist(), None)
