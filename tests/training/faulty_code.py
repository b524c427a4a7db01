"""Plug-ins with one fault each."""

import torch
from mine import Flat


class Narrow(Flat):
    def forward(self, suits, general):
        return super().forward(suits, general)[:, :5]


class NotANumber(Flat):
    def forward(self, suits, general):
        return super().forward(suits, general) * torch.nan


class Fussy(Flat):
    def __init__(self):
        super().__init__(1, 1, 1)


class Bidder:
    def choose(self, view):
        return "pass" if any(move.startswith("capot") for move in view.legal()) else "no bid"


def one_number(*_):
    return torch.tensor(1.0)


def infinite_reward(deals):
    return deals["bid"] + float("inf")


def infinite_loss(outputs, batch):
    return outputs["marks"][:, 0] / 0
