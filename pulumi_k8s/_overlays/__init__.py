"""The parts of the SDK that are written rather than generated. Generated modules export them."""
