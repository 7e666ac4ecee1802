"""Interprocess pickling that transfers each `Stroke`, `Source` and `Attachment` only once.

Messages stay small regardless of the page's size. A returned object keeps its identity, so data derived from
it (segmentation, rendering, stored rows) is not recomputed.
"""

import io
import pickle
from dataclasses import is_dataclass
from typing import Any

from recognizer import Stroke
from sketch.lesson.backgrounds import Attachment
from sketch.mechanism.parts import Source


class IpcPickler:
    """One endpoint's table of transferred objects.

    The two endpoints must alternate, and each must load every message that the other dumps.
    """

    def __init__(self) -> None:
        self._handles: dict[int, int] = {}  # by id() of the object
        self._objects: dict[int, object] = {}

    def dumps(self, message: object) -> memoryview:
        """Return `message` pickled, with handles in place of the objects already transferred."""
        buffer = io.BytesIO()
        _Pickler(buffer, self).dump(message)
        return buffer.getbuffer()

    def loads(self, data: bytes | memoryview) -> Any:
        """Return the message in `data`, which the other endpoint pickled."""
        return _Unpickler(io.BytesIO(data), self).load()

    def reduce_object(self, value: Stroke | Source | Attachment) -> tuple[Any, ...]:
        """Return the pickle reduction of `value`: its handle if it is registered, otherwise its fields."""
        if id(value) in self._handles:
            return IpcPickler.get_object, (self._handles[id(value)],)
        handle = len(self._objects)
        self._register_object(handle, value)
        if isinstance(value, Attachment):  # with its digest, which is too slow for the main thread to compute
            arguments = handle, Attachment, {"media_type": value.media_type, "data": value.data}
            return IpcPickler.create_object, arguments, {"sha256": value.sha256}
        fields = {"xy": value.xy, "t_ms": value.t_ms} if isinstance(value, Stroke) else vars(value)
        return IpcPickler.create_object, (handle, type(value), fields)

    def get_object(self, handle: int) -> object:
        """Return the object registered under `handle`."""
        return self._objects[handle]

    def create_object(self, handle: int, object_type: type, fields: dict[str, Any]) -> object:
        """Construct an `object_type` from `fields`, register it under `handle`, and return it."""
        return self._register_object(handle, object_type(**fields))

    def _register_object(self, handle: int, value: object) -> object:
        self._handles[id(value)], self._objects[handle] = handle, value
        return value


class _Pickler(pickle.Pickler):
    def __init__(self, file: io.BytesIO, ipc_pickler: IpcPickler) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self._ipc_pickler = ipc_pickler

    def reducer_override(self, obj: object) -> Any:
        if isinstance(obj, Stroke | Source | Attachment):
            return self._ipc_pickler.reduce_object(obj)
        if is_dataclass(type(obj)) and hasattr(obj, "__dict__"):
            # Copy the attributes, since the main thread may add a cached property concurrently.
            return object.__new__, (type(obj),), vars(obj).copy()
        return NotImplemented


class _Unpickler(pickle.Unpickler):
    def __init__(self, file: io.BytesIO, ipc_pickler: IpcPickler) -> None:
        super().__init__(file)
        self._ipc_pickler = ipc_pickler

    def find_class(self, module: str, name: str) -> Any:
        if module == __name__:  # bind `IpcPickler.get_object` or `IpcPickler.create_object` to this side
            return getattr(self._ipc_pickler, name.removeprefix("IpcPickler."))
        return super().find_class(module, name)
