"""How long and how fast to train."""

import math
from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Schedule:
    epochs: float = 3
    steps: int | None = None  # in place of the epochs
    # For one worker. If the steps would take longer, the rate falls and the run ends by the clock.
    seconds: float = math.inf
    learning_rate: float = 0.002  # as a share of the root mean square of each weight matrix
    batch_tokens: int = 1000
    check_every: int = 100  # steps between checkpoints, each with a look at the dev set
    # Checks without a better dev loss, after which training stops. With 0, the last step is kept.
    patience: int = 5
    seed: int = 1
