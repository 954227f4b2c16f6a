"""The X server's keyboard, pointer, windows and framebuffer."""

import functools
import os
import re
import subprocess
import time
from pathlib import Path

import numpy as np
from gi.repository import Gio
from Xlib import X, XK, display, error, protocol

TIMEOUT_SECONDS = int(os.environ.get("NFH_TIMEOUT_SECONDS", 60))
POLL_SECONDS = 0.01
IDLE_POLL_SECONDS = 0.005
MODIFIER_KEYSYMS = {"alt": "Alt_L", "ctrl": "Control_L", "shift": "Shift_L"}

server = display.Display()
root_window = server.screen().root
server_pid = int(Path(f"/tmp/.X{os.environ['DISPLAY'].lstrip(':')}-lock").read_text())
gimp_pid = os.getppid()


def poll_until(description, condition, poll_seconds):
    """Returns the first true value of condition()."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not (value := condition()):
        if time.monotonic() > deadline:
            if path := os.environ.get("NFH_TIMEOUT_SCREENSHOT"):
                save_screenshot(capture_screen(), path)
            raise TimeoutError(f"no {description} within {TIMEOUT_SECONDS} s")
        time.sleep(poll_seconds)
    return value


def read_proc_file(path):
    """Returns an empty string if the process or thread is gone."""
    try:
        with open(f"/proc/{path}", "rb", buffering=0) as file:
            return file.read(4096).decode()
    except OSError:
        return ""


def list_gimp_children():
    return list(map(int, read_proc_file(f"{gimp_pid}/task/{gimp_pid}/children").split()))


def list_plug_in_pids():
    """Includes a process that has exited until GIMP has reaped it."""
    return [pid for pid in list_gimp_children()
            if read_proc_file(f"{pid}/comm").startswith("normal-from")]


def list_thread_directories(pid):
    try:
        return [f"{pid}/task/{thread}" for thread in os.listdir(f"/proc/{pid}/task")]
    except OSError:
        return []


@functools.cache
def list_accessibility_pids():
    """Returns those of AT-SPI's bus and registry, and starts them. The plug-in sleeps while it
    reports each key to them, and meanwhile answers queries that overtake the key."""
    launcher = Gio.DBusProxy.new_for_bus_sync(Gio.BusType.SESSION, Gio.DBusProxyFlags.NONE, None,
                                              "org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus")
    flags = Gio.DBusConnectionFlags
    connection = Gio.DBusConnection.new_for_address_sync(
        launcher.GetAddress(), flags.AUTHENTICATION_CLIENT | flags.MESSAGE_BUS_CONNECTION)
    bus_name, registry_name = "org.freedesktop.DBus", "org.a11y.atspi.Registry"
    bus = Gio.DBusProxy.new_sync(connection, Gio.DBusProxyFlags.NONE, None, bus_name,
                                 "/org/freedesktop/DBus", bus_name)
    bus.StartServiceByName("(su)", registry_name, 0)
    return [bus.GetConnectionUnixProcessID("(s)", name) for name in (bus_name, registry_name)]


def read_sleeping_threads():
    """Returns the scheduler's statistics of each thread of GIMP, its children and the servers they
    call, or None if one is not sleeping."""
    statistics = {}
    for pid in (*reversed(list_gimp_children()), gimp_pid, server_pid, *list_accessibility_pids()):
        for thread in list_thread_directories(pid) if pid != os.getpid() else ():
            if read_proc_file(thread + "/stat").rpartition(") ")[2][:1] in "RD":
                return None
            statistics[thread] = read_proc_file(thread + "/schedstat")
    return statistics


def is_idle():
    """Whether all input has been processed. A thread with input is runnable however loaded the
    machine is, so this needs no delay. One pass could miss a message to a thread it has read."""
    server.sync()
    statistics = read_sleeping_threads()
    return statistics is not None and statistics == read_sleeping_threads()


def wait_until_idle():
    """Precedes input, or a key could overtake a change of focus, and a click a new layout."""
    poll_until("idle processes", is_idle, IDLE_POLL_SECONDS)


def wait_until(description, condition, poll_seconds=POLL_SECONDS):
    """Like poll_until(), but condition() runs only when idle, so it sees no partial change."""
    return poll_until(description, lambda: wait_until_idle() or condition(), poll_seconds)


def send_input(event_type, detail=0, **position):
    server.xtest_fake_input(event_type, detail, **position)
    server.sync()


def move_pointer(x, y):
    send_input(X.MotionNotify, x=int(x), y=int(y))


def set_button_state(button, is_pressed):
    send_input(X.ButtonPress if is_pressed else X.ButtonRelease, button)


def set_key_state(name, is_pressed):
    """`name` is that of a keysym, a key of MODIFIER_KEYSYMS, or an ASCII character."""
    keysym = XK.string_to_keysym(MODIFIER_KEYSYMS.get(name, name)) or ord(name)
    keycode, level = next(iter(server.keysym_to_keycodes(keysym)))
    if level == 1:
        set_key_state("shift", is_pressed)
    send_input(X.KeyPress if is_pressed else X.KeyRelease, keycode)


def press_keys(*combinations):
    """Each is a key's name after any modifiers, such as "ctrl+shift+z"."""
    wait_until_idle()
    for combination in combinations:
        names = combination.split("+")
        for name in names:
            set_key_state(name, True)
        for name in reversed(names):
            set_key_state(name, False)


