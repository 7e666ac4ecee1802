"""Runs the real program on a private Xvfb screen, with input through XTEST."""

import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from Xlib import XK, X
from Xlib.display import Display
from Xlib.ext import xtest

MAIN_SCRIPT_PATH = Path(__file__).parents[1] / "main.py"
SAMPLE_RATE_HZ = 200
PAUSE_S = 0.12  # after a stroke, a tap or a key


class XScreen:
    def __init__(self, size_px=(1920, 1080)):
        self.size_px, self.process = size_px, None
        command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "{}x{}x24".format(*size_px)]
        self._server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        self.display_name = ":" + self._server.stdout.readline().strip()
        self._display = Display(self.display_name)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process:
            self.process.kill()
            self.process.wait()
        self._display.close()
        self._server.terminate()
        self._server.communicate()

    def launch_process(self, *arguments, script=(str(MAIN_SCRIPT_PATH),), environment=os.environ):
        environment = {name: value for name, value in environment.items() if name != "WAYLAND_DISPLAY"}
        environment |= {"DISPLAY": self.display_name, "SDL_VIDEODRIVER": "x11"}
        command = [sys.executable, *script, *map(str, arguments)]
        self.process = subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)

    def start_board(self, *arguments, **launch_options):
        """Launch the program, and wait until its first frame is painted."""
        self.launch_process(*arguments, **launch_options)
        self.wait_until(self.is_painted)

    def is_painted(self):
        assert self.process.poll() is None, "the process exited before its first frame"
        return self.capture_pixels()[::4, ::4].std() > 1

    def wait_until(self, condition, timeout_s=90):
        deadline = time.monotonic() + timeout_s
        while not (result := condition()):
            assert time.monotonic() < deadline, f"condition was not met within {timeout_s=}"
            time.sleep(0.05)
        return result

    def capture_pixels(self):
        """Return the screen as a height × width × 3 RGB array."""
        image = self._display.screen().root.get_image(0, 0, *self.size_px, X.ZPixmap, 0xFFFFFFFF)
        return np.frombuffer(image.data, np.uint8).reshape(*self.size_px[::-1], 4)[..., 2::-1]

    def draw_strokes(self, *strokes, scale=1.0, lift=True, pause_s=PAUSE_S, button=1):
        """Draw `strokes` with their own timing, resampled to `SAMPLE_RATE_HZ`."""
        for stroke in strokes:
            times_ms = np.maximum.accumulate(stroke.t_ms - stroke.t_ms[0])
            sample_times_ms = np.append(np.arange(0, times_ms[-1], 1000 / SAMPLE_RATE_HZ), times_ms[-1])
            positions = scale * np.column_stack(
                [np.interp(sample_times_ms, times_ms, column) for column in stroke.xy.T]
            )
            self._move_pointer(*positions[0])
            self._send_event(X.ButtonPress, button)
            start_s = time.perf_counter()
            for time_ms, position in zip(sample_times_ms, positions, strict=True):
                time.sleep(max(0, start_s + time_ms / 1000 - time.perf_counter()))
                self._move_pointer(*position)
            if lift:
                self._send_event(X.ButtonRelease, button)
            time.sleep(pause_s)

    def tap_point(self, x, y):
        self._move_pointer(x, y)
        self._send_event(X.ButtonPress, 1)
        time.sleep(0.05)
        self._send_event(X.ButtonRelease, 1)
        time.sleep(PAUSE_S)

    def press_keys(self, *names, pause_s=PAUSE_S):
        """Press the keys `names` together, then release them."""
        keycodes = [self._display.keysym_to_keycode(XK.string_to_keysym(name)) for name in names]
        for keycode in keycodes:
            self._send_event(X.KeyPress, keycode)
        for keycode in reversed(keycodes):
            self._send_event(X.KeyRelease, keycode)
        time.sleep(pause_s)

    def close_window(self):
        """Ask the board to quit."""
        self.press_keys("Control_L", "q")

    def _move_pointer(self, x, y):
        self._send_event(X.MotionNotify, x=round(x), y=round(y))

    def _send_event(self, kind, detail=0, **coordinates):
        xtest.fake_input(self._display, kind, detail, **coordinates)
        self._display.sync()
