"""Single-entry memoization. Pages are immutable, so arguments can be compared by identity."""

from collections.abc import Callable
from operator import is_

from sketch.cooperative import poll_events
from sketch.render.box import ViewTransform
from sketch.render.shapes import Layer, Shape


class MemoizedFunction[T]:
    """Caches `function(*args)` until one of `args` or `dependencies` changes.

    They are compared by identity, or by equality with `compare_by_value`.
    """

    def __init__(self, function: Callable[..., T], compare_by_value: bool = False) -> None:
        self._function, self._compare_by_value = function, compare_by_value
        self._last_key: tuple[object, ...] | None = None

    def __call__(self, *args: object, dependencies: tuple[object, ...] = ()) -> T:
        """Return the result for `args`, recomputed only if they or `dependencies` changed."""
        previous_key, key = self._last_key, (*args, *dependencies)
        if previous_key is None or not (
            key == previous_key if self._compare_by_value else all(map(is_, key, previous_key, strict=False))
        ):
            self._last_result = self._function(*args)
            poll_events()
        self._last_key = key
        return self._last_result


class MemoizedLayer:
    """Caches a layer of `build_shapes(*args)`. A new view transform does not rebuild the shapes.

    With a `cache_key`, the arguments are compared by equality.
    """

    def __init__(self, build_shapes: Callable[..., list[Shape]], cache_key: str | None = None) -> None:
        self.layer = Layer(cache_key=cache_key)
        self._build_layer = MemoizedFunction(
            lambda *args: self.layer.with_shapes(build_shapes(*args)), compare_by_value=bool(cache_key)
        )

    def __call__(self, view: ViewTransform, *args: object, dependencies: tuple[object, ...] = ()) -> Layer:
        """Return the layer for `args` with `view`, rebuilt only if `args` or `dependencies` changed."""
        layer = self._build_layer(*args, dependencies=dependencies)
        if layer.shapes is not self.layer.shapes or view != self.layer.view:
            self.layer = layer if view == layer.view else layer.with_options(view=view)
        return self.layer
