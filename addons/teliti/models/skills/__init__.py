"""What Teliti offers, as records, and the text that the model writes."""

from . import teliti_rule, teliti_run, teliti_skill, teliti_tools
