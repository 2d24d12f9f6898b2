"""Vector spaces: looking words up, neighbour search, files and projection."""
