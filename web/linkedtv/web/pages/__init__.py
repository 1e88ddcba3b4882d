"""The pages. Every module here that has a `blueprint` is loaded."""
