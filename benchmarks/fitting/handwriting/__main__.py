"""Trains the label recognizer, and writes its weights. Needs the extra `train`.

    python -m benchmarks.fitting.handwriting GLYPHS.jsonl.gz

docs/handwriting.md describes the glyph file and its terms.
"""

import argparse
from pathlib import Path

import numpy as np
import torch

from benchmarks.fitting.handwriting.training import LabelNetwork, SyntheticBatches, train_network
from recognizer.handwriting.network import WEIGHTS_PATH


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("glyph_path", type=Path)
    parser.add_argument("--output", type=Path, default=WEIGHTS_PATH)
    parser.add_argument("--resume", type=Path, help="weights to start from, of the same sizes")
    parser.add_argument(
        "--average-with", type=Path, help="earlier weights of the same run, to average the result with"
    )
    parser.add_argument("--minutes", type=float, default=8, help="of training; CPU time if there is no GPU")
    parser.add_argument("--learning-rate", type=float, default=3e-3)
    parser.add_argument("--width", type=int, default=192, help="channels of the convolutions")
    parser.add_argument("--hidden-size", type=int, default=128, help="of each direction of an LSTM")
    parser.add_argument("--dropout", type=float, default=0.1)
    parser.add_argument("--batch-size", type=int, default=512)
    parser.add_argument("--workers", type=int, default=15, help="processes that synthesize labels")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    torch.manual_seed(args.seed)
    torch.set_flush_denormal(True)
    network = LabelNetwork(args.width, args.hidden_size, args.dropout)
    if args.resume:
        network.load_state_dict({name: torch.tensor(array) for name, array in np.load(args.resume).items()})
    train_network(
        network,
        SyntheticBatches(args.glyph_path, args.batch_size, args.seed),
        60 * args.minutes,
        args.learning_rate,
        args.workers,
    )
    weights = {name: tensor.half().cpu().numpy() for name, tensor in network.state_dict().items()}
    for name, array in np.load(args.average_with).items() if args.average_with else ():
        weights[name] = np.mean([weights[name], array], axis=0)
    np.savez(args.output, **weights)


if __name__ == "__main__":
    main()
