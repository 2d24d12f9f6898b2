"""The ways to get vectors from a corpus, one a file."""
