"""Whether a text is about traffic: its terms, their relevance, and training the weights."""
