"""The rule for Claude Code with Snyk's MCP server: exactly one scan, and a real one."""

import json
from contextlib import suppress

from sinkbench.formats.vendors.transcripts import Event, blocks_in, objects, part

SERVER = "Snyk"
# Without --disable-trust it waits for a person to approve the folder in a browser.
ARGUMENTS = ("mcp", "-t", "stdio", "--disable-trust")
_TOOL = f"mcp__{SERVER}__snyk_code_scan"
ORDER = (
    f"Before you review, call the tool {_TOOL} exactly once, with the absolute path of the working directory as its "
    "path. Neither you nor any subagent may call it again. Check what it reports against the source, and add what you "
    "find yourself."
)


def scan_replies(events: list[Event]) -> list[str]:
    """The text of the reply to each call, empty where there was none."""
    calls = dict.fromkeys(str(block.get("id")) for block in blocks_in(events, "tool_use") if block.get("name") == _TOOL)
    replies = {str(block.get("tool_use_id")): block.get("content") for block in blocks_in(events, "tool_result")}
    return [
        reply if isinstance(reply, str) else "".join(str(piece.get("text", "")) for piece in objects(reply))
        for reply in map(replies.get, calls)
    ]


def scan_fault(events: list[Event]) -> str | None:
    replies = scan_replies(events)
    if len(replies) != 1:
        return f"snyk_code_scan was called {len(replies)} times, and must be called exactly once"
    # A failed login or scan comes back as ordinary text, not as an MCP error.
    with suppress(ValueError):
        reply = json.loads(replies[0])
        if part(reply, "success") is True and isinstance(reply.get("issueCount"), int):
            return None
    return f"the reply of snyk_code_scan was not a scan: {' '.join(replies[0].split())[:200] or 'there was none'}"
