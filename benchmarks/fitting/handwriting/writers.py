"""A synthetic writer: one recorded writer's glyphs, varied, and mixed with forms that the data lacks."""

import cmath
from itertools import pairwise
from random import Random

import numpy as np

from benchmarks.fitting.handwriting.allographs import FORMS
from benchmarks.fitting.handwriting.glyphs import (
    Glyph,
    GlyphSet,
    get_allograph_samples,
    get_size,
    normalize_glyph,
    smooth_polyline,
)

CONTINENTAL_FRACTION = 0.6
REPETITION_PROBABILITY = 0.6  # that a character has the same form as at its last occurrence
OWN_GLYPH_PROBABILITY = 0.8
MAX_ALLOGRAPH_PROBABILITY, PROBABILITY_PER_FORM = 0.45, 0.14  # for a continental writer


class SyntheticWriter:
    """Samples glyphs with one person's habits. All randomness comes from `rng`."""

    def __init__(self, glyphs: GlyphSet, rng: Random) -> None:
        self.glyphs, self.rng = glyphs, rng
        self.recorded_glyphs = glyphs.by_writer[rng.choice(glyphs.writers)]
        self.is_continental = rng.random() < CONTINENTAL_FRACTION
        self.deformation = rng.choice([0.4, 0.7, 1, 1, 1.4])
        self.smoothing_pass_count = rng.choice([0, 0, 1, 2])
        self.flourish_probability = rng.choice([0, 0, 0.05, 0.15, 0.6])
        self.previous_glyphs: dict[str, Glyph] = {}

    def sample_line(self, *corners: complex) -> np.ndarray:
        """Return one stroke through `corners`, made of real straight strokes."""
        return np.concatenate(
            [start + self.rng.choice(self.glyphs.lines) * (end - start) for start, end in pairwise(corners)]
        )

    def sample_glyph(self, character: str) -> Glyph:
        """Return a normalized glyph of `character`."""
        if character not in self.previous_glyphs or self.rng.random() > REPETITION_PROBABILITY:
            self.previous_glyphs[character] = (
                self._choose_allograph(character)
                or self._derive_glyph(character)
                or self._choose_glyph(character)
            )
        glyph = self.previous_glyphs[character]
        if character.isalpha() and self.rng.random() < self.flourish_probability:
            glyph = self._add_flourishes(glyph)
        return normalize_glyph(self._deform_glyph(glyph) if character.isalnum() else glyph)

    def _choose_glyph(self, character: str) -> Glyph:
        is_own = self.rng.random() < OWN_GLYPH_PROBABILITY
        return self.rng.choice(
            (is_own and self.recorded_glyphs.get(character)) or self.glyphs.by_character[character]
        )

    def _choose_allograph(self, character: str) -> Glyph | None:
        probability = min(MAX_ALLOGRAPH_PROBABILITY, PROBABILITY_PER_FORM * len(FORMS.get(character, ())))
        if self.rng.random() >= probability * (1 if self.is_continental or not character.isascii() else 0.2):
            return None
        return self.rng.choice(self.rng.choice(get_allograph_samples(character)))

    def _add_flourishes(self, glyph: Glyph) -> Glyph:
        """Return `glyph` with the entry stroke of joined writing, its exit stroke, or both."""
        rng, glyph = self.rng, list(glyph)
        fractions = np.linspace(0.2, 1, 5)
        points = np.concatenate(glyph)
        middle_x = (points.real.min() + points.real.max()) / 2
        if glyph[0][0].real < middle_x and rng.random() < 0.6:
            entry = cmath.rect(rng.uniform(0.12, 0.45), rng.uniform(1.9, 3.1))
            curve = entry * fractions * np.exp(1j * rng.uniform(-0.3, 0.7) * fractions)
            glyph[0] = np.concatenate([glyph[0][0] + curve[::-1], glyph[0]])
        if glyph[-1][-1].real > middle_x and rng.random() < 0.6:
            tail = cmath.rect(rng.uniform(0.1, 0.35), rng.uniform(-0.5, 0.7))
            curve = tail * fractions * np.exp(-1j * rng.uniform(0, 0.9) * fractions)
            glyph[-1] = np.concatenate([glyph[-1], glyph[-1][-1] + curve])
        return glyph

    def _deform_glyph(self, glyph: Glyph) -> Glyph:
        """Return `glyph` with other proportions, and with the drift of a pen along each stroke."""
        rng = self.rng

        def sample_offset(sigma: float) -> complex:
            return self.deformation * complex(rng.gauss(0, sigma), rng.gauss(0, sigma))

        wave_number = cmath.rect(rng.uniform(2.5, 5), rng.uniform(0, 7))
        wave_phase, amplitude, deformed = rng.uniform(0, 7), sample_offset(0.04), []
        for stroke in glyph:
            if (count := len(stroke)) > 8:
                stroke = smooth_polyline(stroke, self.smoothing_pass_count if count > 20 else 0)
                phases = np.arange(count) * (rng.uniform(2, 9) / count) + rng.uniform(0, 7)
                stroke = stroke + sample_offset(0.025) * np.sin(phases)
                if rng.random() < 0.15:  # the pen lands late or lifts early
                    stroke = stroke[rng.randint(0, count // 12) : count - rng.randint(0, count // 12)]
            wave = amplitude * np.sin((stroke * wave_number).real + wave_phase)
            deformed.append(stroke + wave + sample_offset(0.02))
        return deformed

    def _derive_glyph(self, character: str) -> Glyph | None:
        """Return a form that the data lacks or has too few of, or None to use a recorded glyph."""
        rng, line, is_continental = self.rng, self.sample_line, self.is_continental
        uniform = rng.uniform

        def fit_glyph(source: str, width: float, height: float, offset: complex = 0) -> Glyph:
            glyph = self._choose_glyph(source)
            old_width, old_height = get_size(glyph)
            return [z.real * width / old_width + 1j * z.imag * height / old_height + offset for z in glyph]

        match character:
            case "1" if is_continental and rng.random() < 0.25:  # like an uncrossed 7, with a rising upstroke
                start = complex(-uniform(0.3, 0.7), uniform(0.15, 0.42))
                apex = uniform(0, 0.2) * np.array([start / abs(start), 0.2j, 1j])
                return [np.concatenate([line(start, apex[0]), apex, line(apex[2], uniform(-0.35, 0.1) + 1j)])]
            case "1" if not is_continental and rng.random() < 0.12:  # slanted more than its neighbours
                return [line(uniform(0.15, 0.55), 1j)]
            case "m" if rng.random() < 0.04:  # a small capital
                return fit_glyph("M", uniform(0.6, 0.9), 0.62)
            case "1" if is_continental and rng.random() < 0.8:
                foot = complex(uniform(-0.2, 0.3), 1)
                start = cmath.rect(uniform(0.25, 1.2), uniform(1.85, 2.7))
                base = (
                    [line(foot - uniform(0.2, 0.4), foot + uniform(0.2, 0.4))] if rng.random() < 0.12 else []
                )
                fractions = np.linspace(1, 0, 8)
                upstroke = start * (fractions - 1j * uniform(0, 0.7) * fractions * (1 - fractions))
                return [np.concatenate([upstroke, line(0, foot)]), *base]
            case "4" if is_continental and rng.random() < 0.25:  # open, in one stroke
                elbow, corner = uniform(0.4, 0.65) * 1j, complex(uniform(0.35, 0.6), uniform(0.25, 0.55))
                bend = complex(0.6 * corner.real, elbow.imag + uniform(-0.05, 0.08))
                return [line(uniform(0.05, 0.4), elbow, bend, corner, corner.real + uniform(-0.2, 0.05) + 1j)]
            case "8" if rng.random() < 0.25:  # started in another direction, or from the bottom
                glyph = self._choose_glyph("8")
                return rng.choice([[-z.conj() + 0.3 * (1 - 2 * z.imag) for z in glyph], [-z for z in glyph]])
            case "9" if is_continental and rng.random() < 0.12:
                return fit_glyph("g", uniform(0.5, 0.8), uniform(1, 1.3))
            case "," if rng.random() < 0.25:
                return [line(0, cmath.rect(uniform(0.3, 0.5), uniform(1.4, 2.6)))]
            case "7" if is_continental and len(glyph := self._choose_glyph("7")) == 1:
                stem_point = glyph[0][
                    np.abs(glyph[0].imag - uniform(0.45, 0.65) * get_size(glyph)[1]).argmin()
                ]
                half_bar = cmath.rect(uniform(0.17, 0.4), uniform(-0.3, 0.1))
                return [*glyph, line(stem_point - half_bar, stem_point + half_bar)]
            case "9" if is_continental and rng.random() < 0.6:
                *loop, stem = self._choose_glyph("9")
                if stem[-1].imag < 0.9 * stem.imag.max():
                    return None
                angles = np.linspace(0, uniform(1.5, 2.8), 8)
                hook = uniform(0.15, 0.35) * (np.cos(angles) - 1) + 1j * uniform(0.1, 0.22) * np.sin(angles)
                hook = rng.choice([hook, line(0, cmath.rect(uniform(0.3, 0.7), uniform(2.7, 3.3)))])
                return [*loop, np.concatenate([stem, stem[-1] + hook])]
            case "0" if rng.random() < 0.1:
                return fit_glyph(rng.choice("oO"), uniform(0.45, 0.9), uniform(0.7, 1))
            case "0" if rng.random() < 0.08:  # started elsewhere on the outline
                rotation = cmath.rect(1, uniform(-3, 3))
                return [(z * rotation).real * 0.7 + 1j * (z * rotation).imag for z in fit_glyph("O", 1, 1)]
            case "°" if rng.random() < 0.7 or not self.glyphs.by_character["°"]:
                return self._choose_glyph(rng.choice("ooO0"))
            case "." | "·":
                return [np.zeros(1, complex)] if rng.random() < 0.2 else self._choose_glyph(".")
            case "=" if rng.random() < 0.3:
                offset = complex(uniform(-0.2, 0.2), uniform(0.25, 0.7))
                return [
                    line(0, uniform(0.6, 1)),
                    line(offset, offset + complex(uniform(0.6, 1.1), uniform(-0.15, 0.1))),
                ]
            case "x" if rng.random() < 0.2:  # two arcs, back to back
                return [0.35 - z.conj() for z in fit_glyph("c", 0.35, 0.6)] + fit_glyph(
                    "c", 0.35, 0.6, uniform(0.3, 0.4)
                )
            case "μ" if rng.random() < 0.4:
                first, *others = fit_glyph("u", 0.6, 0.6)
                return [
                    np.concatenate(
                        [line(first[0] + complex(uniform(-0.55, 0.05), uniform(0.7, 1.15)), first[0]), first]
                    ),
                    *others,
                ]
            case "ω" if rng.random() < 0.25:
                return fit_glyph("w", uniform(0.7, 0.95), 0.6)
            case "I" if rng.random() < 0.25:  # without serifs
                return [line(0, uniform(-0.1, 0.05) + 1j)]
            case "θ" if rng.random() < 0.3:
                return [
                    *fit_glyph("0", 0.6, 1),
                    line(complex(uniform(-0.1, 0.1), 0.5), complex(0.6, uniform(0.4, 0.55))),
                ]
            case "×":
                return [line(0, 0.6 + 0.6j), line(0.6, 0.6j)]
            case "'":
                return self._choose_glyph(",")
            case "Δ":
                corners = [uniform(0.3, 0.6), 1j, 0.9 + 1j][:: rng.choice([1, -1])]
                first, second, third = np.roll(corners, rng.randrange(3))
                return rng.choice(
                    [[line(first, second, third, first)], [line(first, second, third), line(first, third)]]
                )
            case "ε":
                return [-z.conj() for z in fit_glyph("3", 0.5, 0.6)]
            case "λ":
                return [line(uniform(0, 0.25), 0.7 + 1j), line(0.38 + uniform(0.35, 0.55) * 1j, 1j)]
            case "γ":
                return [1j * z.conj() for z in fit_glyph("α", 1, 0.6)]
            case "ρ":
                return [-z.conj() for z in fit_glyph("9", 0.55, 1)]
            case "σ":
                return [*fit_glyph("o", 0.55, 0.6), line(0.25, uniform(0.75, 1))]
            case "δ":
                tail = line(0.3 + 0.42j, uniform(0.05, 0.15) + 0.15j, 0.25, 0.55 + 0.05j)
                *others, last = fit_glyph("o", 0.55, 0.58, 0.42j)
                return [*others, np.concatenate([last, tail])]
            case "η":
                *others, last = fit_glyph("n", 0.6, 0.6)
                return [*others, np.concatenate([last, line(last[-1], last[-1] + 0.45j)])]
            case "ψ":
                return [*fit_glyph("U", 0.7, 0.55, 0.15j), line(0.38, 0.33 + 1.2j)]
        return None
