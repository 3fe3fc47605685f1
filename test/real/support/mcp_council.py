"""Runs a council through the server whose command is in the arguments, and prints what came back."""

import asyncio
import json
import os
import sys

from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client


def document_in(text):
    return json.loads(text[text.index("{") : text.rindex("}") + 1])


async def main():
    server = StdioServerParameters(command=sys.argv[1], args=sys.argv[2:], env=dict(os.environ))
    async with stdio_client(server) as streams, ClientSession(*streams) as session:

        async def call(tool, **arguments):
            return (await session.call_tool(tool, arguments)).content[0].text

        await session.initialize()
        tools = [tool.name for tool in (await session.list_tools()).tools]
        run_id = document_in(await call("amicus_council_run", briefingFile="brief.md", models=["a", "b", "c"]))["runId"]
        status = document_in(await call("amicus_wait", taskId=run_id))["status"]
        print(json.dumps({"tools": tools, "status": status, "read": await call("amicus_read", taskId=run_id)}))


asyncio.run(main())
