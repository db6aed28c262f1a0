# python fast_mcp.py stdio|PORT [stateless] [json]
import asyncio
import os
import sys

os.environ["FASTMCP_CHECK_FOR_UPDATES"] = "off"

from fastmcp import Context, FastMCP

where, *flags = sys.argv[1:]
mcp = FastMCP("stock")


@mcp.tool
async def work(ctx: Context) -> str:
    for step in range(1, 5):
        await ctx.report_progress(step, 4)
        await asyncio.sleep(0.5)
    return "Done"


if where == "stdio":
    mcp.run(show_banner=False)
else:
    mcp.run("http", show_banner=False, port=int(where), stateless_http="stateless" in flags, json_response="json" in flags)