def type_text(text):
    press_keys(*(character.replace("+", "plus") for character in text))


@functools.cache
def capture_screen():
    """Returns a live RGB view of Xvfb's framebuffer, which is a file in XWD format."""
    path = Path(os.environ["XDG_RUNTIME_DIR"], "Xvfb_screen0")
    header_size, width, height, color_count = np.fromfile(path, ">u4", 20)[[0, 4, 5, 19]].tolist()
    offset = header_size + 12 * color_count
    return np.memmap(path, np.uint8, "r", offset, (height, width, 4))[..., 2::-1]


def capture_rectangle(x, y, width, height):
    """Returns a contiguous copy. NumPy copies whole planes several times as fast as RGB triples."""
    return np.dstack(tuple(capture_screen()[y:y + height, x:x + width].transpose(2, 0, 1)))


def save_screenshot(pixels, path):
    height, width = pixels.shape[:2]
    subprocess.run(["magick", "-size", f"{width}x{height}", "-depth", "8", "rgb:-", path],
                   input=pixels.tobytes(), check=True)


def get_property(window, name):
    """Returns an empty sequence if the property or the window does not exist."""
    try:
        reply = window.get_property(server.get_atom(name), X.AnyPropertyType, 0, 1024)
    except error.BadWindow:
        return b""
    return reply.value if reply else b""


def list_windows():
    return [server.create_resource_object("window", window_id)
            for window_id in get_property(root_window, "_NET_CLIENT_LIST")]


def find_window(title_pattern):
    """Returns an Xlib window that the window manager shows, or None."""
    return next((window for window in list_windows()
                 if re.search(title_pattern, get_property(window, "_NET_WM_NAME").decode())), None)


def send_window_request(window, message_name, *values):
    """Sends an EWMH client message to the window manager."""
    message = protocol.event.ClientMessage(window=window, client_type=server.get_atom(message_name),
                                           data=(32, [*values, 0, 0, 0, 0, 0][:5]))
    root_window.send_event(message, X.SubstructureRedirectMask | X.SubstructureNotifyMask)
    server.sync()


class Window:
    """A top-level window. The constructor waits for it and gives it the focus."""

    def __init__(self, title_pattern):
        self.title_pattern = title_pattern
        self.handle = wait_until(f"window {title_pattern}", lambda: find_window(title_pattern))
        self.activate()

    def has_focus(self):
        return list(get_property(root_window, "_NET_ACTIVE_WINDOW")) == [self.handle.id]

    def activate(self):
        # Source 2 is a pager, whose request the window manager does not reject as focus stealing.
        wait_until(f"focus in {self.title_pattern}", lambda: self.has_focus()
                   or send_window_request(self.handle, "_NET_ACTIVE_WINDOW", 2))

    def get_rectangle(self):
        """Returns x, y, width and height on the screen, without the window manager's frame."""
        origin, size = root_window.translate_coords(self.handle, 0, 0), self.handle.get_geometry()
        return origin.x, origin.y, size.width, size.height

    def set_geometry(self, **geometry):
        """Takes any of `x`, `y`, `width` and `height`."""
        self.handle.configure(**geometry)
        wait_until_idle()

    def is_open(self):
        return find_window(self.title_pattern) is not None

    def wait_until_closed(self):
        wait_until(f"closing of {self.title_pattern}", lambda: not self.is_open())

    def close(self, *keys):
        press_keys(*keys)
        self.wait_until_closed()
