"""Trains the stroke role network on generated pages, and writes recognizer/roles/weights.npz.

Usage: python -m benchmarks.fitting.roles GLYPHS.jsonl.gz

It needs the extra `train`. The defaults take about eight minutes of one core. With a GPU, raise `--shards`
and `--batch-size`.
"""

import argparse
import multiprocessing
import time
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

from benchmarks.fitting.muon import Muon
from benchmarks.fitting.roles.canvas import TEXT
from benchmarks.fitting.roles.network import RoleNetwork
from benchmarks.fitting.roles.pages import generate_page
from benchmarks.fitting.roles.writing import load_glyphs
from recognizer.roles import ROLES
from recognizer.roles.features import StrokeGraph, build_graph
from recognizer.roles.model import WEIGHTS_PATH

SHARD_STROKE_COUNT = 640
SEEDS_PER_SHARD = 10_000
LEARNING_RATE, WARMUP_FRACTION = 4e-3, 0.03


def build_shard(glyph_path: Path, shard_index: int) -> list[np.ndarray]:
    """Return the `StrokeGraph` fields, roles, label ids and loss weights of `SHARD_STROKE_COUNT` strokes.

    They are whole pages, followed by padding of weight 0.
    """
    pages, stroke_count = [], 0
    for seed in range(shard_index * SEEDS_PER_SHARD, (shard_index + 1) * SEEDS_PER_SHARD):
        polylines, roles, label_ids = zip(*generate_page(seed, load_glyphs(glyph_path)), strict=True)
        if stroke_count + len(roles) > SHARD_STROKE_COUNT:
            if pages:
                break
            continue
        graph = build_graph(polylines)
        weights = np.full(len(roles), max(1, (30 / len(roles)) ** 0.5))  # a small page counts too
        graph = graph._replace(neighbors=graph.neighbors + stroke_count)
        pages.append([*graph, np.array(roles), np.array(label_ids), weights])
        stroke_count += len(roles)
    columns = []
    for arrays in zip(*pages, strict=True):
        padding = np.zeros((SHARD_STROKE_COUNT - stroke_count, *arrays[0].shape[1:]), arrays[0].dtype)
        columns.append(
            np.concatenate([*arrays, padding], dtype=np.float16 if padding.dtype.kind == "f" else None)
        )
    return columns


def compute_losses(network: RoleNetwork, columns: list[torch.Tensor]) -> torch.Tensor:
    """Return the role, text and link losses on the stacked shards in `columns`."""
    *fields, roles, label_ids, weights = (
        column.flatten(0, 1).float() if column.is_floating_point() else column.flatten(0, 1)
        for column in columns
    )
    graph = StrokeGraph(*fields)
    offsets = torch.arange(len(roles), device=roles.device) // SHARD_STROKE_COUNT * SHARD_STROKE_COUNT
    graph = graph._replace(neighbors=graph.neighbors + offsets[:, None])
    with torch.autocast("cuda", torch.bfloat16, enabled=roles.is_cuda, cache_enabled=False):
        role_logits, link_logits = (logits.float() for logits in network(graph))
    is_text = roles == TEXT
    compute_binary_loss = partial(functional.binary_cross_entropy_with_logits, reduction="none")
    role_losses = functional.cross_entropy(role_logits, roles, reduction="none")
    text_losses = compute_binary_loss(
        role_logits[:, TEXT] - role_logits[:, TEXT + 1 :].logsumexp(1), is_text.float()
    )
    link_losses = compute_binary_loss(link_logits, (label_ids[:, None] == label_ids[graph.neighbors]).float())
    link_losses = (link_losses * (graph.neighbor_mask & is_text[:, None] & is_text[graph.neighbors])).mean(1)
    return (torch.stack([role_losses, 2 * text_losses, 3 * link_losses]) * weights).mean(1)


def create_optimizers(network: RoleNetwork) -> list[torch.optim.Optimizer]:
    """Return Muon for the hidden layers' matrices, and AdamW for the biases and the output layers."""
    matrices, others = [], []
    for parameter in network.parameters():
        (matrices if parameter.ndim == 2 and len(parameter) > len(ROLES) else others).append(parameter)
    return [Muon(matrices), torch.optim.AdamW(others, fused=True)]


def train_network(columns: list[torch.Tensor], batch_size: int, seconds: float) -> RoleNetwork:
    """Return a network trained for `seconds` on batches of `batch_size` shards from `columns`."""
    device = columns[0].device
    network = RoleNetwork(StrokeGraph(*(column[0] for column in columns[:5]))).to(device)
    optimizers = create_optimizers(network)
    get_time = time.monotonic if device.type == "cuda" else time.thread_time
    start_time, recent_losses, step = get_time(), [], 0
    while (progress := (get_time() - start_time) / seconds) < 1:
        schedule = min(progress / WARMUP_FRACTION, 1 - progress)
        indices = torch.randint(len(columns[0]), (batch_size,), device=device)
        losses = compute_losses(network, [column[indices] for column in columns])
        network.zero_grad()
        losses.sum().backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = LEARNING_RATE * schedule
            optimizer.step()
        recent_losses.append(losses.detach())
        if (step := step + 1) % 500 == 0:
            print(
                f"step {step}, {progress:.0%}: losses {torch.stack(recent_losses).mean(0).tolist()}",
                flush=True,
            )
            recent_losses.clear()
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("glyphs", type=Path)
    parser.add_argument("--shards", type=int, default=850, help="each has about 18 pages")
    parser.add_argument("--batch-size", type=int, default=1, help="in shards")
    parser.add_argument("--seconds", type=float, default=330, help="of training; CPU time if there is no GPU")
    parser.add_argument("--processes", type=int, help="that generate pages (default: one per core)")
    parser.add_argument("--output", type=Path, default=WEIGHTS_PATH)
    args = parser.parse_args()
    start_time = time.monotonic()
    load_glyphs(args.glyphs)  # before the fork, so that the processes share them
    with multiprocessing.get_context("fork").Pool(args.processes) as pool:
        shards = pool.map(partial(build_shard, args.glyphs), range(args.shards), chunksize=4)
    print(f"generated {len(shards)} shards in {time.monotonic() - start_time:.0f} s", flush=True)
    torch.manual_seed(0)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    columns = [torch.from_numpy(np.stack(arrays)).to(device) for arrays in zip(*shards, strict=True)]
    state = train_network(columns, args.batch_size, args.seconds).state_dict()
    np.savez_compressed(args.output, **{name: tensor.half().cpu().numpy() for name, tensor in state.items()})


if __name__ == "__main__":
    main()
