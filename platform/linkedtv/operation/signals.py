"""Keep a busy process from sleeping through SIGTERM."""

import os
import signal
import threading
import time

_NUDGES = 10
_PAUSE_SECONDS = 0.5


def wake_for_signals() -> None:
    """Call it before the main thread waits for a signal's handler to end the wait. On other threads it does nothing.

    Python runs handlers on the main thread alone. When the kernel hands the signal to another thread, a main
    thread that waits on a lock stays asleep, and the process goes on as if nothing had been sent.
    """
    if threading.current_thread() is not threading.main_thread() or not hasattr(signal, "pthread_kill"):
        return
    heard, told = os.pipe()
    os.set_blocking(told, False)
    signal.set_wakeup_fd(told, warn_on_full_buffer=False)
    # SIGURG does nothing by default, so one that comes during the exit is harmless.
    signal.signal(signal.SIGURG, lambda *_: None)
    threading.Thread(target=_nudge, args=[heard, threading.get_ident()], daemon=True).start()


def _nudge(heard: int, main_thread: int) -> None:
    while os.read(heard, 1)[0] not in (signal.SIGINT, signal.SIGTERM):
        pass
    for _ in range(_NUDGES):
        time.sleep(_PAUSE_SECONDS)
        signal.pthread_kill(main_thread, signal.SIGURG)
