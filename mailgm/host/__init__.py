"""The host's tools: setting a judge up, checking on it, and looking after its data."""


class HostError(Exception):
    """Says why what the host asked for can't be done. The message is complete, and fit to show."""
