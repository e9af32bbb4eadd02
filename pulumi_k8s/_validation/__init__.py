"""Checks values against the field tables and against the API server's own rules. Imports nothing from Pulumi."""
