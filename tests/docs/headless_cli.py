"""Runs `mechboard` headless: the board uses SDL's dummy driver, and quits at its first event poll."""

import os
import sys

from sketch.cli import main

if __name__ == "__main__":
    os.environ |= {"SDL_VIDEODRIVER": "dummy", "PYGAME_HIDE_SUPPORT_PROMPT": "1"}
    import pygame

    pygame.event.get = lambda: [pygame.Event(pygame.QUIT)]
    sys.exit(main())
