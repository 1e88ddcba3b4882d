"""Keeping a data folder sound: backup, restore, rebuild, check and retention."""
