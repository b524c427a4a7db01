"""The one engine: Numba functions over bitboards and named records. Internal to this project."""
