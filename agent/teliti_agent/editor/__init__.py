"""What `teliti mcp` serves to an editor's agent."""
