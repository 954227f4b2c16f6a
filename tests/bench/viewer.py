#!/usr/bin/env python3
"""Times View Normal Map while GIMP's paintbrush paints a 2048 by 2048 height under our filter.

Usage: tests/bench/viewer.py BUILD-DIRECTORY [layer|group]

The second argument is what has the filter. The output is a Markdown table. GIMP's canvas ignores
clicks while a batch command runs, so this drives GIMP from another process, through XTEST.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

TESTS = Path(__file__).resolve().parents[1]
SET_UP_IMAGE = """
from dialog_case import make_rgb_hills, show_image
from support import create_layer, run_tool
layer = owner = create_layer(make_rgb_hills(2048, 2048))
if {has_group}:
    image = layer.get_image()
    owner = Gimp.GroupLayer.new(image, None)
    image.insert_layer(owner, None, 0)
    image.reorder_item(layer, owner, 0)
run_tool(owner, output="filter", strength=20)
show_image(layer)
"""


def measure_cpu_percent(pids, action):
    def get_seconds():
        return sum(int((thread / "schedstat").read_text().split()[0]) / 1e9
                   for pid in pids for thread in Path(f"/proc/{pid}/task").iterdir())

    cpu_start, start = get_seconds(), time.monotonic()
    action()
    return 100 * (get_seconds() - cpu_start) / (time.monotonic() - start)


class Painter:
    def __init__(self):
        self.screen = screen.capture_screen()

        def find_canvas():
            is_map = (self.screen[..., 2] > 240) & (self.screen[..., 0] < 180)
            rows, columns = (np.flatnonzero(is_map.sum(axis) > 300) for axis in (1, 0))
            return len(rows) and len(columns) and (columns[0], columns[-1], rows[0], rows[-1])

        self.left, self.right, self.top, self.bottom = screen.wait_until("canvas", find_canvas)

    def time_moves(self, v, step, pause, get_region):
        """Paints a horizontal stroke at the fraction `v` of the height. Returns the milliseconds
        from each move to a change of the screen in get_region(x, y)."""
        y = int(self.top + v * (self.bottom - self.top))
        screen.move_pointer(self.left + 20, y)
        time.sleep(0.2)
        screen.set_button_state(1, True)
        time.sleep(0.6)
        durations = []
        for x in range(self.left + 20 + step, self.right - 20, step):
            region = self.screen[get_region(x, y)]
            before, start = np.array(region), time.monotonic()
            screen.move_pointer(x, y)
            while np.array_equal(region, before):
                if time.monotonic() - start > 5:
                    raise TimeoutError(f"no change within 5 s of a move to {x}, {y}")
                time.sleep(0.002)
            durations.append(1000 * (time.monotonic() - start))
            time.sleep(pause * np.random.uniform(0.5, 1.5))  # out of phase with the polling
        screen.set_button_state(1, False)
        return durations

    def time_canvas(self, *rows):
        return [duration for v in rows for duration in self.time_moves(
            v, 12, 0.01, lambda x, y: np.s_[y - 3:y + 4, x - 8:x - 6])]


def print_row(name, durations):
    median, percentile, maximum = np.percentile(durations, [50, 95, 100])
    print(f"| {name} | {median:.0f} ms | {percentile:.0f} ms | {maximum:.0f} ms |")


def run_benchmark(gimp):
    screen.gimp_pid = gimp.pid
    screen.Window(r"\]-[0-9.]+ .*GIMP$")
    time.sleep(2)
    painter = Painter()
    print("\n### View Normal Map while painting 2048²\n")
    print("| Case | Median | 95th percentile | Maximum |\n|---|---|---|---|")
    print_row("Pointer to canvas, without the viewer", painter.time_canvas(0.2, 0.3))

    screen.press_keys("alt+r", "m", "v")
    viewer = screen.Window("^View Normal Map$")
    x, y, width, height = viewer.get_rectangle()
    center = np.s_[y + height // 3:y + 2 * height // 3:2, x:x + width:2, 1]
    screen.Window("GIMP$")
    time.sleep(2)
    print_row("Pointer to canvas, with the viewer", painter.time_canvas(0.7, 0.8))
    time.sleep(1.5)
    print_row("Pointer to viewer", painter.time_moves(0.5, 50, 0.23, lambda x, y: center))

    time.sleep(1.5)
    pids = [gimp.pid, *screen.list_plug_in_pids()]
    percent = measure_cpu_percent(pids, lambda: time.sleep(3))
    print(f"\nIdle, GIMP and the viewer together use {percent:.1f}% of a core.")


if sys.argv[1] != "--session":
    with tempfile.TemporaryDirectory() as directory:
        os.environ.update(XDG_RUNTIME_DIR=directory, NO_AT_BRIDGE="1", GSETTINGS_BACKEND="memory",
                          PYTHONPATH=f"{TESTS}/gimp:{TESTS}/dialog", PYTHONDONTWRITEBYTECODE="1")
        sys.exit(subprocess.call(
            [TESTS.parent / "scripts/with-temp-profile", Path(sys.argv[1]).resolve(), "xvfb-run",
             "-a", "-s", f"-screen 0 1366x768x24 -r -nocursor -fbdir {directory}",
             "dbus-run-session", sys.executable, __file__, "--session", *sys.argv[2:]]))

import screen  # noqa: E402 (it connects to the X server)

quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
# The window manager exits with the X server.
subprocess.Popen(["openbox", "--config-file", TESTS / "dialog/openbox.xml"], **quiet)
with subprocess.Popen(["gimp", "-n", "-s", "-f", "--batch-interpreter", "python-fu-eval", "-b",
                       SET_UP_IMAGE.format(has_group="group" in sys.argv)], **quiet) as process:
    try:
        run_benchmark(process)
    finally:
        process.kill()
