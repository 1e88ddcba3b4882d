"""One module for each command, named after it, with light imports so that --help is quick."""
