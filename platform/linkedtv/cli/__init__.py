"""The linkedtv command."""
