"""Git as working memory: each module has a private store, outside it, of the steps that Teliti took.

    with History(module).run("change", request) as workshop:     # locks the module, and resumes if it can
        edit(workshop.folder)                                    # a copy; the module itself is not touched
        workshop.checkpoint("Add the field warranty")            # or workshop.roll_back()
        prompt = workshop.view(1500)                             # the short log and a compact diff
        if verify(workshop.folder, addons_paths=[workshop.beside]).verdict is Verdict.PASS:
            workshop.deliver()

    History(folder).record("new", request)                       # a module that was just written elsewhere

A run that ends without `deliver` is dropped. One that an exception or a kill ends is kept, to be resumed.
Any of these raises `Refusal` where the user's own edits stand in the way, and `CannotJudge` for a broken environment.
"""

from teliti_agent.history.files import Files
from teliti_agent.history.module import History
from teliti_agent.history.store import Checkpoint
from teliti_agent.history.workshop import Delivery, Workshop

__all__ = ["Checkpoint", "Delivery", "Files", "History", "Workshop"]
