"""The explorer and the atlas as a web page, which one process serves to a whole class."""
