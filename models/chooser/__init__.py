"""The recipe of the weights with which a pack chooses a candidate and rates it."""
