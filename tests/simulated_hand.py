"""A seeded simulation of hand drawing, which converts exact figures to strokes with jitter and timestamps."""

import numpy as np

from recognizer import Stroke


class SimulatedHand:
    def __init__(self, seed=0, jitter=1.0, rate_hz=120):
        self.rng = np.random.default_rng(seed)
        self.jitter, self.rate_hz = jitter, rate_hz
        self.speed = self.rng.uniform(0.35, 0.7)  # page units per millisecond
        self.clock_ms = 0.0

    def draw_polyline(self, *corners):
        """Return one stroke through `corners`, decelerating at each."""
        perturbed_corners = np.array(corners, float) + self.rng.normal(
            0, 1.2 * self.jitter, (len(corners), 2)
        )
        return self.draw_sections(*(perturbed_corners[k : k + 2] for k in range(len(perturbed_corners) - 1)))

    def draw_arc(self, centre, radius, start_deg=-90, sweep_deg=360):
        angles = np.radians(start_deg + np.linspace(0, sweep_deg, 60))
        return self.draw_sections(np.add(centre, radius * np.column_stack([np.cos(angles), np.sin(angles)])))

    def draw_box(self, left, top, right, bottom):
        return self.draw_polyline((left, top), (left, bottom), (right, bottom), (right, top), (left, top))

    def draw_sections(self, *sections):
        """Return one stroke along the polylines `sections`, each with one smooth speed profile."""
        sampled_sections = []
        for section in map(Stroke, sections):
            sample_count = max(4, round((90 + section.length / self.speed) * self.rate_hz / 1000))
            progress = np.linspace(0, 1, sample_count)
            sampled_sections.append(
                section.interpolate_points(
                    section.length * (0.15 * progress + 0.85 * progress**2 * (3 - 2 * progress))
                )[bool(sampled_sections) :]
            )
        exact_stroke = Stroke(np.vstack(sampled_sections))
        phases = self.rng.uniform(0, 2 * np.pi, (2, 2))
        arc_lengths = exact_stroke.arc_lengths[:, None]
        deviation = np.sin(arc_lengths / 55 + phases[0]) + 0.4 * np.sin(arc_lengths / 17 + phases[1])
        t_ms = self.clock_ms + np.arange(len(exact_stroke)) * 1000 / self.rate_hz
        self.clock_ms = t_ms[-1] + self.rng.uniform(150, 400)
        return Stroke(
            exact_stroke.xy + self.jitter * (deviation + self.rng.normal(0, 0.2, deviation.shape)), t_ms
        )
