"""The plug-in's windows, whose widgets are found by name through AT-SPI.

A widget's name is its label without the mnemonic, or the start of its tooltip. Only widgets that
are on the screen are found, so select a notebook page before using its controls.
"""

import re

import gi
import numpy as np

from screen import (Window, capture_rectangle, get_property, list_plug_in_pids, move_pointer,
                    press_keys, set_button_state, type_text, wait_until, wait_until_idle,
                    TIMEOUT_SECONDS)

gi.require_version("Atspi", "2.0")
from gi.repository import Atspi, GLib  # noqa: E402

MAIN_TITLE = "Normal From Height"

# The plug-in is idle although a frame is due during the renderer's debounce, which three intervals
# outlast, and then until GTK's next frame.
STABLE_POLL_COUNT, STABLE_POLL_SECONDS = 4, 0.025

FOCUS_RING_INTERIOR = np.s_[4:-4, 4:-4]

Atspi.set_timeout(1000 * TIMEOUT_SECONDS, 1000 * TIMEOUT_SECONDS)


def list_children(accessible):
    return [child for index in range(accessible.get_child_count())
            if (child := accessible.get_child_at_index(index))]


def list_descendants(accessible, *states):
    match = Atspi.CollectionMatchType.ALL
    rule = Atspi.MatchRule.new(Atspi.StateSet.new(states), match, {}, match, [], match, [], match,
                               False)
    return accessible.get_collection_iface().get_matches(
        rule, Atspi.CollectionSortOrder.CANONICAL, 0, True)


def list_top_levels(pid=None):
    """Returns the visible windows of one plug-in process, or of all. One that is waiting for
    another, as the main dialog does for Export Material, answers no query."""
    return [window for application in list_children(Atspi.get_desktop(0))
            if pid in (None, application.get_process_id())
            for window in list_children(application)
            if has_state(window, Atspi.StateType.SHOWING)]


def has_state(accessible, state):
    return accessible.get_state_set().contains(state)


def get_labelled_widget(label):
    """Returns the widget that a label's mnemonic activates, or else the label itself."""
    for relation in label.get_relation_set():
        if relation.get_relation_type() == Atspi.RelationType.LABEL_FOR:
            return relation.get_target(0)
    return label


def wait_for_accessible(description, search):
    def try_search():
        try:
            return search()
        except GLib.Error:  # A widget or a process went away during the search.
            return None

    return wait_until(description, try_search)


class Widget:
    def __init__(self, accessible):
        self.accessible = accessible

    def get_rectangle(self):
        """Returns x, y, width and height on the screen."""
        extents = self.accessible.get_extents(Atspi.CoordType.SCREEN)
        return extents.x, extents.y, extents.width, extents.height

    def capture_screenshot(self):
        return capture_rectangle(*self.get_rectangle())

    def get_text(self):
        """Returns a label's or an entry's text, or a combo box's active item."""
        if text := self.accessible.get_text_iface():
            return Atspi.Text.get_text(text, 0, -1)
        return self.accessible.get_name()

    def get_value(self):
        return self.accessible.get_current_value()

    def is_sensitive(self):
        return has_state(self.accessible, Atspi.StateType.SENSITIVE)

    def is_checked(self):
        return has_state(self.accessible, Atspi.StateType.CHECKED)

    def list_items(self):
        """Returns the labels of a combo box's items."""
        return [item.get_name() for item in list_children(self.accessible.get_child_at_index(0))]

    def list_cells(self):
        """Returns the texts of a table's cells, row by row."""
        return [cell.get_name() for cell in list_children(self.accessible)
                if cell.get_role() == Atspi.Role.TABLE_CELL]

    def move_pointer(self, u=0.5, v=0.5):
        """`u` and `v` are fractions of the widget's width and height."""
        wait_until_idle()
        x, y, width, height = self.get_rectangle()
        move_pointer(x + u * (width - 1), y + v * (height - 1))

    def click(self, u=0.5, v=0.5):
        self.move_pointer(u, v)
        set_button_state(1, True)
        set_button_state(1, False)

    def drag(self, start, end, button=1):
        """`start` and `end` are (u, v) pairs, as in move_pointer()."""
        self.move_pointer(*start)
        set_button_state(button, True)
        for u, v in np.linspace(start, end, 6)[1:]:
            # The reply to this query paces the moves, which does not wait for the renderer.
            x, y, width, height = self.get_rectangle()
            move_pointer(x + u * (width - 1), y + v * (height - 1))
        set_button_state(button, False)

    def grab_focus(self):
        wait_until_idle()
        self.accessible.grab_focus()
        wait_until("keyboard focus", lambda: has_state(self.accessible, Atspi.StateType.FOCUSED))


def click_menu_item(name):
    """Clicks an item of an open menu of the plug-in."""
    def search():
        return next((item for window in list_top_levels()
                     for item in list_descendants(window, Atspi.StateType.SHOWING)
                     if "menu" in item.get_role_name() and item.get_name() == name), None)

    Widget(wait_for_accessible(f'menu item "{name}"', search)).click()


