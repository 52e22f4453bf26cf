"""What Odoo's source, and any other addon, declares. It is parsed and never imported, and cached on disk.

    index = Index()                      # Index([folder, ...]) also finds the addons in those folders
    index.addons["sale"]                 # Addon: name, title, path, depends, application, manifest
    index.models["sale.order"]           # Model, over all addons: description, addon, transient, abstract

    scope = index.scope(["sale"])        # Odoo with just these addons and their dependencies
    scope.models["sale.order"].fields    # Field by name: type, label, comodel, required, selection, addon
    view = scope.views.default("sale.order", "form")     # View or None: id, addon, priority
    arch = scope.views.arch(view.id)     # an lxml element, with every extension in scope applied
    locate(arch, spec)                   # the node that an <xpath> element matches, or None
    scope.menus                          # Menu by XML id: name, parent, action, groups
    scope.access("sale.order")           # Access rows: group, read, write, create, unlink
    scope.xml_ids                        # the model of each XML id

`index.scope_of(Addon(path))` is the scope of a module on disk.
"""

from teliti_verifiers.index.addon import Addon
from teliti_verifiers.index.catalogue import Index
from teliti_verifiers.index.inheritance import locate
from teliti_verifiers.index.models import Field, Model
from teliti_verifiers.index.scope import Access, Menu, Scope
from teliti_verifiers.index.views import View, Views

__all__ = ["Access", "Addon", "Field", "Index", "Menu", "Model", "Scope", "View", "Views", "locate"]
