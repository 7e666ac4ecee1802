"""Training of definitions from examples with any order, direction and number of primitives."""

from collections import Counter
from dataclasses import replace

from recognizer.network.definition import (
    Definition,
    build_definition,
    create_identity_states,
    mirror_primitive,
)
from recognizer.network.search import DefinitionFit, MatchingProblem, Search, search_best_first
from recognizer.network.semantic import SemanticNetwork, States
from recognizer.segmentation import segment_drawing
from recognizer.symbols import Symbol

MAX_PRIMITIVE_COUNT = 40  # the number of relations is quadratic in this
LARGE_PRIMITIVE_COUNT = 24  # above this, two dissimilar examples are not compared again in reverse
MAX_DEFINITION_COUNT = 6
MAX_VARIANT_ERROR = 0.3  # examples with a larger error between them are different variants of the symbol
DRAWING_ORDER_MARGIN = 0.02  # drawing order aligns primitives, unless a search lowers the error by this much
MAX_ALIGNMENT_EXPANSIONS = 200  # per pair of examples


def train_definitions(symbol: Symbol, ordered: bool) -> list[Definition]:
    """Return one definition per variant of `symbol`.

    Variants differ in primitive count, in layout or, if `ordered` is true, in drawing order.
    """
    networks = [
        SemanticNetwork(segment_drawing(example.strokes, example.cuts)) for example in symbol.examples
    ]
    networks = [network for network in networks if 0 < len(network.primitives) <= MAX_PRIMITIVE_COUNT]
    counts = Counter(len(network.primitives) for network in networks)
    pending_networks = sorted(networks, key=lambda network: -counts[len(network.primitives)])
    definitions: list[Definition] = []
    dissimilar_pairs: set[tuple[SemanticNetwork, SemanticNetwork]] = set()
    while pending_networks and len(definitions) < MAX_DEFINITION_COUNT:
        reference = pending_networks.pop(0)
        primitive_count = len(reference.primitives)
        examples: list[tuple[SemanticNetwork, States]] = [
            (reference, create_identity_states(reference, primitive_count))
        ]
        reference_definition = build_definition(symbol.name, examples, symbol.any_angle)
        for network in networks:
            if (
                network is reference
                or abs(len(network.primitives) - primitive_count) > 1
                or (network, reference) in dissimilar_pairs
            ):
                continue
            fit = _align_example(reference_definition, network, symbol)
            if fit.error > MAX_VARIANT_ERROR:
                if primitive_count > LARGE_PRIMITIVE_COUNT:
                    dissimilar_pairs.add((reference, network))
                continue
            examples.append((fit.network, fit.states))
            is_in_order = fit.states == create_identity_states(network, primitive_count)
            if (
                network in pending_networks
                and len(network.primitives) == primitive_count
                and (is_in_order or not ordered)
            ):
                pending_networks.remove(network)
        definitions.append(
            build_definition(symbol.name, examples, symbol.any_angle)
            if examples[1:]
            else reference_definition
        )
    if symbol.mirrored and not symbol.any_angle:
        definitions += [definition.mirror_horizontally() for definition in definitions]
    return definitions


def _align_example(definition: Definition, network: SemanticNetwork, symbol: Symbol) -> DefinitionFit:
    problems = [MatchingProblem(definition, network)]
    if symbol.mirrored and not symbol.any_angle:
        problems.append(
            replace(
                problems[0],
                network=SemanticNetwork([mirror_primitive(primitive) for primitive in network.primitives]),
            )
        )
    ordered_fit = problems[0].evaluate_drawing_order()
    settings = Search(
        prune_above=min(MAX_VARIANT_ERROR, ordered_fit.error - DRAWING_ORDER_MARGIN),
        max_expansions=MAX_ALIGNMENT_EXPANSIONS,
    )
    search_fit = next(search_best_first(problems, settings))
    return ordered_fit if ordered_fit.error <= search_fit.error + DRAWING_ORDER_MARGIN else search_fit
