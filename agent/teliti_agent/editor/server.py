"""The MCP server. A tool is a typed function: its schema and its description come from that."""

from importlib.metadata import version
from inspect import getdoc

from mcp.server.mcpserver import MCPServer
from mcp.types import ToolAnnotations

from teliti_agent.editor import commands, lookups

INSTRUCTIONS = (
    "Teliti knows Odoo 19's source. Look up a model, field, view or XML id before you use it, and call verify after "
    "you edit a module. Only a PASS whose scope is full shows that the module installs and works."
)
_READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
_ADDS = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)
_EDITS = ToolAnnotations(read_only_hint=False, destructive_hint=True, open_world_hint=False)
TOOLS = (
    (commands.verify, _ADDS),  # It may save screenshots.
    (lookups.explain_rule, _READS),
    (lookups.find_models, _READS),
    (lookups.model_fields, _READS),
    (lookups.find_views, _READS),
    (lookups.view_arch, _READS),
    (lookups.find_xml_ids, _READS),
    (commands.new_module, _ADDS),
    (commands.change_module, _EDITS),
    (commands.fix_module, _EDITS),
)


def serve() -> None:
    """While it serves, the SDK keeps standard output to itself, and sends any other write there to standard error."""
    server: MCPServer[None] = MCPServer(
        "teliti", instructions=INSTRUCTIONS, version=version("teliti"), log_level="WARNING"
    )
    for tool, annotations in TOOLS:
        server.add_tool(tool, description=getdoc(tool), annotations=annotations)
    server.run("stdio")
