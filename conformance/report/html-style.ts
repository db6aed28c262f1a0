export const STYLE = `
:root { color-scheme: light dark; --line: #8884; --soft: #8881; --muted: light-dark(#5f6670, #9aa3ad);
  --pass: light-dark(#16793c, #4cc47a); --fail: light-dark(#cc2630, #ff6b70); --open: light-dark(#946200, #e0ab3c);
  --frame: light-dark(#2f6fde, #6ea2ff) }
body { font: 14px/1.5 system-ui, sans-serif; max-width: 72rem; margin: 1.5rem auto 4rem; padding: 0 1rem }
h1 { margin: 0; font-size: 1.7rem } h2 { margin: 2rem 0 .5rem; font-size: 1.15rem } h3 { margin: 0; font-size: 1.02rem }
p { margin: .3rem 0; overflow-wrap: anywhere } a { color: var(--frame) } summary { cursor: pointer }
.muted, .na, a.na { color: var(--muted) } .pass, a.pass { color: var(--pass) } .fail, a.fail { color: var(--fail) }
.unjudged, .waived, a.unjudged, a.waived { color: var(--open) }
table { border-collapse: collapse } td, th { padding: .1rem .5rem; text-align: left; vertical-align: top }
pre, .lines { font: 12.5px/1.55 ui-monospace, monospace; overflow-wrap: anywhere }
pre { margin: .4rem 0; padding: .5rem .7rem; background: var(--soft); border-radius: 4px; white-space: pre-wrap }
section { margin: .8rem 0; padding: .7rem 1rem; border: 1px solid var(--line); border-radius: 6px; scroll-margin: 1rem }
section.failure { border-left: 4px solid var(--fail) } section.open { border-left: 4px solid var(--open) }
section.quiet:not(:target) { display: none } section:target { outline: 2px solid var(--frame) }
.level { margin-right: .4rem; padding: .05rem .5rem; border: 1px solid var(--line); border-radius: 1rem; font-size: 12px }
.lines { width: 100%; margin: .2rem 0 .6rem; table-layout: fixed } .lines th { color: var(--muted); font-weight: 400 }
.differs { background: #e0303a22 } .time { width: 4.5rem; text-align: right; color: var(--muted); white-space: nowrap }
.call, .axis { display: grid; grid-template-columns: minmax(7rem, 26%) 1fr; gap: 1.2rem; padding: 0 .8rem 0 .4rem }
.call { align-items: center; border-radius: 4px; font-size: 13px; line-height: 1.7 } .call:hover { background: var(--soft) }
.call > span:first-child { overflow: hidden; text-overflow: ellipsis; white-space: nowrap }
.call > span:first-child::before { content: "▸ "; color: var(--muted) } [open] > .call > span:first-child::before { content: "▾ " }
.call.blamed { font-weight: 600; background: var(--soft) } .axis { margin-top: .5rem; font-size: 11px; color: var(--muted) }
.lane { position: relative; display: block; height: 1.4em } .axis .lane { border-bottom: 1px solid var(--line) }
.axis b { position: absolute; font-weight: 400; white-space: nowrap; transform: translateX(-50%) }
.lane u { position: absolute; top: calc(50% - 1px); height: 2px; background: var(--line) }
i { display: inline-block; width: 9px; height: 9px; border-radius: 50%; background: var(--muted) }
.lane i { position: absolute; top: 50%; translate: -50% -50% } .key i { margin: 0 .3rem 0 .8rem; vertical-align: middle }
i.frame { background: var(--frame); z-index: 1 }
i.question, i.answer { width: 15px; height: 15px; background: var(--open) }
i.result { width: 13px; height: 13px; border-radius: 2px; background: var(--pass) }
i.error { background: var(--open) } .jump a { margin-right: .8rem; white-space: nowrap }
i.cancel { width: 3px; height: 19px; border-radius: 0; background: CanvasText; z-index: 2 }
i.upstream, i.task, i.resume { width: 7px; height: 7px; border-radius: 0; rotate: 45deg }
i.wrong { background: var(--fail); box-shadow: 0 0 0 3px #e0303a44 } .key { font-size: 12px; text-align: right }
.scroll { overflow-x: auto; margin-bottom: 1.2rem } .matrix td, .matrix th { white-space: nowrap }
.matrix tbody tr { border-top: 1px solid var(--line) } .matrix tbody tr:hover { background: var(--soft) }
.matrix tbody th { font-weight: 400 } .matrix .first { border-left: 1px solid var(--line) }
.matrix a { display: inline-block; width: 1.3em; text-align: center; text-decoration: none; font-weight: 700 }`;
