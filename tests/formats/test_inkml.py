"""Tests of InkML parsing and serialization."""

import numpy as np
import pytest

from recognizer import Stroke
from recognizer.errors import InputError
from sketch.formats.inkml import InkGroup, read_inkml, write_inkml
from sketch.lesson import limits
from tests.simulated_hand import SimulatedHand

XYT_TRACE_FORMAT = '<traceFormat><channel name="X"/><channel name="Y"/><channel name="T"/></traceFormat>'


@pytest.fixture
def inkml_reader(tmp_path):
    def read_document(body, encoding="utf-8", head=""):
        path = tmp_path / "sketch.inkml"
        path.write_text(f'{head}<ink xmlns="http://www.w3.org/2003/InkML">{body}</ink>', encoding)
        return read_inkml(path)

    return read_document


def get_points(groups):
    return [[stroke.xy.round(6).tolist() for stroke in group.strokes] for group in groups]


def build_ink_source_xml(source_id, attributes, x_resolution, y_resolution, units):
    channels = "".join(f'<channel name="{axis}" type="integer" {attributes}/>' for axis in "XY")
    resolutions = "".join(
        f'<channelProperty channel="{axis}" name="resolution" value="{value}" units="{units}"/>'
        for axis, value in zip("XY", (x_resolution, y_resolution), strict=True)
    )
    return f"""<definitions><context xml:id="c"><inkSource xml:id="{source_id}">
        <traceFormat>{channels}</traceFormat><channelProperties>{resolutions}</channelProperties>
        </inkSource></context></definitions>"""


def test_each_trace_group_is_one_group_and_ungrouped_traces_form_another(inkml_reader):
    groups = inkml_reader("""<trace>9 9</trace><traceGroup><traceGroup/>
        <traceGroup><annotation type="truth"> pivot </annotation><trace>1 1</trace><trace>2 2</trace>
        </traceGroup><traceGroup><trace>3 3</trace></traceGroup></traceGroup><trace>8 8</trace>""")
    assert get_points(groups) == [[[[1, 1]], [[2, 2]]], [[[3, 3]]], [[[9, 9]], [[8, 8]]]]
    assert [group.label for group in groups] == ["pivot", None, None]