class PlugInWindow(Window):
    """Any window of the plug-in, by its exact title."""

    def __init__(self, title):
        super().__init__(f"^{re.escape(title)}$")
        (pid,) = get_property(self.handle, "_NET_WM_PID")
        self.root = Widget(wait_for_accessible(f'accessible window "{title}"', lambda: next(
            (window for window in list_top_levels(pid)
             if has_state(window, Atspi.StateType.ACTIVE)
             and (window.get_name() == title or window.get_role() == Atspi.Role.ALERT)), None)))

    def get_content(self):
        return Widget(self.root.accessible.get_child_at_index(0))

    def is_active(self):
        return has_state(self.root.accessible, Atspi.StateType.ACTIVE)

    def _search(self, name, role=None):
        showing = [accessible
                   for accessible in list_descendants(self.root.accessible, Atspi.StateType.SHOWING)
                   if not role or accessible.get_role_name() == role]
        for accessible in showing:
            if (accessible.get_name().removesuffix(" •") == name
                    and accessible.get_role() != Atspi.Role.COMBO_BOX):
                is_label = accessible.get_role() == Atspi.Role.LABEL
                return get_labelled_widget(accessible) if is_label else accessible
        return next((accessible for accessible in showing
                     if accessible.get_role() != Atspi.Role.FILLER
                     and accessible.get_description().startswith(name)), None)

    def find_widget(self, name, role=None):
        """`role`, such as "check box", tells apart two widgets of one name."""
        return Widget(wait_for_accessible(f'widget "{name}"', lambda: self._search(name, role)))

    def has_widget(self, name):
        wait_until_idle()
        return self._search(name) is not None

    def _list_names(self, role):
        return [accessible.get_name()
                for accessible in list_descendants(self.root.accessible, Atspi.StateType.SHOWING)
                if accessible.get_role() == role]

    def list_labels(self):
        return self._list_names(Atspi.Role.LABEL)

    def list_tabs(self):
        return self._list_names(Atspi.Role.PAGE_TAB)

    def wait_for_label(self, substring):
        """Returns the text of the first label that contains `substring`."""
        return wait_for_accessible(f'label with "{substring}"', lambda: next(
            (text for text in self.list_labels() if substring in text), None))

    def click(self, name, role=None):
        """Clicks a button, a check box or a notebook tab."""
        self.find_widget(name, role).click()

    def enter_value(self, name, value):
        """Types into a slider or an entry, and moves the focus on."""
        widget = self.find_widget(name)
        widget.grab_focus()
        press_keys("ctrl+a")
        type_text(str(value))
        press_keys("Tab")
        wait_until("focus change",
                   lambda: not has_state(widget.accessible, Atspi.StateType.FOCUSED))

    def wait_for_value(self, name, expected):
        slider = self.find_widget(name)
        wait_until(f'"{name}" of {expected}', lambda: abs(slider.get_value() - expected) < 1e-5)

    def choose_item(self, name, item_prefix):
        """Selects the first item of a combo box that starts with `item_prefix`."""
        combo = self.find_widget(name)
        index = [item.startswith(item_prefix) for item in combo.list_items()].index(True)
        Atspi.Selection.select_child(combo.accessible, index)

    def capture_screenshot(self):
        return self.root.capture_screenshot()

    def capture_preview(self):
        return self.find_widget("Preview").capture_screenshot()[FOCUS_RING_INTERIOR]

    def wait_for_stable_frame(self, unlike=None):
        """Returns the preview once it shows a final frame that differs from `unlike`."""
        preview = self.find_widget("Preview")
        frame, stable_count = None, 0

        def is_stable():
            nonlocal frame, stable_count
            previous, frame = frame, preview.capture_screenshot()[FOCUS_RING_INTERIOR]
            stable_count = stable_count + 1 if np.array_equal(frame, previous) else 0
            return (stable_count >= STABLE_POLL_COUNT and np.ptp(frame[len(frame) // 3:-8]) >= 20
                    and not np.array_equal(frame, unlike))

        wait_until("new frame in the preview", is_stable, STABLE_POLL_SECONDS)
        return frame


class Dialog(PlugInWindow):
    """A window whose closing ends the plug-in's process."""

    def __init__(self, title=MAIN_TITLE, menu_keys=("alt+r", "m", "h")):
        """`menu_keys` open it from GIMP's menu bar. They are empty if a script has opened it."""
        move_pointer(0, 0)
        if menu_keys:
            Window("GIMP$")
            press_keys(*menu_keys)
        super().__init__(title)

    def wait_until_closed(self):
        super().wait_until_closed()
        wait_until("exit of the plug-in", lambda: not list_plug_in_pids())

    def accept(self):
        self.close("alt+o")

    def cancel(self):
        self.close("Escape")
