"""Drives the desktop app as a user does: with the keyboard and the mouse, and by looking."""

import os
import re
import subprocess
import tempfile

from gi.repository import GLib

from support.desktop import PATIENCE, wait_for


class App:
    def __init__(self, desktop, program, *words, env=None):
        self.desktop = desktop
        self.log = tempfile.TemporaryFile("w+")  # noqa: SIM115 - lasts until close()
        self.process = subprocess.Popen(
            [program, *words],
            env={**os.environ, **desktop.environment, **(env or {})},
            stdin=subprocess.DEVNULL,
            stdout=self.log,
            stderr=self.log,
        )
        self.node = desktop.root

    def wait_for_window(self):
        self.node = self.wait(self._find_own_node)
        self.window = self.focus_window("Warpline$")
        return self

    def _find_own_node(self):
        for node in self.desktop.root.children:
            if any(name.endswith("Warpline") for name, _ in node.walk()):
                return node
        return None

    def read_log(self):
        self.log.seek(0)
        return self.log.read()

    def wait(self, check):
        def check_while_alive():
            assert self.process.poll() is None, f"the app ended: {self.read_log()}"
            try:
                return check()
            except GLib.Error:  # a widget went away while it was being read
                return None

        return wait_for(check_while_alive, lambda: (self.list_names(), self.read_log()))

    def focus_window(self, title):
        """There is no window manager to do it."""
        search = ("search", "--onlyvisible", "--name", title)
        window = self.wait(lambda: self.desktop.xdotool(*search, check=False).split())[-1]
        self.desktop.xdotool("windowfocus", "--sync", window)
        return window

    @property
    def title(self):
        return self.desktop.xdotool("getwindowname", self.window).strip()

    def list_names(self, within=None):
        nodes = (within or self.node).walk()
        return [name for name, _ in nodes if not re.match("Gtk|Adw|Wpl|$", name)]

    def look_for(self, pattern, role=None, within=None):
        for name, node in (within or self.node).walk():
            if re.fullmatch(pattern, name, re.S) and role in (None, node.role) and node.box[2] > 0:
                return node
        return None

    def find(self, pattern, role=None, within=None):
        """Waits for a widget whose whole name matches."""
        return self.wait(lambda: self.look_for(pattern, role, within))

    def press(self, *keys):
        self.desktop.xdotool("key", *keys)

    def type(self, text):
        self.desktop.xdotool("type", "--delay", 2, "--", text.replace("\n", "\r"))

    def locate(self, node):
        """Its box on the screen, once the layout has settled."""
        boxes = []
        self.wait(lambda: boxes.append(node.box) or boxes[-3:] == [boxes[-1]] * 3)
        x, y, width, height = boxes[-1]
        # Without a compositor the window has a border, which AT-SPI does not count.
        geometry = self.desktop.xdotool("getwindowgeometry", "--shell", self.window)
        outer = dict(line.split("=") for line in geometry.split())
        border = (int(outer["WIDTH"]) - self.node.children[0].box[2]) // 2
        return int(outer["X"]) + border + x, int(outer["Y"]) + border + y, width, height

    def click_at(self, x, y, button=1, count=1):
        self.desktop.xdotool("mousemove", x, y, "click", "--repeat", count, "--delay", 40, button)

    def click(self, node, button=1):
        x, y, width, height = self.locate(node)
        self.click_at(x + width // 2, y + height // 2, button)

    def drag(self, start, end):
        middle = [(a + b) // 2 for a, b in zip(start, end)]
        self.desktop.xdotool(
            *("mousemove", *start, "mousedown", 1, "sleep", 0.1),
            *("mousemove", *middle, "sleep", 0.1, "mousemove", *end, "sleep", 0.1, "mouseup", 1),
        )

    def choose_file(self, dialog_title, path):
        self.focus_window(f"^{dialog_title}$")
        self.press("ctrl+l")
        self.type(str(path))
        search = ("search", "--onlyvisible", "--name", f"^{dialog_title}$")

        # The dialog ignores Enter until it has looked the path up.
        def has_closed():
            self.desktop.xdotool("key", "Return", "sleep", 0.3)
            return not self.desktop.xdotool(*search, check=False)

        self.wait(has_closed)
        self.desktop.xdotool("windowfocus", "--sync", self.window)

    def answer(self, heading, key):
        def is_asking():
            return self.look_for(re.escape(heading), "label")

        self.wait(is_asking)
        self.focus_window(f"^{heading.rstrip('?')}")
        self.press(key)
        self.wait(lambda: not is_asking())
        self.desktop.xdotool("windowfocus", "--sync", self.window)

    def open_file(self, name):
        self.click(self.find(re.escape(name), "label", within=self.find("Files", "list")))
        self.wait(lambda: self.title.startswith(name))

    def select_lines(self, first, last):
        self.press("ctrl+Home", *["Down"] * (first - 1), *["shift+Down"] * (last - first + 1))
        self.find(f"Ln {last + 1}, Col 1")

    def record(self, command, warmup="", window=""):
        self.press("ctrl+shift+r")
        self.find("Command", "text box")
        for text, key in ((command, "Tab"), (warmup, "Tab"), (window, "Return")):
            self.press("ctrl+a", "BackSpace")
            self.type(text)
            self.press(key)

    def list_regions(self):
        """As the sidebar shows them: "function lines"."""
        rows = self.find("Profile Regions", "list").children
        return [" ".join(self.list_names(row)[:2]) for row in rows if row.role == "list item"]

    def find_colored(self, x, y, width, height):
        """The middle of each run of coloured pixels along a row or column of the screen."""
        pixels = [pixel for row in self.desktop.read_pixels(x, y, width, height) for pixel in row]
        marks = "".join("#" if max(pixel) - min(pixel) > 24 else " " for pixel in pixels)
        middles = [(run.start() + run.end()) // 2 for run in re.finditer("#{3,}", marks)]
        return [(x + middle, y) if height == 1 else (x, y + middle) for middle in middles]

    def find_slices(self, fraction):
        """A point in each slice that is drawn at `fraction` of the timeline's width."""
        x, y, width, height = self.locate(self.find("Timeline"))
        return self.wait(lambda: self.find_colored(x + int(width * fraction), y, 1, height))

    def wait_for_exit(self):
        status = self.process.wait(PATIENCE)
        assert status == 0, self.read_log()
        assert not re.search("WARNING|CRITICAL", self.read_log()), self.read_log()

    def quit(self):
        self.desktop.xdotool("windowfocus", "--sync", self.window)
        self.press("ctrl+q")
        self.wait_for_exit()

    def close(self):
        self.process.kill()
        self.process.wait()
        self.log.close()
