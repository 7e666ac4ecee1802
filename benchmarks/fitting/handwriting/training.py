"""The torch counterpart of `recognizer.handwriting.network`, and its training on synthesized labels."""

import cmath
import math
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from benchmarks.fitting.handwriting.glyphs import GlyphSet, load_glyphs
from benchmarks.fitting.handwriting.synthesis import synthesize_drawing, synthesize_text
from benchmarks.fitting.handwriting.texts import sample_text
from benchmarks.fitting.muon import Muon
from recognizer.handwriting.features import FEATURE_COUNT, compute_features
from recognizer.handwriting.network import CONVOLUTIONS, END_PADDING, FRAME_STRIDE, encode_spelling
from recognizer.handwriting.vocabulary import ALPHABET

DRAWING_FRACTION, MISALIGNED_FRACTION = 0.04, 0.06
BUCKET_COUNT = 4  # batches are cut from this many batches' samples, sorted by length to limit padding


class LabelNetwork(nn.Module):
    def __init__(self, width: int, hidden_size: int, dropout: float) -> None:
        super().__init__()
        sizes = [FEATURE_COUNT, width // 2] + [width] * (len(CONVOLUTIONS) - 1)
        self.convolutions = nn.ModuleList(
            nn.Linear(kernel_size * sizes[index], sizes[index + 1])
            for index, (kernel_size, _) in enumerate(CONVOLUTIONS)
        )
        self.recurrences = nn.ModuleList(
            nn.LSTM(size, hidden_size, batch_first=True, bidirectional=True)
            for size in (width, 2 * hidden_size)
        )
        self.characters = nn.Linear(2 * hidden_size, len(ALPHABET))
        self.summary = nn.Linear(2 * hidden_size, 4)
        self.dropout = nn.Dropout(dropout)

    def forward(self, values: torch.Tensor, point_counts: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """Return log probabilities and summaries. Rows of `values` are sorted by falling `point_counts`."""
        lengths = point_counts + END_PADDING
        for layer, (kernel_size, stride) in zip(self.convolutions, CONVOLUTIONS, strict=True):
            padded = functional.pad(values, (0, 0, kernel_size // 2, kernel_size // 2))
            output = layer(padded.unfold(1, kernel_size, stride).transpose(2, 3).flatten(2))
            lengths = -(-lengths // stride)
            mask = (torch.arange(output.shape[1]) < lengths[:, None]).to(output.device, non_blocking=True)
            output = functional.layer_norm(output, output.shape[-1:]).relu() * mask[..., None]
            values = values + output if output.shape == values.shape else output
        packed = nn.utils.rnn.pack_padded_sequence(self.dropout(values), lengths, batch_first=True)
        first = self.recurrences[0](packed)[0].data
        second = self.recurrences[1](packed._replace(data=self.dropout(first)))[0].data
        hidden, _ = nn.utils.rnn.pad_packed_sequence(
            packed._replace(data=self.dropout(first + second)), batch_first=True
        )
        return self.characters(hidden).log_softmax(2), self.summary(hidden.sum(1) / mask.sum(1, keepdim=True))


class SyntheticBatches(torch.utils.data.IterableDataset):
    def __init__(self, glyph_path: Path, batch_size: int, seed: int) -> None:
        self.glyph_path, self.batch_size, self.seed = glyph_path, batch_size, seed

    def __iter__(self) -> Iterator[tuple[np.ndarray, ...]]:
        worker = torch.utils.data.get_worker_info()
        rng = Random(f"{self.seed} {worker.id if worker else 0}")
        glyphs = load_glyphs(self.glyph_path)
        while True:
            samples = [create_sample(glyphs, rng) for _ in range(BUCKET_COUNT * self.batch_size)]
            samples.sort(key=lambda sample: -len(sample[0]))
            for bucket in rng.sample(range(BUCKET_COUNT), BUCKET_COUNT):
                features, targets, summaries = zip(
                    *samples[bucket * self.batch_size :][: self.batch_size], strict=True
                )
                point_counts = np.array([len(values) for values in features])
                padded = np.zeros(
                    (self.batch_size, point_counts.max() + END_PADDING, FEATURE_COUNT), np.float16
                )
                for row, values in zip(padded, features, strict=True):
                    row[: len(values)] = values
                yield (
                    padded,
                    np.array([index for target in targets for index in target], np.int64),
                    point_counts,
                    np.array([len(target) for target in targets]),
                    np.array(summaries, np.float32),
                )


def create_sample(glyphs: GlyphSet, rng: Random) -> tuple[np.ndarray, list[int], list[float]]:
    """Return features, class indices, and [is aligned text, log height, cos, sin, is text]."""
    while True:
        draw, text = rng.random(), sample_text(rng)
        is_text, is_aligned = draw > DRAWING_FRACTION, draw > DRAWING_FRACTION + MISALIGNED_FRACTION
        strokes = synthesize_text(text, glyphs, rng) if is_text else synthesize_drawing(glyphs, rng)
        if is_aligned:
            angle = (
                rng.gauss(0, 0.05) if rng.random() < 0.75 else rng.uniform(-1, 1) * min(0.4, 1.6 / len(text))
            )
        else:
            angle = rng.choice([-1, 1]) * rng.choice(
                [rng.uniform(0.45, 1.1), rng.uniform(0.45, 1.8), rng.uniform(1.4, 3.1)]
            )
        rotation = cmath.rect(1, angle)
        features = compute_features([stroke * rotation for stroke in strokes])
        if features is not None and len(features.values) < 520:
            target = encode_spelling(text.replace(" ", "").replace("×", "x")) if is_aligned else []
            return (
                features.values,
                target,
                [is_aligned, -math.log(features.scale), rotation.real, rotation.imag, is_text],
            )


def compute_loss(
    network: LabelNetwork, batch: list[torch.Tensor], device: str
) -> tuple[torch.Tensor, torch.Tensor]:
    """Return the mean CTC loss of `batch`, and the mean loss of the summary outputs."""
    features, targets, point_counts, target_lengths, expected = batch
    log_probabilities, summary = network(features.to(device, non_blocking=True).float(), point_counts)
    expected = expected.to(device, non_blocking=True)
    is_aligned, is_text = expected[:, 0], expected[:, 4]
    ctc_losses = functional.ctc_loss(
        log_probabilities.transpose(0, 1),
        targets.to(device, non_blocking=True),
        point_counts // FRAME_STRIDE + 1,
        target_lengths,
        reduction="none",
        zero_infinity=True,
    )
    summary_losses = (
        functional.binary_cross_entropy_with_logits(summary[:, 0], is_aligned, reduction="none")
        + 3 * is_aligned * (summary[:, 1] - expected[:, 1]) ** 2
        + 3 * is_text * ((summary[:, 2:] - expected[:, 2:4]) ** 2).sum(1)
    )
    return (ctc_losses * is_aligned).mean(), summary_losses.mean()


def train_network(
    network: LabelNetwork,
    batches: SyntheticBatches,
    duration_s: float,
    peak_learning_rate: float,
    worker_count: int,
) -> None:
    """Train `network` for `duration_s` (CPU time if there is no GPU), with a falling learning rate."""
    device = "cuda" if torch.cuda.is_available() else "cpu"
    torch.set_float32_matmul_precision("high")
    network.to(device)
    matrices = [
        p
        for layers in (network.convolutions, network.recurrences)
        for p in layers.parameters()
        if p.ndim == 2
    ]
    others = [p for p in network.parameters() if all(p is not matrix for matrix in matrices)]
    optimizers = Muon(matrices), torch.optim.AdamW(others, fused=True)
    loader = torch.utils.data.DataLoader(
        batches,
        batch_size=None,
        num_workers=worker_count,
        pin_memory=device == "cuda",
        prefetch_factor=BUCKET_COUNT if worker_count else None,
    )
    get_time = time.monotonic if device == "cuda" else time.thread_time
    start_time, recent_losses = get_time(), []
    for step, batch in enumerate(loader, 1):
        progress = (get_time() - start_time) / duration_s
        if progress >= 1:
            break
        learning_rate = peak_learning_rate * min(step / 50, 1, 1.3 * (1 - progress))
        ctc_loss, summary_loss = compute_loss(network, batch, device)
        network.zero_grad()
        (ctc_loss + summary_loss).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 5)
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = learning_rate
            optimizer.step()
        recent_losses.append(torch.stack([ctc_loss, summary_loss]).detach())
        if len(recent_losses) >= max(120, step // 8):
            print(
                f"{progress:.0%} step {step}: losses {torch.stack(recent_losses).mean(0).tolist()}",
                flush=True,
            )
            recent_losses.clear()
    print(f"trained on {step * batches.batch_size} samples")
