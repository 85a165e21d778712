"""Which unit goes when a removal isn't ordered."""
