"""The application's operations, independent of any display.

workbench     the open lesson and its edits, with `pages`, `backgrounds`, `selection` and `opening`
edit_queue    edits that a worker computes asynchronously, such as Done
working_source  the typeset working of the open page
playback      the simulation clock, and the `recording` of its frames
teaching      user-defined symbols
evaluation    recognition accuracy on labelled ink
worker_state  the state of a `worker`; the board runs it in a `process`, through `ipc_pickler`
errors        classification of exceptions as input errors or internal errors
"""

from sketch.workbench.workbench import Workbench

__all__ = ["Workbench"]
