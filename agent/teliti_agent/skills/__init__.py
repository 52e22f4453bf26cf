"""Skills: which one a request is for, and those that the language model carries out, in free text or by a tool."""
