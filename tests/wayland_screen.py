"""Runs the real program on a private, headless sway compositor, with input from a virtual pointer."""

import io
import json
import os
import socket
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image
from Xlib import X

from tests.x_screen import MAIN_SCRIPT_PATH, XScreen

NOBODY_ID = 65534
EVDEV_BUTTONS = {1: 0x110, 2: 0x112, 3: 0x111}  # by X11 button number


class VirtualPointer:
    """A client of wlr-virtual-pointer. Without one, a headless seat has no pointer capability."""

    DISPLAY, REGISTRY, MANAGER, POINTER = range(1, 5)  # object IDs
    INTERFACE = b"zwlr_virtual_pointer_manager_v1\0"  # 32 bytes, so it needs no padding

    def __init__(self, socket_path):
        self._socket = socket.socket(socket.AF_UNIX)
        self._socket.settimeout(60)
        self._socket.connect(str(socket_path))
        self._send_request(self.DISPLAY, 1, self.REGISTRY)  # get_registry
        with self._socket.makefile("rb") as events:
            body = b""
            while body[8:-4] != self.INTERFACE:  # wl_registry.global: name, interface, version
                _, header = struct.unpack("II", events.read(8))
                body = events.read((header >> 16) - 8)
        self._send_request(self.REGISTRY, 0, *np.frombuffer(body[:-4], np.uint32), 1, self.MANAGER)  # bind
        self._send_request(self.MANAGER, 0, 0, self.POINTER)  # create_virtual_pointer

    def move_pointer(self, x, y, layout_size):
        self._send_input(1, round(x), round(y), *layout_size)

    def set_button(self, button, is_pressed):
        self._send_input(2, EVDEV_BUTTONS[button], is_pressed)

    def close(self):
        self._socket.close()

    def _send_input(self, opcode, *arguments):
        self._send_request(self.POINTER, opcode, round(1000 * time.monotonic()) % 2**32, *arguments)
        self._send_request(self.POINTER, 4)  # frame

    def _send_request(self, object_id, opcode, *arguments):
        message_words = (object_id, (8 + 4 * len(arguments)) << 16 | opcode, *arguments)
        self._socket.sendall(struct.pack(f"{len(message_words)}I", *message_words))


class WaylandScreen(XScreen):
    """`XScreen` without a keyboard. Positions are pixels of the first output, whatever its `scale`.

    With a `host`, a second output, WL-1, is a window on that screen. Closing the window unplugs the output,
    which sway 1.7 cannot do to a headless one.
    """

    def __init__(self, size_px=(1920, 1080), scale=1, host=None):
        self.size_px, self.process, self._scale = size_px, None, scale
        self._directory = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        directory = Path(self._directory.name)
        (directory / "config").write_text(
            "xwayland disable\nswaybg_command -\ndefault_border none\n"
            "output HEADLESS-1 mode {}x{} position 0 0 scale {}\n".format(*size_px, scale)
        )
        credentials = {}
        if os.geteuid() == 0:  # sway runs only as an unprivileged user
            os.chown(directory, NOBODY_ID, NOBODY_ID)
            credentials = {"user": NOBODY_ID, "group": NOBODY_ID, "extra_groups": []}
        self._environment = {"XDG_RUNTIME_DIR": str(directory), "SWAYSOCK": str(directory / "ipc")}
        backend_variables = {"WLR_BACKENDS": "headless", "WLR_RENDERER": "pixman", "PATH": os.environ["PATH"]}
        backend_variables["XDG_CACHE_HOME"] = str(directory)
        if host:
            backend_variables |= {
                "WLR_BACKENDS": "headless,wayland",
                "WAYLAND_DISPLAY": str(host.socket_path),
            }
        self._server = subprocess.Popen(
            ["sway", "--config", directory / "config"],
            env=self._environment | backend_variables,
            cwd="/",
            **credentials,
        )
        self.socket_path = self.wait_until(self._find_socket)
        self._environment["WAYLAND_DISPLAY"] = self.socket_path.name
        self._pointer = VirtualPointer(self.socket_path)
        self.run_commands("nop")

    def __exit__(self, *_):
        if self.process:
            self.process.kill()
            self.process.wait()
        self._pointer.close()
        self._server.terminate()
        self._server.wait()
        self._directory.cleanup()

    def launch_process(self, *arguments, script=(str(MAIN_SCRIPT_PATH),), environment=os.environ):
        excluded_names = ("DISPLAY", "SDL_VIDEODRIVER", "SDL_FRAMEBUFFER_ACCELERATION")
        environment = {name: value for name, value in environment.items() if name not in excluded_names}
        command = [sys.executable, *script, *map(str, arguments)]
        self.process = subprocess.Popen(command, env=environment | self._environment)

    def is_painted(self):
        """Return whether the board is painted. The cursor alone, on a black background, does not count."""
        return super().is_painted() and self.capture_pixels().mean() > 128

    def capture_pixels(self, output_name="HEADLESS-1"):
        """Return the output `output_name` as a height × width × 3 RGB array."""
        screenshot = self._run_client("grim", "-t", "ppm", "-o", output_name, "-")
        return np.asarray(Image.open(io.BytesIO(screenshot)))

    def close_window(self):
        self.run_commands("[title=Mechboard] kill")

    def run_commands(self, *commands):
        """Run sway `commands`, such as "create_output"."""
        for command in commands:
            self._run_client("swaymsg", command)
        rects = [output["rect"] for output in self._query_compositor("get_outputs") if output["active"]]
        self._layout_size = [
            self._scale * max(rect[start] + rect[size] for rect in rects)
            for start, size in (("x", "width"), ("y", "height"))
        ]

    def get_window_outputs(self):
        """Return the names of the outputs that contain the board's window."""
        return [
            node["name"]
            for node in self._query_compositor("get_tree")["nodes"]
            if "Mechboard" in json.dumps(node)
        ]

    def is_fullscreen(self):
        """Return whether the board's window is fullscreen, and not merely tiled over its output."""
        nodes = [self._query_compositor("get_tree")]
        for node in nodes:
            nodes += node["nodes"] + node["floating_nodes"]
        return any(node["name"] == "Mechboard" and node["fullscreen_mode"] for node in nodes)

    def _find_socket(self):
        assert self._server.poll() is None, "sway has exited"
        directory = Path(self._directory.name)
        return (directory / "ipc").exists() and next(directory.glob("wayland-?"), None)

    def _query_compositor(self, message_type):
        return json.loads(self._run_client("swaymsg", "--type", message_type))

    def _run_client(self, *command):
        return subprocess.check_output(command, env=os.environ | self._environment, timeout=60)

    def _move_pointer(self, x, y):
        self._pointer.move_pointer(x, y, self._layout_size)

    def _send_event(self, kind, detail=0):
        self._pointer.set_button(detail, {X.ButtonPress: True, X.ButtonRelease: False}[kind])
