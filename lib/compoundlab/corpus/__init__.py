"""From raw text to a space: reading, joining compounds, counting and training."""
