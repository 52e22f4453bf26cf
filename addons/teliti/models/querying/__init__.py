from . import account_move_line, teliti_run, teliti_source, teliti_tools
