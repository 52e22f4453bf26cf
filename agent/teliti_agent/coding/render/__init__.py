"""Write a spec as an Odoo module. Templates do all of it: no text of a request ever becomes code."""

from teliti_agent.coding.render.module import dependencies, render

__all__ = ["dependencies", "render"]
