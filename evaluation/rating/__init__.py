"""Blind rating of translations as acceptable, easily fixed or wrong."""
