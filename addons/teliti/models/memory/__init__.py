"""What a company has taught Teliti."""

from . import teliti_forgetting, teliti_memory, teliti_memory_learning, teliti_memory_words, teliti_run, teliti_tools
