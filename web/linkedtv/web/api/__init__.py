"""The JSON API under /api/v1. Every module here is loaded, and its routes with it."""
