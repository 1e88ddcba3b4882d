"""The KRSS dialect and the fuzzy reasoning of LiFR."""
