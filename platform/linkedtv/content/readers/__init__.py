"""From editors' files to items."""
