"""What the judge tells people: results, receipts, maps, the zine's issues and its web site."""
