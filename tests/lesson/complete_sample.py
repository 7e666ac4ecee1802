"""Objects in which every stored field differs from its default. A new field needs a value here."""

import base64
from dataclasses import replace

from recognizer import Stroke
from recognizer.symbols import Example, Symbol
from sketch.board.preferences import Preferences
from sketch.lesson.backgrounds import Attachment, Background
from sketch.lesson.deleted_pages import DeletedPageEntry
from sketch.lesson.page import Lesson, Note, Page
from sketch.lesson.view import PageView, Plot, TracedPoint
from sketch.mechanism.annotations import Dimension, Label, LabelTarget
from sketch.mechanism.parts import ContactSettings, Joint, Mechanism, Part, Source

PICTURE = Attachment(
    "image/png",
    base64.b64decode(
        "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGP4DwABAQEAsTj2FAAAAABJRU5ErkJggg=="
    ),
)
SLIDES = Attachment("application/pdf", b"%PDF-1.4\n" + bytes(range(256)) * 40)


def create_stroke(x):
    """Return a stroke that the encoding preserves exactly."""
    return Stroke([(x, 10), (x + 40, 30.25)], [1000, 1016.5])


def create_complete_mechanism():
    ground = Part(1, "ground", ((700.0, 500.0), (300.0, 500.0)))
    wheel = Part(
        2,
        "ball",
        ((500.0, 440.0),),
        60.0,
        {"mass_kg": 4.0},
        {"mass_kg": 1.5},
        source=4,
        inner_radii=(30.0, 10.0),
    )
    joint = Joint(3, "rest", (2, 1), (500.0, 500.0), 0.25, True, {"friction": 0.4}, {"friction": 0.1})
    wheel_source = Source(
        4,
        (create_stroke(100),),
        "my wheel",
        (("my wheel", 0.75),),
        True,
        "circle",
        {"hub": (5.0, 6.0)},
        ((2, 77),),
        "This ink was not understood.",
    )
    label = Label(
        6,
        "r = 3 cm",
        (600.0, 400.0),
        32.0,
        0.5,
        (("r = 8 cm", 0.125),),
        True,
        (LabelTarget((7,), "length_m"), LabelTarget((1, 2), "friction")),
        source=5,
    )
    return Mechanism(
        parts=(ground, wheel),
        joints=(joint,),
        sources=(wheel_source, Source(5, (create_stroke(200),), None)),
        parted=((1, 2),),
        units_per_m=150.0,
        gravity=False,
        unit_system="us",
        next_id=9,
        contacts=(ContactSettings((1, 2), {"friction": 0.3}, {"friction": 0.2}),),
        labels=(label,),
        dimensions=(Dimension(7, "radius", ((500.0, 440.0), (560.0, 440.0)), (2,), source=5),),
    )


def create_complete_lesson():
    view = PageView(
        viewport=(100.0, 50.0, 960.0, 540.0),
        display_mode="ink",
        show_values=False,
        show_forces=True,
        show_velocity=True,
        show_acceleration=True,
        show_energy=True,
        diagram_kind="moment",
        mode_number=1,
        free_body_ids=(2,),
        traces=(TracedPoint(2, (0.5, 0.25)),),
        plots=(Plot(2, "x_m", (0.5, 0.125, 0.375, 0.25), show_whole_run=True),),
    )
    slide = Background(SLIDES, (0.0, 0.0, 1920.0, 1080.0))
    first_page = Page(
        mechanism=create_complete_mechanism(),
        pending=(create_stroke(300),),
        notes=(Note(create_stroke(400), "blue", is_highlight=True, part_id=2),),
        id="first page",
        caption="Does it slip?",
        view=view,
        backgrounds=(
            replace(slide, page_index=3, crop=(0.25, 0.125, 0.5, 0.75), opacity=0.5),
            Background(PICTURE, (40.0, 60.0, 300.0, 200.0)),
        ),
    )
    # The flags differ between the pages, so that a conversion cannot swap two of them unnoticed.
    other_pages = (
        Page(id=f"page {number}", view=other_view, backgrounds=(slide,))
        for number, other_view in enumerate(
            [
                PageView(show_forces=True, show_velocity=True),
                PageView(show_forces=True, show_acceleration=True),
            ],
            2,
        )
    )
    return Lesson("Rolling", (first_page, *other_pages), "complete lesson")


def create_complete_symbol():
    example = Example((create_stroke(0), create_stroke(20)), {"hub": (5.0, 6.0)}, ((1,), None))
    return Symbol("my wheel", (example,), any_angle=True, mirrored=True, stands_for="ball")


def create_complete_entry():
    return DeletedPageEntry("entry", "complete lesson", "Rolling", "first page", 2, "cleared", 1.8e9)


def create_complete_preferences():
    return Preferences(
        "dark",
        "right",
        1,
        hands_free=True,
        toured=True,
        sagging_positive=False,
        calibration={"offset": [1.0, 2.0]},
    )
