from json_repair import loads as parse

__all__ = ["parse"]
