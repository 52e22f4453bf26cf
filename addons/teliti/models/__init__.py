# ruff: noqa: I001 (a model must come before what extends it)
from . import teliti_sealed
from . import teliti_conversation
from . import teliti_run
from . import teliti_run_opening
from . import teliti_run_request
from . import teliti_run_call
from . import teliti_run_worker
from . import teliti_event
from . import teliti_approval
from . import teliti_approval_decision
from . import teliti_rule
from . import res_company
from . import account_move
from . import account_move_approval
from . import fixed_rules
from . import teliti_run_panel
from . import res_config_settings
