"""Descriptions and violations as text: in the paper's notation (Figure 11), and as sentences."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, count

from recognizer.perceptual.description import Constraint, Description
from recognizer.perceptual.groups import ShapeGroup
from recognizer.perceptual.matching import UNASSIGNED, Comparison
from recognizer.perceptual.shapes import Shape, ShapeKind
from recognizer.perceptual.vocabulary import TermFamily

SHAPE_NOUNS = {
    ShapeKind.LINE: "line",
    ShapeKind.ARC: "arc",
    ShapeKind.OVAL: "oval",
    ShapeKind.ZIGZAG: "zigzag",
    ShapeKind.ROW: "row of marks",
}


def format_report(description: Description) -> str:
    """Return the group hierarchy and constraints of `description`, and those of each known symbol in it."""
    labels = description.figure.labels
    lines = ["GROUP HIERARCHY", *_format_group_lines(description.groups, labels, count(1), 1)]
    for source in dict.fromkeys([None, *(c.source for c in description.constraints)]):
        arguments_by_term: dict[str, dict[str, None]] = defaultdict(dict)
        for constraint in description.constraints:
            if constraint.source == source:
                shape_labels = " ".join(labels[k] for k in constraint.shape_indices)
                arguments_by_term[constraint.term.name][f"({shape_labels})"] = None
        lines.append("CONSTRAINTS" if source is None else f"FROM {source}")
        lines += [f"  {name}: {' '.join(arguments)}" for name, arguments in arguments_by_term.items()]
    return "\n".join(lines)


def _format_group_lines(
    groups: Iterable[ShapeGroup], labels: list[str], group_numbers: Iterator[int], depth: int
) -> Iterator[str]:
    for group in groups:
        annotation = f" object - {group.symbol}" if group.symbol else " connected-component" * (depth == 1)
        shape_labels = " ".join(labels[k] for k in group.shape_indices)
        yield f"{'  ' * depth}Group g{next(group_numbers)}{annotation}: {shape_labels}"
        yield from _format_group_lines(group.children, labels, group_numbers, depth + 1)


def format_sentences(description: Description) -> list[str]:
    """Return `description` as sentences: its shapes, then its constraints by descending default score."""
    figure, labels = description.figure, description.figure.labels
    sentences = [f"It has {_format_shape_counts(figure.shapes)}."]
    for index in figure.is_repeat.nonzero()[0].tolist():
        element_noun = "marks" if figure.shapes[index].kind is ShapeKind.ROW else "zigzags"
        sentences.append(f"{labels[index]} may have any number of {element_noun}.")
    for group in description.symbol_groups:
        names = _format_list([labels[k] for k in sorted(group.shape_indices)])
        sentences.append(f"{names} make the symbol “{group.symbol}”.")
    constraints_by_topic = defaultdict(list)
    for constraint in sorted(description.constraints, key=lambda c: -c.term.score):
        if constraint.source is None:
            constraints_by_topic[_get_topic(constraint)].append(constraint)
    return sentences + [
        _format_sentence(constraints, labels) for constraints in constraints_by_topic.values()
    ]


def _get_topic(constraint: Constraint) -> tuple[str, tuple[int, ...]]:
    """Return the key of constraints that share a sentence: the term and, for a relation, its subject."""
    subjects = {TermFamily.UNARY: (), TermFamily.PATTERN: constraint.shape_indices}
    return constraint.term.name, subjects.get(constraint.term.family, constraint.shape_indices[:1])


def _format_sentence(constraints: Sequence[Constraint], labels: list[str]) -> str:
    term, shape_indices = constraints[0].term, constraints[0].shape_indices
    if term.family is TermFamily.PATTERN:
        if term.name.startswith("symmetric") and len(shape_indices) == len(labels):
            return f"Its halves {term.phrase}."
        return f"{_format_list([labels[k] for k in shape_indices])} {term.phrase}."
    if term.family is not TermFamily.UNARY:
        object_labels = [labels[constraint.shape_indices[1]] for constraint in constraints]
        return f"{labels[shape_indices[0]]} {term.phrase} {_format_list(object_labels)}."
    phrase = term.phrase if len(constraints) == 1 else _pluralize_phrase(term.phrase)
    return f"{_format_list([labels[c.shape_indices[0]] for c in constraints])} {phrase}."


def _pluralize_phrase(phrase: str) -> str:
    verb, remainder = phrase.split(" ", 1)
    if verb == "is":
        return f"are each {remainder}" if " a " in phrase else f"are {remainder}"
    return (
        f"have {remainder.replace('its', 'their')}"
        if verb == "has"
        else f"{verb.removesuffix('s')} {remainder}"
    )


def format_violations(comparison: Comparison) -> tuple[str, ...]:
    """Return the violations in `comparison` as sentences.

    Shapes are numbered by their template primitives.
    """
    template_shapes, query_shapes = comparison.model.description.figure.shapes, comparison.query.figure.shapes
    end_numbers = accumulate(len(shape.primitives) for shape in template_shapes)
    names = [
        _format_shape_label(shape, end_number)
        for shape, end_number in zip(template_shapes, end_numbers, strict=True)
    ]
    lines = []
    for name, shape, query_index in zip(names, template_shapes, comparison.assignment.tolist(), strict=True):
        if query_index == UNASSIGNED:
            lines.append(f"{name.capitalize()} is missing.")
        elif query_shapes[query_index].kind is not shape.kind:
            lines.append(
                f"{name.capitalize()} is drawn as {_format_shape_counts([query_shapes[query_index]])}."
            )
    if comparison.extra_indices:
        lines.append(
            f"It has {_format_shape_counts([query_shapes[k] for k in comparison.extra_indices])} too many."
        )
    constraint_sentences = [
        _format_sentence([constraint], names) for constraint in comparison.violated_constraints
    ]
    return (*lines, *(f"Expected: {sentence[0].lower()}{sentence[1:]}" for sentence in constraint_sentences))


def _format_shape_label(shape: Shape, end_number: int) -> str:
    """Return a label such as "zigzag 2–7" for `shape`, whose last primitive has `end_number`."""
    start_number = end_number - len(shape.primitives) + 1
    numbers = f"{start_number}–{end_number}" if start_number < end_number else str(end_number)
    return f"{SHAPE_NOUNS[shape.kind]} {numbers}"


def _format_shape_counts(shapes: Sequence[Shape]) -> str:
    phrases = []
    for kind, noun in SHAPE_NOUNS.items():
        if (shape_count := sum(shape.kind is kind for shape in shapes)) == 1:
            phrases.append(f"{'an' if noun[0] in 'ao' else 'a'} {noun}")
        elif shape_count:
            head, space, remainder = noun.partition(" ")
            phrases.append(f"{shape_count} {head}s{space}{remainder}")
    return _format_list(phrases)


def _format_list(phrases: Sequence[str]) -> str:
    return phrases[0] if len(phrases) == 1 else f"{', '.join(phrases[:-1])} and {phrases[-1]}"
