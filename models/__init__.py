"""The policy and critic networks and their weight files. They may change freely, so nothing here is public."""

__all__: list[str] = []
