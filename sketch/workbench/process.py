"""A worker in a separate process, since CPU-bound work on a thread would starve the event loop."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Hashable
from contextlib import suppress
from multiprocessing.connection import Connection
from operator import is_
from queue import Empty, SimpleQueue

from recognizer.symbols import Symbol
from sketch.workbench.errors import log_internal_error
from sketch.workbench.ipc_pickler import IpcPickler
from sketch.workbench.worker import Job, JobResponse, Worker, execute_job
from sketch.workbench.worker_state import WorkerState

_RESET_PICKLER_MESSAGE = b""  # sent as a separate message

type Teaching = tuple[tuple[Symbol, ...], str]  # the taught symbols and the handwriting corrections
JobRequest = tuple[Job, Teaching, Hashable]  # with the symbols and cache scope at submission


class ProcessWorker(Worker):
    """A worker whose process starts with the first job, and restarts after a crash or a timeout.

    `timeout_s` is the maximum wait for a response, and `niceness` is added to the process's nice value. A
    dispatcher thread pickles requests and waits for responses, so that even a whole lesson is transferred
    without blocking the caller.
    """

    def __init__(self, timeout_s: float, niceness: int = 0) -> None:
        super().__init__()
        self._timeout_s, self._niceness = timeout_s, niceness
        self._requests: SimpleQueue[JobRequest | None] = SimpleQueue()
        self._responses: SimpleQueue[JobResponse] = SimpleQueue()
        self._process: _WorkerProcess | None = None
        self._process_lock, self._is_closed = threading.Lock(), False
        self._dispatcher_thread = threading.Thread(
            target=self._dispatch_requests, name="dispatcher", daemon=True
        )
        self._dispatcher_thread.start()

    def submit_job(self, job: Job) -> None:
        """Queue `job` with the current `taught_symbols`, `handwriting_json` and `cache_scope`."""
        super().submit_job(job)
        self._requests.put((job, (self.taught_symbols, self.handwriting_json), self.cache_scope))

    def poll_results(self, timeout_s: float = 0.0) -> bool:
        """Wait up to `timeout_s` for one response, run its callback, and return whether there was one."""
        if not self.jobs:
            return False
        try:
            response = self._responses.get(timeout=timeout_s)
        except Empty:
            return False
        self._dispatch_response(response)
        return True

    def close(self) -> None:
        """Discard all queued jobs, kill the process, and join the dispatcher thread."""
        super().close()
        with self._process_lock:
            self._is_closed = True
            if process := self._process:
                process.kill_child()
        self._requests.put(None)
        self._dispatcher_thread.join()

    def _dispatch_requests(self) -> None:
        for request in iter(self._requests.get, None):
            try:
                with self._process_lock:
                    if self._is_closed:
                        break
                    process = self._process = self._process or _WorkerProcess(self._niceness)
                process.send_job(*request)
                while (response := process.receive_response(self._timeout_s))[0] == "progress":
                    self._responses.put(response)
            except Exception as error:  # every job must get a response
                self._stop_process()
                response = "failed", "" if self._is_closed else log_internal_error(error)
            self._responses.put(response)
        self._stop_process()

    def _stop_process(self) -> None:
        with self._process_lock:
            if self._process:
                self._process.close()
            self._process = None


class _WorkerProcess:
    """The child process, the parent's end of its pipe, and the state last sent to it."""

    def __init__(self, niceness: int) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, child_pipe = context.Pipe()
        self._child = context.Process(target=_serve_requests, args=(child_pipe,), daemon=True)
        self._child.start()
        child_pipe.close()
        if hasattr(os, "setpriority"):
            parent_niceness = os.getpriority(os.PRIO_PROCESS, 0)
            os.setpriority(os.PRIO_PROCESS, self._child.pid or 0, parent_niceness + niceness)
        self._ipc_pickler = IpcPickler()
        self._teaching: Teaching = (), ""
        self._cache_scope: Hashable = None

    def send_job(self, job: Job, teaching: Teaching, cache_scope: Hashable) -> None:
        if cache_scope != self._cache_scope:
            self._ipc_pickler, self._cache_scope = IpcPickler(), cache_scope
            self._pipe.send_bytes(_RESET_PICKLER_MESSAGE)
        changed_teaching = None if all(map(is_, teaching, self._teaching, strict=True)) else teaching
        self._teaching = teaching
        self._pipe.send_bytes(self._ipc_pickler.dumps((changed_teaching, job.function, job.args)))

    def receive_response(self, timeout_s: float) -> JobResponse:
        if not self._pipe.poll(timeout_s):
            raise TimeoutError(f"the worker process sent no response within timeout_s={timeout_s:g}")
        return self._ipc_pickler.loads(self._pipe.recv_bytes())

    def kill_child(self) -> None:
        self._child.kill()

    def close(self) -> None:
        self.kill_child()
        self._child.join()
        self._pipe.close()


def _serve_requests(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    ipc_pickler = IpcPickler()
    worker_state = WorkerState(lambda fraction: pipe.send_bytes(ipc_pickler.dumps(("progress", fraction))))
    with suppress(EOFError, OSError):  # the parent process has exited
        for message in iter(pipe.recv_bytes, None):
            if message == _RESET_PICKLER_MESSAGE:
                ipc_pickler = IpcPickler()
                continue
            teaching, function, args = ipc_pickler.loads(message)
            if teaching is not None:
                worker_state.set_teaching(*teaching)
            module_count = len(sys.modules)
            pipe.send_bytes(ipc_pickler.dumps(execute_job(worker_state, function, args)))
            if len(sys.modules) > module_count:  # a later full collection would scan them during a job
                gc.freeze()
