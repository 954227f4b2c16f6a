"""Monitors the plug-in's process through /proc while a call runs."""

import contextlib
import os
import re
import signal
import threading
import time
from pathlib import Path


def get_megabytes(pid, field):
    match = re.search(rf"{field}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(match[1]) / 1024 if match else 0


def list_plug_in_pids():
    """Lists only the children of this GIMP."""
    gimp_pid = os.getppid()
    children = Path(f"/proc/{gimp_pid}/task/{gimp_pid}/children").read_text().split()
    return [int(pid) for pid in children
            if Path(f"/proc/{pid}/comm").read_text().startswith("normal-from")]


@contextlib.contextmanager
def monitor_plug_in(callback):
    """Calls callback(pid) every few milliseconds while the plug-in runs."""
    is_done = threading.Event()

    def poll_processes():
        while not is_done.is_set():
            with contextlib.suppress(OSError):  # It may exit at any moment.
                for pid in list_plug_in_pids():
                    callback(pid)
            time.sleep(0.002)

    thread = threading.Thread(target=poll_processes)
    thread.start()
    try:
        yield
    finally:
        is_done.set()
        thread.join()


def kill_plug_in_when(predicate):
    """Kills the plug-in as GIMP's Cancel button does, once predicate(pid) is true."""
    return monitor_plug_in(lambda pid: predicate(pid) and os.kill(pid, signal.SIGKILL))


def measure_peak_megabytes(action):
    peaks = []
    with monitor_plug_in(lambda pid: peaks.append(get_megabytes(pid, "VmHWM"))):
        action()
    return max(peaks)
