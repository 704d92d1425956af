export const styles = `
:root {
  color-scheme: light dark;
  --page: #fff; --panel: #f5f6f8; --line: #d9dde3; --text: #1b2027; --muted: #59626e; --link: #0b5cc4;
  --red: #b81c28; --red-wash: #fdeceb; --amber: #845400; --amber-wash: #fff4d6; --green: #156d34; --green-wash: #e4f6e9;
  --violet: #7a3fc2; --teal: #00727d;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #11151b; --panel: #1a2029; --line: #333c48; --text: #e4e9ef; --muted: #9ca7b4; --link: #74b2ff;
    --red: #ff8b85; --red-wash: #3a1b1e; --amber: #ebbb50; --amber-wash: #352a10; --green: #68d38a; --green-wash: #14301f;
    --violet: #c4a0ff; --teal: #55d0da;
  }
}
* { box-sizing: border-box }
[hidden] { display: none !important }
body {
  max-width: 70rem; margin: 0 auto; padding: 1rem 1rem 4rem; overflow-wrap: anywhere;
  background: var(--page); color: var(--text); font: 15px/1.45 system-ui, sans-serif;
}
h1 { margin: 0; font-size: 2.4rem; line-height: 1.15 }
h2 { margin: 1.6rem 0 .6rem; font-size: 1.2rem }
h3 { margin: 1.2rem 0 .4rem; font-size: 1rem; border-bottom: 1px solid var(--line) }
p, figure, pre, dl, dd { margin: 0 }
ul, ol { margin: 0; padding: 0; list-style: none }
a { color: var(--link) }
code, pre { font: 13px/1.45 ui-monospace, SFMono-Regular, Menlo, Consolas, monospace }
pre { padding: .35rem .6rem; border-radius: 4px; background: var(--panel); white-space: pre-wrap }
summary { cursor: pointer }
button, input, select { font: inherit }
:focus-visible { outline: 2px solid var(--link); outline-offset: 1px }
.muted, .none, .accepted, .cards p { color: var(--muted) }
.error, .failed .status, .fail h1 { color: var(--red) }
.warning, .partly, .errored .status, header.error h1 { color: var(--amber) }
.ok, .passed .status, .pass h1 { color: var(--green) }
.number { text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap }

header { padding: 1rem 1.25rem; border-radius: 8px; border-left: 6px solid var(--green); background: var(--green-wash) }
header.fail { border-color: var(--red); background: var(--red-wash) }
header.error { border-color: var(--amber); background: var(--amber-wash); color: inherit }
.subject, figcaption, .exhibits summary { font-weight: 600 }
.counts { margin-bottom: .3rem; font-size: 1.15rem }
.reasons { margin-bottom: .4rem }
.reasons li { margin-bottom: .25rem }
.reasons a { color: inherit; font-weight: 600 }
.problem { margin-bottom: .4rem; white-space: pre-wrap }
nav, .legend, form { display: flex; flex-wrap: wrap; align-items: center; gap: .3rem 1rem }
nav { margin-top: .7rem }
.legend { margin-bottom: .4rem; font-size: .87rem; color: var(--muted) }
.legend label { margin-left: auto; color: var(--text) }

.cards { display: grid; grid-template-columns: repeat(auto-fill, minmax(10rem, 1fr)); gap: .5rem }
.cards li { padding: .5rem .7rem; border: 1px solid var(--line); border-radius: 6px }
.cards li.failed { border-color: var(--red) }
.status { display: block; font-weight: 600 }
.cards p { font-size: .87rem }
.omissions li { padding: .25rem 0; border-top: 1px solid var(--line) }

.scroll { overflow-x: auto; border: 1px solid var(--line); border-radius: 6px }
table { width: 100%; border-collapse: collapse; overflow-wrap: break-word }
th, td { padding: .25rem .6rem; text-align: left; vertical-align: top }
thead th { background: var(--panel); font-size: .87rem }
tbody tr { border-top: 1px solid var(--line) }
td.text { max-width: 32rem; white-space: pre-line }
#requests td.text + td { font: 13px/1.6 ui-monospace, SFMono-Regular, Menlo, Consolas, monospace }
.grid td, .grid thead th + th { text-align: center; white-space: nowrap }
.grid tbody th { position: sticky; left: 0; max-width: min(20rem, 42vw); background: var(--page); font-weight: 500 }
.grid a { display: block; color: inherit; font-weight: 600; text-decoration: none }
.grid a:hover { text-decoration: underline }
td.error, .badge.error, del { background: var(--red-wash) }
td.warning, .badge.warning { background: var(--amber-wash) }
#skills:not(:has(#every-skill:checked)) .rest { display: none }

form { margin-bottom: .6rem }
select { max-width: 11rem }
.cause { margin-bottom: .5rem; border: 1px solid var(--line); border-radius: 6px; content-visibility: auto; contain-intrinsic-size: auto 4rem }
.others > summary, .others > p { padding: .35rem .7rem; background: var(--panel); font-size: .87rem }
.others .finding { border-top: 1px solid var(--line) }
.where { float: right; margin-left: 1rem; color: var(--muted) }
.finding summary { padding: .5rem .7rem; outline-offset: -2px }
.message { display: block; margin-top: .15rem; white-space: pre-wrap }
.badge { padding: .05rem .5rem; border-radius: 1rem; background: var(--panel); font-size: .8rem; font-weight: 600 }
dl { display: grid; grid-template-columns: 5.2rem minmax(0, 1fr); align-items: baseline; gap: .4rem; padding: .2rem .7rem .7rem }
dt { color: var(--muted); font-size: .87rem }
.diff { display: grid; grid-template-columns: 1fr 1fr; gap: .4rem }
.totals { padding-left: 0 }
.share { white-space: nowrap }
meter { width: 6rem; vertical-align: middle }
td code { margin-right: .6rem }
del, ins { text-decoration: none; font-weight: 600 }
del { color: var(--red) }
ins { color: var(--green); background: var(--green-wash) }

.exhibits { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(19rem, 100%), 1fr)); gap: .6rem 1.2rem }
.wide { grid-column: 1 / -1; min-width: 0 }
.note { white-space: pre-wrap }
svg { display: block; width: 100% }
svg line { stroke: var(--line) }
svg text { fill: var(--muted); font-size: 11px }
polyline { fill: none; stroke: currentColor; stroke-width: 2; stroke-linecap: round; stroke-linejoin: round }
.series-0 { color: var(--link) } .series-1 { color: var(--amber) } .series-2 { color: var(--violet) }
.series-3 { color: var(--teal) } .series-4 { color: var(--red) } .series-5 { color: var(--green) }
.timeline li { display: grid; grid-template-columns: minmax(0, 2fr) 3fr 4rem; align-items: center; gap: .6rem; padding: .1rem 0 }
.track { padding-right: 3px; border-radius: 3px; background: var(--panel) }
.bar { display: block; min-width: 3px; height: .8rem; border-radius: 3px; background: var(--link) }
.bar.failed { background: var(--red) }

@media (max-width: 40rem) {
  dl, .diff { grid-template-columns: minmax(0, 1fr) }
  .where { float: none; margin: 0 }
  h1 { font-size: 2rem }
}
`
