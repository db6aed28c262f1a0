# python python_sdk.py stdio|PORT [stateless] [json] [related]
import asyncio
import sys

from mcp.server.fastmcp import Context, FastMCP

where, *flags = sys.argv[1:]
port = 0 if where == "stdio" else int(where)
mcp = FastMCP("stock", port=port, stateless_http="stateless" in flags, json_response="json" in flags)


@mcp.tool()
async def work(ctx: Context) -> str:
    for step in range(1, 5):
        meta = ctx.request_context.meta
        if "related" not in flags:
            await ctx.report_progress(step, 4)
        elif meta and meta.progressToken is not None:
            await ctx.session.send_progress_notification(meta.progressToken, step, 4, related_request_id=ctx.request_id)
        await asyncio.sleep(0.5)
    return "Done"


mcp.run("streamable-http" if port else "stdio")
