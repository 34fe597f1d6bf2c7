"""Automatic scores of translated labels against published references."""
