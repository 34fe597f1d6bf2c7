"""Which corpus is closest to a text (Arcan et al., section 4.4)."""
