"""Words for Militarism's results."""
