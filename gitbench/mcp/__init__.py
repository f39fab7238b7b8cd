"""The MCP server: parse a tool call, call the library, return its result."""
