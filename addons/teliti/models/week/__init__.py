"""A plan for the week."""

from . import mail_activity, teliti_finding, teliti_run, teliti_tools
