"""Builds the model from OpenAPI documents. Nothing here reads a file or the network."""
