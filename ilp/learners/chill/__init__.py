"""CHILL: a shift-reduce parser whose control rules are learned."""
