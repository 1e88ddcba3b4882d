"""The sparse index and the audience model, on which profiles and scores are built."""
