"""From the candidates of all sources to one proposal, with its confidence."""
