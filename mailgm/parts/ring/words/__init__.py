"""Words for the Ring."""
