"""The policy and critic networks and their weight files. Nothing here is public."""

__all__: list[str] = []
