"""Metrics, each from per-segment statistics, so that scores and the bootstrap agree."""
