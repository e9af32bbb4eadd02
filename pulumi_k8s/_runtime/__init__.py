"""Builds the SDK's classes from tables, and turns their values into what Pulumi's engine takes and back."""
