"""A minimal pygame loop for comparison: at 60 Hz it polls events, then redraws all strokes and a pendulum."""

import math
import time

import pygame

from sketch.board.window import open_display
from sketch.lesson.file import read_lesson


def run_baseline(lesson_path, probe):
    open_display()
    screen = pygame.display.set_mode(pygame.display.get_desktop_sizes()[0], pygame.FULLSCREEN)
    scale, clock = screen.get_height() / 1080, pygame.time.Clock()
    polylines = [(stroke.xy * scale).tolist() for stroke in read_lesson(lesson_path)[0].pages[0].strokes]
    while True:
        for event in pygame.event.get():
            if event.type == pygame.KEYDOWN and event.key == pygame.K_q:
                return
            if event.type == pygame.MOUSEBUTTONDOWN:
                polylines.append([event.pos])
            if event.type == pygame.MOUSEBUTTONDOWN or (
                event.type == pygame.MOUSEMOTION and event.buttons[0]
            ):
                polylines[-1].append(event.pos)
                probe.register_sample(*event.pos)
        screen.fill("white")
        for polyline in polylines:
            pygame.draw.lines(screen, "black", False, polyline, round(4 * scale))
        pivot = pygame.Vector2(960, 200) * scale
        bob = pivot + pygame.Vector2(0, 400 * scale).rotate(40 * math.sin(2 * time.perf_counter()))
        pygame.draw.line(screen, "black", pivot, bob, round(7 * scale))
        pygame.draw.circle(screen, "blue", bob, 40 * scale)
        pygame.display.update([screen.get_rect()])
        probe.log_event("frame")
        clock.tick(60)
