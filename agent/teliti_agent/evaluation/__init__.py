"""How well a language model answers the narrow questions that Teliti asks."""
