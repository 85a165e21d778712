"""Games that the GM judges."""
