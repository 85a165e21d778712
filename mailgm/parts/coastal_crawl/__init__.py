"""The coastal crawl."""
