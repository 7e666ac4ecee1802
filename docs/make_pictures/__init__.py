"""Generation of every picture in the manual, from synthetic ink.

`screenshots` and `symbols` use a headless board and are deterministic. `animation` records the real
program under Xvfb.
"""
