"""A desktop of the tests' own: Xvfb for real key and mouse events, and AT-SPI to read windows."""

import os
import subprocess
import tempfile
import time

from gi.repository import Gio, GLib

PATIENCE = 60
WIDTH, HEIGHT = 1400, 900
BUS_CONFIG = "/usr/share/defaults/at-spi2/accessibility.conf"
WINDOW_COORDINATES = 1


def wait_for(check, describe=lambda: ""):
    """Returns the first true result of `check`."""
    deadline = time.monotonic() + PATIENCE
    while not (result := check()):
        assert time.monotonic() < deadline, f"waited in vain: {describe()}"
        time.sleep(0.05)
    return result


class Node:
    """One widget, as a screen reader sees it."""

    def __init__(self, bus, owner, path):
        self.bus, self.owner, self.path = bus, owner, path

    def call(self, interface, method, signature="()", *values):
        if "." not in interface:
            interface = f"org.a11y.atspi.{interface}"
        arguments = GLib.Variant(signature, values)
        timeout = PATIENCE * 1000
        reply = self.bus.call_sync(
            self.owner, self.path, interface, method, arguments, None, 0, timeout
        )
        return reply.unpack()[0]

    def get(self, interface, name):
        properties = "org.freedesktop.DBus.Properties"
        return self.call(properties, "Get", "(ss)", f"org.a11y.atspi.{interface}", name)

    @property
    def name(self):
        return self.get("Accessible", "Name")

    @property
    def role(self):
        return self.call("Accessible", "GetRoleName")

    @property
    def text(self):
        return self.call("Text", "GetText", "(ii)", 0, self.get("Text", "CharacterCount"))

    @property
    def box(self):
        """x, y, width and height in its window."""
        return self.call("Component", "GetExtents", "(u)", WINDOW_COORDINATES)

    @property
    def children(self):
        return [Node(self.bus, *child) for child in self.call("Accessible", "GetChildren")]

    def walk(self):
        """Widgets come and go meanwhile, and those that went are passed over."""
        try:
            name, children = self.name, self.children
        except GLib.Error:
            return
        yield name, self
        for child in children:
            yield from child.walk()


class Desktop:
    def __init__(self):
        self.xvfb = subprocess.Popen(
            ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", f"{WIDTH}x{HEIGHT}x24"],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )
        self.folder = tempfile.TemporaryDirectory()
        address = f"unix:path={self.folder.name}/bus"
        self.environment = {
            "DISPLAY": ":" + self.xvfb.stdout.readline().strip(),
            "AT_SPI_BUS_ADDRESS": address,
            # As the session bus too, it starts no portal or file service.
            "DBUS_SESSION_BUS_ADDRESS": address,
            "GDK_BACKEND": "x11",
            "GDK_DEBUG": "gl-disable",
            "GSETTINGS_BACKEND": "memory",
            "GSK_RENDERER": "cairo",
        }
        options = [f"--config-file={BUS_CONFIG}", f"--address={address}", "--print-address"]
        self.daemon = subprocess.Popen(
            ["dbus-daemon", "--nofork", *options],
            env={**os.environ, **self.environment},
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self.daemon.stdout.readline()
        flags = Gio.DBusConnectionFlags
        self.bus = Gio.DBusConnection.new_for_address_sync(
            address, flags.AUTHENTICATION_CLIENT | flags.MESSAGE_BUS_CONNECTION
        )
        self.root = Node(self.bus, "org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root")

    def close(self):
        for process in (self.daemon, self.xvfb):
            process.terminate()
            process.wait()
            process.stdout.close()
        self.folder.cleanup()

    def run(self, *words, check=True):
        environment = {**os.environ, **self.environment}
        command = [str(word) for word in words]
        return subprocess.run(command, env=environment, capture_output=True, check=check).stdout

    def xdotool(self, *words, check=True):
        return self.run("xdotool", *words, check=check).decode()

    def read_pixels(self, x, y, width, height):
        """Rows of (red, green, blue)."""
        area = f"{width}x{height}+{x}+{y}"
        data = self.run("import", "-silent", "-window", "root", "-crop", area, "-depth", 8, "rgb:-")
        pixels = list(zip(data[0::3], data[1::3], data[2::3]))
        return [pixels[row * width : (row + 1) * width] for row in range(height)]
