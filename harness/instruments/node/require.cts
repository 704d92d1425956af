// NODE_OPTIONS names this file with --require. Unlike --import, that reaches every worker thread and leaves a
// CommonJS entry point to its own loader, which ts-node depends on. A Node too old for it runs unguarded, and
// the report says so.
if (process.features.require_module) require('./preload.js')
