"""Signals that would end the process before a learner is saved."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

FATAL = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


class Terminated(BaseException):
    """Stops a call as `KeyboardInterrupt` does."""


@contextmanager
def deferring_termination() -> Iterator[None]:
    """Such a signal stops the call within, and only then the process. A user's handler stays."""
    is_main = threading.current_thread() is threading.main_thread()
    taken = [it for it in FATAL if is_main and signal.getsignal(it) is signal.SIG_DFL]
    received: list[int] = []

    def stop(number: int, _: object) -> None:
        received.append(number)
        raise Terminated

    for number in taken:
        signal.signal(number, stop)
    try:
        yield
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)
        if received:
            signal.raise_signal(received[0])
