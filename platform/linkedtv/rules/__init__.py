"""Association rules: mining, pruning and classifying."""
