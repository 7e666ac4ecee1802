"""The user interface.

loop        the event loop, with `window`, `devices` and `sdl`; only these four import pygame
board       the headless application: pointer events and keys in, layers of shapes out
dispatcher  routes input to gestures, controls and the top screen; `recording` writes it to a file
compositor  lays out the top screen, and orders the layers
state       the screen stack, active gestures, `preferences` and `notices`, which those modules share
whiteboard  the main screen: the page, its toolbar and its trays
teaching    the screens for user-defined symbols
screens     the other screens: keypads, carousels, help, tour and pen check
toolkit     the base classes of screens, their `BoardContext`, controls and gestures
"""
