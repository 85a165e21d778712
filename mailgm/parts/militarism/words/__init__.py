"""Words for Militarism's results, receipts and reports."""
