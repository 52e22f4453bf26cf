# ruff: noqa: F401, I001 (importing registers the models, and a model must precede what extends it)
from . import teliti_sealed
from . import teliti_conversation
from . import teliti_run
from . import teliti_event
from . import teliti_approval
from . import teliti_rule
from . import res_company
from . import account_move
