"""Inputs, timers and tables for the benchmark."""

import functools
import statistics
import time

import numpy as np

from support import make_pixels

SIZES = [(64, 64), (1024, 1024), (4096, 4096), (5003, 3001)]
LARGE = (4096, 4096)
# GIMP works on a new image in its idle time, which is no part of any filter.
IDLE_SECONDS_PER_PIXEL = 0.2 / 4096**2


def format_size(size):
    return f"{size[0]}²" if size[0] == size[1] else f"{size[0]}×{size[1]}"


@functools.cache
def make_terrain(width, height):
    """Fractal heights from 0 to 1, which tile."""
    spectrum = np.fft.rfft2(np.random.default_rng(1).normal(size=(height, width)))
    frequency = np.hypot(np.fft.fftfreq(height)[:, None], np.fft.rfftfreq(width))
    heights = np.fft.irfft2(spectrum / (frequency + 0.004) ** 1.8, (height, width))
    return ((heights - heights.min()) / np.ptp(heights)).astype(np.float32)


def make_terrain_pixels(size, channels=3, sample="u8", has_islands=False):
    """The terrain as a layer's pixels. With `has_islands`, heights below 0.45 are transparent."""
    heights = make_terrain(*size)
    alpha = np.clip((heights - 0.45) * 200, 0, 1) if has_islands else np.ones_like(heights)
    planes = [heights] * (1 if channels < 3 else 3) + [alpha] * (1 - channels % 2)
    return make_pixels(np.dstack(planes), sample)


def measure_time(action):
    start = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - start)


def measure_medians(*timers):
    """The median of each timer over 7 rounds after a warm-up, or over 3 if that took a second. The
    timers alternate, so that a machine whose speed drifts treats them alike."""
    def run_round():
        return [timer() for timer in timers]
    round_count = 3 if sum(run_round()) > 1000 else 7
    return [statistics.median(times) for times in zip(*(run_round() for _ in range(round_count)))]


def make_timer_on_copy(layer, action):
    """Returns a timer: milliseconds for action(a fresh copy of the layer), with undo on."""
    def time_action():
        image = layer.get_image().duplicate()
        time.sleep(IDLE_SECONDS_PER_PIXEL * layer.get_width() * layer.get_height())
        elapsed = measure_time(functools.partial(action, image.get_layers()[0]))
        image.delete()
        return elapsed
    return time_action


def measure_actions(layer, *actions):
    return measure_medians(*(make_timer_on_copy(layer, action) for action in actions))


def format_time(value):
    return "" if value is None else f"{value:.0f}" if value >= 10 else f"{value:.2g}"


def format_ratio(a, b):
    return "" if a is None or b is None else f"{a / b:.0f}×" if a > 20 * b else f"{a / b:.2f}×"


def print_row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_table(title, *columns):
    print(f"\n### {title}\n")
    print_row(*columns)
    print_row(*["---"] * len(columns))
