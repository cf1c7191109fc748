"""Sharing a frame's work between threads, with one call into machine code for each of them.

A job is a list of tasks: bands of rows, pass after pass. Each thread takes the next task, waits
until the passes before it are done, and runs it. The caller starts at once and returns only when
all are done, so a helper that wakes late costs nothing and can touch nothing.
"""

import ctypes
import os
import sys
import threading
from collections.abc import Callable, Sequence
from functools import cache
from queue import SimpleQueue
from typing import NamedTuple

import numpy as np

from shadeloom.backends.cpu.target import Compiled
from shadeloom.errors import BadValueError

# The job's words: 0 next task, 8 tasks done, 16 count, 17 yield(), 18 block, 19 its stride, then the tasks.
_DRIVER = """
define private void @await(ptr %job, i64 %wanted) nounwind {
entry:
  %done_at = getelementptr i64, ptr %job, i64 8
  %yield_at = getelementptr i64, ptr %job, i64 17
  br label %look
look:
  %tries = phi i64 [0, %entry], [%more, %again], [0, %rest]
  %done = load atomic i64, ptr %done_at acquire, align 8
  %ready = icmp sge i64 %done, %wanted
  br i1 %ready, label %out, label %again
again:
  %more = add i64 %tries, 1
  %tired = icmp sgt i64 %more, 20000
  br i1 %tired, label %rest, label %look
rest:
  %yield = load ptr, ptr %yield_at
  call void %yield()
  br label %look
out:
  ret void
}

define void @drive(ptr %job, i64 %worker) nounwind {
entry:
  %done_at = getelementptr i64, ptr %job, i64 8
  %count_at = getelementptr i64, ptr %job, i64 16
  %block_at = getelementptr i64, ptr %job, i64 18
  %stride_at = getelementptr i64, ptr %job, i64 19
  %tasks = getelementptr i64, ptr %job, i64 20
  %count = load i64, ptr %count_at
  %blocks = load ptr, ptr %block_at
  %stride = load i64, ptr %stride_at
  %own = mul i64 %worker, %stride
  %block = getelementptr i8, ptr %blocks, i64 %own
  %leader = icmp eq i64 %worker, 0
  br i1 %leader, label %open, label %take
open:
  store atomic i64 0, ptr %done_at monotonic, align 8
  store atomic i64 0, ptr %job release, align 8
  br label %take
take:
  %ticket = atomicrmw add ptr %job, i64 1 acq_rel
  %some = icmp slt i64 %ticket, %count
  br i1 %some, label %work, label %finish
work:
  %task_at = getelementptr {ptr, ptr, i64, i64, i64}, ptr %tasks, i64 %ticket
  %task = load {ptr, ptr, i64, i64, i64}, ptr %task_at
  %kernel = extractvalue {ptr, ptr, i64, i64, i64} %task, 0
  %places = extractvalue {ptr, ptr, i64, i64, i64} %task, 1
  %first = extractvalue {ptr, ptr, i64, i64, i64} %task, 2
  %end = extractvalue {ptr, ptr, i64, i64, i64} %task, 3
  %after = extractvalue {ptr, ptr, i64, i64, i64} %task, 4
  %first_row = trunc i64 %first to i32
  %end_row = trunc i64 %end to i32
  call void @await(ptr %job, i64 %after)
  call void %kernel(ptr %block, ptr %places, i32 %first_row, i32 %end_row)
  atomicrmw add ptr %done_at, i64 1 acq_rel
  br label %take
finish:
  br i1 %leader, label %wait, label %out
wait:
  call void @await(ptr %job, i64 %count)
  br label %out
out:
  ret void
}
"""


class Task(NamedTuple):
    kernel: int
    places: int
    first_row: int
    end_row: int
    after: int  # how many tasks must be done before it starts


@cache
def thread_count() -> int:
    if asked := os.environ.get("SHADELOOM_THREADS"):
        if not asked.isdecimal() or int(asked) < 1:
            raise BadValueError(f"SHADELOOM_THREADS is a count of threads, not {asked!r}")
        return int(asked)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def driver() -> tuple[Callable[[int, int], None], int, Compiled]:
    """`drive(job, worker)`, which ctypes calls without the GIL, and the system's way to yield."""
    compiled = Compiled(_DRIVER, "drive")
    if sys.platform == "win32":
        give_way = ctypes.windll.kernel32.SwitchToThread
    else:
        give_way = ctypes.CDLL(None).sched_yield
    drive = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_int64)(compiled.address)
    return drive, ctypes.cast(give_way, ctypes.c_void_p).value or 0, compiled


class Job:
    """Worker 0 is the caller. With a stride, each of `thread_count()` workers has a block of its own."""

    def __init__(self, tasks: Sequence[Task], block: int, threads: int, stride: int = 0) -> None:
        self._drive, give_way, _ = driver()
        self._words = np.zeros(20 + 5 * len(tasks), np.int64)
        self._words[0] = len(tasks)  # closed, until the caller opens it
        self._words[16:] = [len(tasks), give_way, block, stride, *(word for task in tasks for word in task)]
        self._address = self._words.ctypes.data
        self._helpers = threads - 1

    def run(self) -> None:
        if self._helpers:
            _pool.invite(self, self._helpers)
        self._drive(self._address, 0)

    def help(self, worker: int) -> None:
        self._drive(self._address, worker)


class _Pool:
    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        self._invitations: SimpleQueue[Job] = SimpleQueue()
        self._threads = 0
        self._hiring = threading.Lock()  # two workers of one number would share their rings

    def invite(self, job: Job, helpers: int) -> None:
        if self._threads < helpers:
            with self._hiring:
                while self._threads < helpers:
                    self._threads += 1
                    work = self._invitations, self._threads
                    threading.Thread(target=_serve, args=work, name="shadeloom", daemon=True).start()
        for _ in range(helpers - self._invitations.qsize() // 4):  # do not pile up behind busy helpers
            self._invitations.put(job)


def _serve(invitations: "SimpleQueue[Job]", worker: int) -> None:
    while True:
        invitations.get().help(worker)


_pool = _Pool()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.forget)  # threads do not survive a fork