def test_crohme_groups_resolve_trace_references(inkml_reader):
    groups = inkml_reader("""<annotation type="truth">$x+1$</annotation>
        <trace id="0">1 1</trace><trace id="1">2 2</trace>
        <traceGroup xml:id="5"><annotation type="truth">Segmentation</annotation>
        <traceGroup><annotation type="truth">x</annotation><traceView traceDataRef="1"/></traceGroup>
        <traceGroup><annotation type="truth">+</annotation><traceView traceDataRef="0"/></traceGroup>
        </traceGroup>""")
    assert get_points(groups) == [[[[2, 2]]], [[[1, 1]]]]
    assert [group.label for group in groups] == ["x", "+"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_channels_without_units_are_never_rescaled(inkml_reader, encoding):
    (stroke,) = inkml_reader(f"{XYT_TRACE_FORMAT}<trace>50000 -0.5 7,\n 1e2 3 9,</trace>", encoding)[
        0
    ].strokes
    assert (stroke.xy.tolist(), stroke.t_ms.tolist()) == ([[50000, -0.5], [100, 3]], [7, 9])


def test_first_and_second_differences_are_decoded(inkml_reader):
    groups = inkml_reader("""<trace>100 200,'10'-5,"1"2,0-1,* *,!7 0,#A 0</trace>""")
    assert get_points(groups) == [
        [[[100, 200], [110, 195], [121, 192], [132, 188], [143, 183], [7, 178], [10, 173]]]
    ]


def test_channels_support_any_order_units_and_extra_channels(inkml_reader):
    (group,) = inkml_reader("""<traceFormat><channel name="T" units="s"/><channel name="F"/>
        <channel name="Y" units="cm" orientation="-ve"/><channel name="X" units="in"/>
        <intermittentChannels><channel name="B1" type="boolean"/></intermittentChannels></traceFormat>
        <trace timeOffset="100">0.5 9 2.54 2 T, 0.75 9 0 1</trace>""")
    assert get_points([group]) == [[[[288, -144], [144, 0]]]]
    assert group.strokes[0].t_ms.tolist() == [600, 850]


def test_office_ink_ignores_declared_resolution(inkml_reader):
    body = (
        build_ink_source_xml("inkSrc0", 'units="in"', 3971.7, 5295.2, "1/in")
        + '<trace contextRef="#c">2540 2540</trace>'
    )
    assert get_points(inkml_reader(body)) == [[[[144, 144]]]]


def test_tablet_counts_are_divided_by_resolution(inkml_reader):
    body = (
        build_ink_source_xml("tablet", "", 100, 200, "1/in")
        + '<traceGroup contextRef="#c"><trace>100 100</trace></traceGroup>'
    )
    assert get_points(inkml_reader(body)) == [[[[144, 72]]]]


def test_brushes_are_inherited_and_context_applies_to_following_traces(inkml_reader):
    (group,) = (
        inkml_reader("""<definitions><brush xml:id="red"><brushProperty name="color" value="#FF0000"/></brush>
        <brush xml:id="thick" brushRef="#red"/><trace>0 0</trace></definitions>
        <trace>1 1</trace><context brushRef="#thick"/><trace>2 2</trace>""")
    )
    assert group.colours == (None, "#FF0000")


def test_pen_up_traces_are_skipped_and_continued_traces_are_joined(inkml_reader):
    groups = inkml_reader("""<trace continuation="begin">1 1</trace><trace type="penUp">5 5</trace><trace/>
        <trace continuation="end">2 2</trace>""")
    assert get_points(groups) == [[[[1, 1], [2, 2]]]]


def test_inkml_round_trips(tmp_path):
    timed_stroke, untimed_stroke = SimulatedHand().draw_box(10, 10, 90, 50), Stroke([(1.25, -2)])
    groups = [
        InkGroup((timed_stroke, untimed_stroke), "<b>&ω\x01"),
        InkGroup((untimed_stroke,), None, ("#0000FF",), is_note=True),
    ]
    write_inkml(tmp_path / "out.inkml", groups)
    first, second = read_inkml(tmp_path / "out.inkml")
    assert np.allclose(first.strokes[0].xy, timed_stroke.xy, atol=1e-3)
    assert np.allclose(first.strokes[0].t_ms, timed_stroke.t_ms, atol=1e-3)
    assert (first.label, first.strokes[1].t_ms, first.is_note) == ("<b>&ω", None, False)
    assert (second.colours, second.is_note) == (("#0000FF",), True)


@pytest.mark.parametrize(
    ("body", "expected_message"),
    [
        ("<trace>1 2", "not well-formed XML"),
        ("<trace>1 1</trace><trace>1 2, 3 x</trace>", "in trace 2, point 2 is '3 x'"),
        (f"{XYT_TRACE_FORMAT}<trace>1,5 2,5 0</trace>", "there are 3 channels"),
        ("<trace>1 nan</trace>", "finite"),
        ("<trace>1 1e30</trace>", "limit of 10,000,000"),
        ('<trace contextRef="#gone">1 2</trace>', "'gone' refers to nothing"),
        ('<context xml:id="a" contextRef="#a"/>', "references in a chain"),
        ('<traceFormat><channel name="F"/></traceFormat><trace>1</trace>', "no X and Y"),
        ("<traceGroup>" * 5000, "limit of 64 levels"),
    ],
    ids=lambda value: value[:25],
)
def test_malformed_file_error_names_path_and_cause(inkml_reader, body, expected_message):
    with pytest.raises(InputError, match=f"sketch.inkml: .*{expected_message}"):
        inkml_reader(body)


def test_entities_are_never_expanded(inkml_reader):
    with pytest.raises(InputError, match="entities"):
        inkml_reader("<trace>&a;</trace>", head='<!DOCTYPE ink [<!ENTITY a "1 1">]>')


@pytest.mark.parametrize("limit", ["MAX_POINTS", "MAX_STROKES", "MAX_FILE_BYTES"])
def test_limits_count_every_view_of_a_trace(inkml_reader, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 5)
    with pytest.raises(InputError, match="limit of 5 "):
        inkml_reader(
            '<trace id="t">1 1</trace><traceGroup>' + '<traceView traceDataRef="t"/>' * 6 + "</traceGroup>"
        )


def build_transform_xml(affine, mapping_type="affine", canvas=""):
    return f"""<definitions><canvasTransform xml:id="t"><mapping type="{mapping_type}">
        <affine>{affine}</affine></mapping>
        </canvasTransform><context xml:id="c" canvasTransformRef="#t">{canvas}</context>
        </definitions>"""


@pytest.mark.parametrize("affine", ["50 0 100, 0 -50 400,", "50 0 0 100, 0 -50 0 400, 0 0 1 0"])
def test_canvas_transform_maps_to_page_coordinates(inkml_reader, affine):
    groups = inkml_reader(
        f"{build_transform_xml(affine)}{XYT_TRACE_FORMAT}"
        '<trace contextRef="#c">2 1 7, 4 3 9</trace><trace>2 1 0</trace>'
    )
    assert get_points(groups) == [[[[200, 350], [300, 250]], [[2, 1]]]]
    assert groups[0].strokes[0].t_ms.tolist() == [7, 9]


def test_transformed_ink_uses_canvas_units(inkml_reader):
    canvas = '<canvas><traceFormat><channel name="X" units="in"/><channel name="Y" units="in"/></traceFormat>'
    body = (
        build_transform_xml("0 2 0, 1 0 0", canvas=canvas + "</canvas>")
        + '<trace contextRef="#c">1 3</trace>'
    )
    assert get_points(inkml_reader(body)) == [[[[864, 144]]]]


@pytest.mark.parametrize(
    ("affine", "mapping_type"), [("", "mathml"), ("1 0 0", "affine"), ("1 0, 0 1", "affine")]
)
def test_unsupported_transform_is_rejected(inkml_reader, affine, mapping_type):
    with pytest.raises(InputError, match="canvas transform"):
        inkml_reader(build_transform_xml(affine, mapping_type) + '<trace contextRef="#c">1 3</trace>')


@pytest.mark.parametrize("properties", [{"rasterOp": "maskPen"}, {"tip": "rectangle", "transparency": "127"}])
def test_highlighter_strokes_become_notes(inkml_reader, properties):
    property_xml = "".join(
        f'<brushProperty name="{name}" value="{value}"/>' for name, value in properties.items()
    )
    sketch_group, highlighter_group = (
        inkml_reader(f"""<definitions><brush xml:id="pen"/><brush xml:id="marker">{property_xml}
        <brushProperty name="color" value="#FFFC00"/></brush></definitions><traceGroup brushRef="#marker">
        <trace>1 1</trace><trace brushRef="#pen">2 2</trace></traceGroup>""")
    )
    assert get_points([sketch_group, highlighter_group]) == [[[[2, 2]]], [[[1, 1]]]]
    assert (sketch_group.is_note, sketch_group.colours) == (False, ())
    assert (highlighter_group.is_note, highlighter_group.colours) == (True, ("#FFFC00",))


DEFINED_GROUP = """<definitions><traceGroup xml:id="g"><annotation type="truth">pivot</annotation>
    <trace xml:id="t">1 1, 2 2, 3 3</trace><traceGroup><trace>4 4, 5 5</trace><trace>6 6</trace></traceGroup>
    </traceGroup><traceView xml:id="v" traceDataRef="#g" from="1:2"/></definitions>"""


@pytest.mark.parametrize(
    ("attributes", "expected_x"),
    [
        ('traceDataRef="#g"', [[1, 2, 3], [4, 5], [6]]),
        ('traceDataRef="#v"', [[2, 3], [4, 5], [6]]),
        ('traceDataRef="#t" from="2"', [[2, 3]]),
        ('traceDataRef="#t" to="2"', [[1, 2]]),
        ('traceDataRef="#g" from="2"', [[4, 5], [6]]),
        ('traceDataRef="#g" from="1:3" to="2:1:1"', [[3], [4]]),
        ('traceDataRef="#v" from="1:2" to="2:1"', [[3], [4, 5]]),
    ],
)
@pytest.mark.parametrize("template", ["<traceView {}/>", "<traceGroup><traceView {}/></traceGroup>"])
def test_view_selects_range_of_trace_group_or_view(inkml_reader, template, attributes, expected_x):
    (group,) = inkml_reader(DEFINED_GROUP + template.format(attributes))
    assert [stroke.xy[:, 0].tolist() for stroke in group.strokes] == expected_x


def test_top_level_view_of_group_keeps_its_label(inkml_reader):
    assert inkml_reader(DEFINED_GROUP + '<traceView traceDataRef="#g"/>')[0].label == "pivot"


def test_view_of_displayed_group_does_not_duplicate_ink(inkml_reader):
    groups = inkml_reader(
        '<traceGroup xml:id="g"><trace>1 1</trace></traceGroup><traceView traceDataRef="#g"/>'
    )
    assert get_points(groups) == [[[[1, 1]]]]


def test_points_outside_partial_view_are_kept(inkml_reader):
    groups = inkml_reader("""<trace xml:id="t">1 1, 2 2, 3 3, 4 4</trace>
        <traceGroup><traceView traceDataRef="#t" from="2" to="3"/></traceGroup>""")
    assert get_points(groups) == [[[[2, 2], [3, 3]]], [[[1, 1]], [[4, 4]]]]


@pytest.mark.parametrize(
    ("body", "expected_message"),
    [
        ('<traceView xml:id="v" traceDataRef="#v"/>', "references in a chain"),
        ('<trace xml:id="t">1 1</trace><traceView traceDataRef="#t" from="0"/>', "from '0'"),
        ('<trace xml:id="t">1 1</trace><traceView traceDataRef="#t" to="x"/>', "to 'x'"),
        (f'{XYT_TRACE_FORMAT}<trace timeOffset="soon">1 1 0</trace>', "timeOffset 'soon'"),
    ],
)
def test_invalid_view_or_time_reports_cause(inkml_reader, body, expected_message):
    with pytest.raises(InputError, match=expected_message):
        inkml_reader(body)


def test_exponentially_nested_views_are_rejected(inkml_reader, monkeypatch):
    monkeypatch.setattr(limits, "MAX_STROKES", 1000)
    levels = "".join(
        f'<traceGroup xml:id="g{level + 1}">{f"<traceView traceDataRef='#g{level}'/>" * 2}</traceGroup>'
        for level in range(25)
    )
    with pytest.raises(InputError, match="limit of"):
        inkml_reader(
            f'<definitions><traceGroup xml:id="g0"/>{levels}</definitions><traceView traceDataRef="#g25"/>'
        )


def test_interleaved_continuations_follow_prior_reference(inkml_reader):
    groups = inkml_reader("""<trace xml:id="a" continuation="begin">1 1</trace>
        <trace xml:id="b" continuation="begin">7 7</trace>
        <trace continuation="end" priorRef="#a">2 2</trace>
        <trace continuation="end" priorRef="#b">8 8</trace>""")
    assert get_points(groups) == [[[[1, 1], [2, 2]], [[7, 7], [8, 8]]]]


@pytest.mark.parametrize(("value", "units"), [(0.01, "mm"), (100, "1/mm")])
def test_resolution_is_count_size_or_counts_per_unit(inkml_reader, value, units):
    body = (
        build_ink_source_xml("tablet", "", value, value, units) + '<trace contextRef="#c">2540 1270</trace>'
    )
    assert get_points(inkml_reader(body)) == [[[[144, 72]]]]


def test_timestamps_offset_trace_times(inkml_reader):
    (group,) = inkml_reader(f"""<definitions><timestamp xml:id="a" timeString="2024-05-01T10:00:00Z"/>
        <timestamp xml:id="b" timestampRef="#a" timeOffset="500"/><timestamp xml:id="c" time="1714557602000"/>
        </definitions>{XYT_TRACE_FORMAT}<context timestampRef="#b"/><trace timeOffset="20">1 1 3</trace>
        {XYT_TRACE_FORMAT.replace('"T"', '"T" respectTo="#c"')}<trace timeOffset="20">2 2 3</trace>""")
    assert [stroke.t_ms.tolist() for stroke in group.strokes] == [[523], [2003]]


@pytest.mark.parametrize("value", ["0", "inf", "nan"])
def test_invalid_resolution_is_ignored(inkml_reader, value):
    body = build_ink_source_xml("tablet", "", value, value, "mm") + '<trace contextRef="#c">3 4</trace>'
    assert get_points(inkml_reader(body)) == [[[[3, 4]]]]


def test_times_that_overflow_are_dropped(inkml_reader):
    channels = '<channel name="X"/><channel name="Y"/><channel name="T" units="s"/>'
    (group,) = inkml_reader(f"<traceFormat>{channels}</traceFormat><trace>1 1 0, 2 2 1e308</trace>")
    assert group.strokes[0].t_ms is None
