"""Builds schema.json from pinned sources. docs/schema.md tells how."""
