"""N-gram language models: estimating, storing and querying them."""
