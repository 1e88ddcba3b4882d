"""The store, its query files and its terms."""
