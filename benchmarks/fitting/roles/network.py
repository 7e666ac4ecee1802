"""The layers of `recognizer.roles.model` in PyTorch, under the same names."""

import torch
from torch import nn

from recognizer.roles import ROLES
from recognizer.roles.features import StrokeGraph
from recognizer.roles.model import MASKED_LINK, ROUND_COUNT, TANGENT_GAIN

STATE_WIDTH, MESSAGE_WIDTH = 96, 48


def create_perceptron(input_width: int, hidden_width: int, output_width: int) -> nn.Module:
    return nn.Sequential(
        nn.Linear(input_width, hidden_width), nn.ReLU(), nn.Linear(hidden_width, output_width)
    )


def normalize_rows(states: torch.Tensor) -> torch.Tensor:
    return nn.functional.rms_norm(states, states.shape[-1:], eps=1e-5)


class RoleNetwork(nn.Module):
    def __init__(self, example: StrokeGraph) -> None:
        super().__init__()
        self.outline = create_perceptron(4 * example.outlines.shape[1] - 2, 128, STATE_WIDTH)
        self.stroke = create_perceptron(example.stroke_features.shape[-1], 64, STATE_WIDTH)
        self.link = create_perceptron(example.link_features.shape[-1], 64, MESSAGE_WIDTH)
        self.endpoints = nn.ModuleList(
            nn.Linear(STATE_WIDTH, 2 * MESSAGE_WIDTH) for _ in range(ROUND_COUNT + 1)
        )
        self.updates = nn.ModuleList(
            create_perceptron(STATE_WIDTH + 2 * MESSAGE_WIDTH, 112, STATE_WIDTH) for _ in range(ROUND_COUNT)
        )
        self.role = nn.Linear(STATE_WIDTH, len(ROLES))
        self.same_label = create_perceptron(MESSAGE_WIDTH, 32, 1)

    def forward(self, graph: StrokeGraph) -> tuple[torch.Tensor, torch.Tensor]:
        outlines = torch.stack([graph.outlines, graph.outlines.flip(1)])
        shapes = torch.cat([outlines, torch.tanh(TANGENT_GAIN * outlines.diff(dim=2))], dim=2).flatten(2)
        states = (self.outline(shapes).amax(0) + self.stroke(graph.stroke_features)).float()
        links = self.link(graph.link_features) + MASKED_LINK * ~graph.neighbor_mask[..., None]

        def compute_messages(index: int, normalized_states: torch.Tensor) -> torch.Tensor:
            own, other = self.endpoints[index](normalized_states).chunk(2, dim=-1)
            messages = other.float().contiguous().index_select(0, graph.neighbors.flatten()).view(links.shape)
            return (messages + links).add_(own[:, None]).relu_()

        for index, update in enumerate(self.updates):
            normalized_states = normalize_rows(states)
            messages = compute_messages(index, normalized_states)
            max_messages = nn.functional.max_pool2d(messages.mT[..., None], (messages.shape[1], 1)).flatten(1)
            states = states + update(torch.cat([normalized_states, messages.mean(1), max_messages], dim=-1))
        states = normalize_rows(states)
        return self.role(states), self.same_label(compute_messages(ROUND_COUNT, states))[..., 0]
